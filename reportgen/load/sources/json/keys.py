"""Keeps JSON whose keys vary from record to record from becoming a table with a column for every key.

Such a table grows with the square of the file. Keys that hardly any record has are left out, unless they may be used.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from reportgen.load.sources.options import HeaderClues

MANY_KEYS = 256
RARE_SHARE = 0.01
_KEY = re.compile(rb'"([^"]*)"\s*:')

Record = dict[str, Any]
Path = tuple[str, ...]


def has_varying_keys(blocks: Iterable[bytes]) -> bool:
    """From the bytes of JSON Lines: whether the keys are many, and the usual line has few of them."""
    keys: set[bytes] = set()
    uses = 0
    lines = 0
    for block in blocks:
        in_block = _KEY.findall(block)
        keys.update(in_block)
        uses += len(in_block)
        lines += block.count(b"\n")
        if len(keys) > MANY_KEYS and len(keys) * lines > 10 * uses:
            return True
    return False


def _paths(value: Any, parent: Path) -> Iterator[Path]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield (*parent, key)
            if isinstance(item, dict | list):
                yield from _paths(item, (*parent, key))
    elif isinstance(value, list) and value and isinstance(value[0], dict | list):
        for item in value:
            yield from _paths(item, parent)


def _without(value: Any, parent: Path, dropped: set[Path]) -> Any:
    if isinstance(value, list):
        return [_without(item, parent, dropped) for item in value]
    if not isinstance(value, dict):
        return value
    paths = ((*parent, key) for key in value)
    return {path[-1]: _without(value[path[-1]], path, dropped) for path in paths if path not in dropped}


def _are_flat_with_few_keys(records: list[Record]) -> bool:
    """As most files are. This is many times faster than following every path."""
    kinds = set(map(type, chain.from_iterable(map(dict.values, records))))
    return kinds.isdisjoint((dict, list)) and len(set(chain.from_iterable(records))) <= MANY_KEYS


def without_rare_keys(records: list[Record], clues: HeaderClues) -> list[Record]:
    """A field that is named like a truth, a prediction or a score keeps every key, since each may be a class."""
    if _are_flat_with_few_keys(records):
        return records
    uses = Counter(path for record in records for path in _paths(record, ()))
    least = max(2, RARE_SHARE * len(records))
    rare = [path for path, count in uses.items() if count < least]
    if len(rare) <= MANY_KEYS:
        return records
    used_fields = {field for field in {path[0] for path in rare} if clues.signs([field])}
    dropped = {path for path in rare if path[0] not in used_fields}
    return [_without(record, (), dropped) for record in records]

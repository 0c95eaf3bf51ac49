"""A key of several columns, shown to the rest of the loader as one id column."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields

import pyarrow as pa
import pyarrow.compute as pc

from reportgen.load import cells
from reportgen.load.plan.request import KEY_JOINER, Request
from reportgen.load.scan.ids import id_keys
from reportgen.load.sources.source import Source


def joined_keys(parts: Sequence[pa.ChunkedArray]) -> pa.Array:
    """Null where every part is blank. The joiner's mark is doubled inside a part, so that no two keys look alike."""
    mark = KEY_JOINER.strip()
    texts = [pc.replace_substring(id_keys(part), mark, 2 * mark) for part in parts]
    keys = pc.binary_join_element_wise(*texts, KEY_JOINER, null_handling="replace")
    is_blank = pc.equal(keys, KEY_JOINER * (len(parts) - 1))
    return pc.if_else(is_blank, pa.scalar(None, keys.type), keys)


@dataclass(frozen=True, kw_only=True)
class _Keyed(Source):
    source: Source
    key: str
    parts: Sequence[str]

    def batches(self, columns: Sequence[str]) -> Iterator[pa.RecordBatch]:
        others = [column for column in columns if column != self.key]
        if self.key not in columns:
            yield from self.source.batches(others)
            return
        for batch in self.source.batches(list(dict.fromkeys([*others, *self.parts]))):
            keys = joined_keys([pa.chunked_array([batch[part]]) for part in self.parts])
            yield pa.record_batch({column: keys if column == self.key else batch[column] for column in columns})

    def grid(self) -> Iterator[list[str]]:
        return self.source.grid()

    def locate(self, row: int) -> str:
        return self.source.locate(row)


def has_key(source: Source, request: Request) -> bool:
    folded = {column.casefold() for column in source.sample}
    return all(part.casefold() in folded for part in request.id_parts)


def with_key(source: Source, request: Request) -> Source:
    """The key takes the place of its parts, so that none is guessed to be anything else. Those asked for stay."""
    if not request.id or not request.id_parts:
        return source
    parts = [source.column(part, "--id") for part in request.id_parts]
    keys = joined_keys([pa.chunked_array([source.sample[part]], pa.string()) for part in parts])
    asked_for = {name.casefold() for name in request.named_columns}
    sample = {request.id: cells.sample_texts(keys)}
    hidden = {part for part in parts if part.casefold() not in asked_for}
    sample |= {name: texts for name, texts in source.sample.items() if name not in hidden}
    described = {field.name: getattr(source, field.name) for field in fields(Source) if field.name != "sample"}
    return _Keyed(**described, sample=sample, source=source, key=request.id, parts=parts)

"""What the columns that two files share say about which of their rows belong together."""

import shlex
from collections.abc import Collection, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from reportgen.errors import InputError, listed
from reportgen.load.plan.join_keys import JoinKey, describing_columns, shared_columns, shared_id_columns
from reportgen.load.plan.request import Request
from reportgen.load.plan.samples import has_fractions
from reportgen.load.plan.vocabulary import is_index
from reportgen.load.scan.batches import whole_table
from reportgen.load.scan.ids import id_keys, is_numbering, places_in, repeats
from reportgen.load.scan.keys import joined_keys
from reportgen.load.sources.source import Source


def _values(source: Source, columns: Sequence[str]) -> list[pa.Array]:
    return [id_keys(column) for column in whole_table(source, columns).columns]


def _distinct(parts: Collection[pa.Array]) -> int:
    return int(pc.count_distinct(joined_keys([pa.chunked_array([part]) for part in parts])).as_py())


def _fewest_parts(columns: dict[str, pa.Array]) -> list[str]:
    """Those that tell as many rows apart as all of them do. Columns with few values are the first to go."""
    most = _distinct(columns.values())
    kept = dict(columns)
    by_variety = sorted(columns, key=lambda name: -_distinct([columns[name]]))
    for name in reversed(by_variety):
        others = {other: values for other, values in kept.items() if other != name}
        if others and _distinct(others.values()) == most:
            kept = others
    return list(kept)


def key_among_ids(answers: Source, other: Source) -> list[str]:
    """Where two files share several id columns, those that it takes to tell the cases apart."""
    shared = shared_id_columns(answers, other)
    if len(shared) < 2:
        return []
    in_answers = _values(answers, [key.in_answers for key in shared])
    in_other = _values(other, [key.in_truths for key in shared])
    # A run_id or a model_id has other values in each file.
    columns = {
        key.in_answers: other_ids
        for key, ids, other_ids in zip(shared, in_answers, in_other, strict=True)
        if (places_in(ids, other_ids) >= 0).any()
    }
    parts = _fewest_parts(columns) if columns else []
    tells_cases_apart = parts and 2 * _distinct([columns[part] for part in parts]) > len(in_other[0])
    return parts if tells_cases_apart else []


def _is_reordered(values: pa.Array, others: pa.Array) -> bool:
    return len(values) == len(others) and not values.equals(others) and bool(values.sort().equals(others.sort()))


def _reordered(answers: Source, other: Source, shared: list[JoinKey]) -> dict[JoinKey, tuple[pa.Array, pa.Array]]:
    """The columns that hold the same values in another order, with those values in each file."""
    if not shared:
        return {}
    in_answers = _values(answers, [key.in_answers for key in shared])
    in_other = _values(other, [key.in_truths for key in shared])
    pairs = zip(shared, zip(in_answers, in_other, strict=True), strict=True)
    return {key: values for key, values in pairs if _is_reordered(*values)}


def starting_differently(answers: Source, other: Source, shared: list[JoinKey]) -> list[JoinKey]:
    """Spares a pass over large files whose first rows agree. Measurements such as timings differ in every run."""
    return [
        key
        for key in shared
        if answers.sample[key.in_answers] != other.sample[key.in_truths] and not has_fractions(answers, key.in_answers)
    ]


def reordered_names(answers: Source, other: Source, request: Request) -> list[str]:
    """A column of row names or file names that the other file has in another order, if there is one."""
    indexes = [key for key in shared_columns(answers, other) if is_index(key.in_answers)]
    shared = starting_differently(answers, other, indexes + describing_columns(answers, other, request))
    distinct = [key for key in shared if len(set(other.sample[key.in_truths])) == len(other.sample[key.in_truths]) > 2]
    for key, (names, other_names) in _reordered(answers, other, distinct).items():
        if not repeats(names) and not is_numbering(names) and not is_numbering(other_names):
            return [key.in_answers]
    return []


def id_flags(answers: Source, other: Source, request: Request, without: Collection[str] = ()) -> str | None:
    """The flags for shared columns that tell every row of `other` apart, if there are such columns."""
    shared = [key for key in describing_columns(answers, other, request) if key.in_truths not in without]
    if not shared:
        return None
    values = _values(other, [key.in_truths for key in shared])
    if _distinct(values) < len(values[0]):
        return None
    parts = _fewest_parts({key.in_answers: column for key, column in zip(shared, values, strict=True)})
    return " ".join(f"--id {shlex.quote(part)}" for part in parts)


def refuse_other_order(answers: Source, other: Source, shared: list[JoinKey], request: Request) -> None:
    """For rows that are about to be matched by position."""
    reordered = [key.in_answers for key in _reordered(answers, other, shared)]
    if not reordered:
        return
    unused = {key.in_truths for key in describing_columns(answers, other, request) if key not in shared}
    flags = id_flags(answers, other, request, unused)
    advice = f"Add {flags} to match them" if flags else "Give both an id column and name it with --id"
    raise InputError(
        f"{answers.name} and {other.name} hold the same values of {listed(reordered)} in different orders, so their "
        f"rows do not match by position. {advice}, or add --id none if they do match row for row."
    )

"""Streams the chosen columns into codes and numbers. Without scores or ids, rows are tallied as they come."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from reportgen.core.data.cases import Coded
from reportgen.core.data.tally import Bools, Codes, Floats, Mass, Tally, add, narrow, tally
from reportgen.errors import InputError, quoted
from reportgen.load import cells, limits
from reportgen.load.sources.source import Source
from reportgen.load.vocabulary import clean, yes_or_no


@dataclass
class Wanted:
    texts: dict[str, Callable[[int], None]]
    """Each with a check on its number of distinct values so far."""
    indicators: dict[str, dict[str, str]] = field(default_factory=dict)
    numbers: dict[str, int] = field(default_factory=dict)
    """Each with the length of the vectors in its cells, or 0."""
    cells: list[str] = field(default_factory=list)
    twins: dict[str, str] = field(default_factory=dict)
    count: str | None = None
    weight: str | None = None
    keep_order: bool = False
    keep_blank: bool = False
    witness: str | None = None
    """A column read only to tell a case whose labels are blank from an empty row."""


@dataclass(frozen=True)
class Rows:
    texts: dict[str, Coded]
    numbers: dict[str, Floats]
    cells: dict[str, pa.ChunkedArray]
    mass: Mass

    def take(self, rows: Codes) -> "Rows":
        return Rows(
            {name: column.take(rows) for name, column in self.texts.items()},
            {name: column[rows] for name, column in self.numbers.items()},
            {name: column.take(rows) for name, column in self.cells.items()},
            self.mass.take(rows),
        )


class _Vocabulary:
    def __init__(self) -> None:
        self.codes: dict[str, int] = {}

    def encode(self, indices: Codes, values: list[str]) -> Codes:
        lookup = [self.codes.setdefault(value, len(self.codes)) for value in values]
        return narrow(lookup, len(self.codes)).take(indices)


def distinct_rows(marked: Bools) -> tuple[Codes, Bools]:
    """From (labels, rows) marks: each row's place among the distinct patterns, and those as (patterns, labels)."""
    packed = np.ascontiguousarray(np.packbits(marked, axis=0).T)
    _, first, indices = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True)
    return indices, marked.T[first]


def _writes_zeros(source: Source, column: str) -> bool:
    return any(yes_or_no(clean(cell)) == 0 for cell in source.sample[column])


def _label_lists(
    source: Source, batch: pa.RecordBatch, rows: Sequence[int], family: dict[str, str]
) -> tuple[Codes, list[str]]:
    """Indicator columns, coded as if each row had listed its labels."""
    marked = np.empty((len(family), batch.num_rows), bool)
    # Where zeros are written out, a row of blanks says nothing. Elsewhere a blank is how 0 is written.
    is_silent = np.full(batch.num_rows, any(_writes_zeros(source, column) for column in family.values()))
    for place, column in enumerate(family.values()):
        complain = source.complaint(batch, column, rows)
        values = cells.numbers(batch[column], complain, source.decimal_comma)
        marked[place] = values == 1
        is_silent &= np.isnan(values)
        if (is_odd := ~(marked[place] | (values == 0) | np.isnan(values))).any():
            raise complain(int(is_odd.argmax()), "is neither 0 nor 1, as the rest of that column is")
    indices, distinct = distinct_rows(marked)
    labels = np.array(list(family), object)
    texts = [cells.LIST_MARK + cells.LIST_MARK.join(labels[row]) for row in distinct]
    return (np.where(is_silent, len(texts), indices), [*texts, ""]) if is_silent.any() else (indices, texts)


def read_rows(source: Source, wanted: Wanted) -> Rows:
    members = [column for family in wanted.indicators.values() for column in family.values()]
    columns = list(dict.fromkeys([*wanted.texts, *members, *wanted.numbers, *wanted.cells, *wanted.twins]))
    columns += [wanted.witness] if wanted.witness else []
    vocabularies = {name: _Vocabulary() for name in (*wanted.texts, *wanted.indicators)}
    # A bytearray grows in place, where joining arrays at the end would hold every score twice.
    numbers = {name: bytearray() for name in wanted.numbers}
    kept: dict[str, list[pa.Array]] = {name: [] for name in wanted.cells}
    is_tallied = not (wanted.numbers or wanted.cells or wanted.keep_order)
    parts: list[Tally] = []
    weightless = 0
    for batch, rows, mass in source.weighed(columns, wanted.count, wanted.weight, wanted.keep_blank):
        if not mass.is_plain and not mass.weights.all():
            used = np.flatnonzero(mass.weights)
            weightless += mass.cases - (mass := mass.take(used)).cases
            batch, rows = batch.take(used), [rows[row] for row in used.tolist()]
        if not mass.size:
            continue
        for twin, first in wanted.twins.items():
            if not batch[twin].equals(batch[first]):
                raise InputError(
                    f"{source.name} has two columns named {quoted(first)}, and they differ. Remove or rename one."
                )
        keys = [vocabularies[name].encode(*cells.coded(batch[name])) for name in wanted.texts]
        keys += [
            vocabularies[name].encode(*_label_lists(source, batch, rows, own))
            for name, own in wanted.indicators.items()
        ]
        for name, check in wanted.texts.items():
            check(len(vocabularies[name].codes))
        for name, length in wanted.numbers.items():
            complain = source.complaint(batch, name, rows)
            values = (
                cells.vectors(batch[name], length, complain)
                if length
                else cells.numbers(batch[name], complain, source.decimal_comma)
            )
            numbers[name] += values.data.cast("B")
        for name, arrays in kept.items():
            arrays.append(cells.as_text(batch[name]))
        parts.append(tally(keys, mass) if is_tallied else Tally(keys, mass))
        if is_tallied and sum(part.mass.size for part in parts[1:]) > max(parts[0].mass.size, 100_000):
            parts = [add(parts)]
    if not parts:
        raise InputError(f"{source.name} has no rows" + (" with a weight above 0." if weightless else "."))
    source.left_out |= {"zero_weight": weightless} if weightless else {}
    mass = Mass.joined([part.mass for part in parts])
    if mass.cases > limits.CASES:
        raise InputError(
            f"The counts add up to more than the limit of {limits.CASES:,} cases. Is --count an id column?"
        )
    return Rows(
        {
            name: Coded(np.concatenate([part.keys[place] for part in parts]), list(vocabulary.codes))
            for place, (name, vocabulary) in enumerate(vocabularies.items())
        },
        {
            name: np.frombuffer(data).reshape((-1, wanted.numbers[name]) if wanted.numbers[name] else -1)
            for name, data in numbers.items()
        },
        {name: pa.chunked_array(arrays) for name, arrays in kept.items()},
        mass,
    )

"""Streams the wanted columns into codes and numbers. Without scores or ids, rows are tallied as they come."""

import numpy as np
import pyarrow as pa
from msgspec import Struct
from msgspec.structs import replace

from reportgen.core.data.cases import Coded
from reportgen.core.data.tally import Codes, Floats, Mass, Tally, add, narrow, tally
from reportgen.errors import InputError, quoted
from reportgen.load import cells, limits
from reportgen.load.notes import Notes
from reportgen.load.scan.batches import Batch, Progress, weighed_batches
from reportgen.load.scan.indicators import coded_label_lists
from reportgen.load.scan.numbers import as_vectors
from reportgen.load.scan.wanted import Wanted, find_witness
from reportgen.load.sources.source import Source


class Rows(Struct, frozen=True):
    """Columns by name, before anything is known of what their values mean."""

    texts: dict[str, Coded]
    numbers: dict[str, Floats]
    cells: dict[str, pa.ChunkedArray]
    mass: Mass
    row_numbers: Codes | None = None
    period: Coded | None = None
    """Set once the dates have been read."""

    def take(self, rows: Codes) -> "Rows":
        return Rows(
            {name: column.take(rows) for name, column in self.texts.items()},
            {name: column[rows] for name, column in self.numbers.items()},
            {name: column.take(rows) for name, column in self.cells.items()},
            self.mass.take(rows),
            None if self.row_numbers is None else self.row_numbers[rows],
            self.period and self.period.take(rows),
        )


def sample_places(size: int, most: int = 5_000) -> Codes:
    """Rows from all over a file, which may be sorted, and the same ones in every run."""
    if size <= most:
        return np.arange(size)
    return np.sort(np.random.default_rng(0).integers(size, size=most))


class Scan(Struct, frozen=True):
    rows: Rows
    left_out: dict[str, int]
    notes: Notes
    skipped_rows: bool


class _Vocabulary:
    """Numbers a column's distinct values across all batches."""

    def __init__(self) -> None:
        self.codes: dict[str, int] = {}

    def encode(self, indices: Codes, values: list[str]) -> Codes:
        lookup = [self.codes.setdefault(value, len(self.codes)) for value in values]
        return narrow(lookup, len(self.codes)).take(indices)


class _RowBuilder:
    """Gathers batches into Rows."""

    def __init__(self, wanted: Wanted) -> None:
        self._wanted = wanted
        self._vocabularies = {name: _Vocabulary() for name in (*wanted.texts, *wanted.indicators)}
        # A bytearray grows in place, where joining arrays at the end would hold every score twice.
        self._numbers = {name: bytearray() for name in wanted.numbers}
        self._cells: dict[str, list[pa.Array]] = {name: [] for name in wanted.cells}
        self._parts: list[Tally] = []
        self._row_numbers: list[Codes] = []

    @property
    def is_empty(self) -> bool:
        return not self._parts

    def add(self, batch: Batch) -> None:
        keys = self._encode(batch)
        for name, length in self._wanted.numbers.items():
            values = as_vectors(batch.columns[name], length, batch.complaint(name)) if length else batch.numbers(name)
            self._numbers[name] += values.data.cast("B")
        for name, arrays in self._cells.items():
            arrays.append(cells.as_text(batch.columns[name]))
        if self._wanted.numbers_rows:
            self._row_numbers.append(batch.original_rows)
        if self._wanted.needs_single_rows:
            self._parts.append(Tally(keys, batch.mass))
        else:
            self._add_tally(tally(keys, batch.mass))

    def _encode(self, batch: Batch) -> list[Codes]:
        keys = []
        for name in self._wanted.texts:
            column = batch.columns[name]
            if name == self._wanted.time:
                column = cells.without_time_of_day(column)
            keys.append(self._vocabularies[name].encode(*cells.coded(column)))
        for name, family in self._wanted.indicators.items():
            keys.append(self._vocabularies[name].encode(*coded_label_lists(batch, family, self._wanted.missing)))
        for name, refuse_many in self._wanted.texts.items():
            if refuse_many:
                refuse_many(name, len(self._vocabularies[name].codes))
        return keys

    def _add_tally(self, part: Tally) -> None:
        """Tallies are merged once the later ones outgrow the first, which keeps both time and memory in bounds."""
        self._parts.append(part)
        merged, *later = self._parts
        if sum(part.mass.size for part in later) > max(merged.mass.size, 100_000):
            self._parts = [add(self._parts)]

    def rows(self) -> Rows:
        mass = Mass.joined([part.mass for part in self._parts])
        texts = {}
        for place, (name, vocabulary) in enumerate(self._vocabularies.items()):
            texts[name] = Coded(np.concatenate([part.keys[place] for part in self._parts]), list(vocabulary.codes))
        numbers = {}
        for name, length in self._wanted.numbers.items():
            values = np.frombuffer(self._numbers[name])
            numbers[name] = values.reshape(-1, length) if length else values
        carried = {name: pa.chunked_array(arrays) for name, arrays in self._cells.items()}
        return Rows(texts, numbers, carried, mass, np.concatenate(self._row_numbers) if self._row_numbers else None)


def _without_weightless(batch: Batch) -> tuple[Batch, int]:
    """The rows that weigh something, and the number of cases in the others."""
    if batch.mass.is_plain or batch.mass.weights.all():
        return batch, 0
    weighing = batch.take(np.flatnonzero(batch.mass.weights))
    return weighing, batch.mass.cases - weighing.mass.cases


def _refuse_differing_twins(batch: Batch, wanted: Wanted) -> None:
    for twin, original in wanted.twins.items():
        if not batch.columns[twin].equals(batch.columns[original]):
            raise InputError(
                f"{batch.source.name} has two columns named {quoted(original)}, and they differ. Remove or rename one."
            )


def _scan_once(source: Source, wanted: Wanted, progress: Progress | None) -> Scan:
    builder = _RowBuilder(wanted)
    weightless = 0
    skipped_rows = False
    for batch in weighed_batches(source, wanted.columns, wanted.count, wanted.weight, wanted.keep_blank, progress):
        skipped_rows |= batch.skipped_rows
        weighing, dropped_cases = _without_weightless(batch)
        weightless += dropped_cases
        if weighing.mass.size:
            _refuse_differing_twins(weighing, wanted)
            builder.add(weighing)
    if builder.is_empty:
        raise InputError(f"{source.name} has no rows" + (" with a weight above 0." if weightless else "."))
    pa.default_memory_pool().release_unused()  # What the reader freed would stay with its thread.
    rows = builder.rows()
    if rows.mass.cases > limits.CASES:
        raise InputError(
            f"The counts add up to more than the limit of {limits.CASES:,} cases. Is --count an id column?"
        )
    left_out = {"zero_weight": weightless} if weightless else {}
    return Scan(rows, left_out, source.notes_on_reading(wanted.columns), skipped_rows)


def scan_rows(source: Source, wanted: Wanted, progress: Progress | None) -> Scan:
    """Rows that looked empty may be cases with blank labels. Only a file that has some pays for a second look."""
    source = source.by_day(wanted.time) if wanted.time else source
    scan = _scan_once(source, wanted, progress)
    witness = find_witness(source, wanted) if scan.skipped_rows else None
    return _scan_once(source, replace(wanted, witness=witness), progress) if witness else scan

"""A source's rows a batch at a time, without blank rows and repeated headers, and with what each row stands for."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct
from msgspec.structs import replace

from reportgen.core.data.tally import Bools, Codes, Floats, Mass
from reportgen.core.data.threads import made_ahead
from reportgen.errors import InputError, quoted
from reportgen.load import cells, limits
from reportgen.load.scan.numbers import Complain, as_numbers
from reportgen.load.sources.source import Source

Progress = Callable[[float], None]
"""Is told the share of the rows that has been read, which is 1 only after the last."""


class Batch(Struct, frozen=True):
    source: Source
    columns: pa.RecordBatch
    row_numbers: Sequence[int]
    """Each row's place in the source, for messages."""
    mass: Mass
    skipped_rows: bool = False
    """Whether rows were passed over that were blank, or a header, in all of these columns."""

    def take(self, rows: Codes) -> "Batch":
        row_numbers = np.asarray(self.row_numbers)[rows].tolist()
        return replace(self, columns=self.columns.take(rows), row_numbers=row_numbers, mass=self.mass.take(rows))

    @property
    def original_rows(self) -> Codes:
        numbers = self.row_numbers
        is_run = isinstance(numbers, range)  # numpy would go through one a number at a time.
        return self.source.original_rows(np.arange(numbers[0], numbers[-1] + 1) if is_run else np.asarray(numbers))

    def complaint(self, column: str) -> Complain:
        def complain(row: int, fault: str) -> InputError:
            value = quoted(self.columns[column][row].as_py() or "")
            place = self.source.locate(self.row_numbers[row])
            return InputError(f"{self.source.name}, {place}: {value} in column {quoted(column)} {fault}.")

        return complain

    def numbers(self, column: str, whole: bool = False) -> Floats:
        return as_numbers(self.columns[column], self.complaint(column), self.source.decimal_comma, whole)


def _blank_rows(batch: pa.RecordBatch) -> Bools:
    is_blank = np.ones(batch.num_rows, bool)
    for column in batch.columns:
        is_blank &= cells.blank(column)
        if not is_blank.any():
            break
    return is_blank


def _repeated_headers(batch: pa.RecordBatch) -> Bools:
    if not all(map(cells.is_text, batch.columns)):
        return np.zeros(batch.num_rows, bool)
    is_header = np.ones(batch.num_rows, bool)
    for name, column in zip(batch.schema.names, batch.columns, strict=True):
        # `equal` takes the name as a Python value, which imports pandas. So it sees the suspects only.
        is_header &= cells.to_bools(pc.starts_with(column, name))
        suspects = np.flatnonzero(is_header)
        if not len(suspects):
            break
        is_header[suspects] = cells.to_bools(pc.equal(column.take(suspects), name))
    return is_header


def _may_repeat_header(source: Source, columns: Sequence[str]) -> bool:
    """Not where the names are also values, as in a frame that was loaded from a file without a header."""
    if not source.has_header or len(columns) < min(2, len(source.sample)):
        return False
    rows = [row for row in zip(*(source.sample[name] for name in columns), strict=True) if list(row) != list(columns)]
    return not all(any(row[place] == name for row in rows) for place, name in enumerate(columns))


def _without_junk(batch: Batch, keep_blank: bool, may_repeat_header: bool) -> Batch:
    is_junk = _repeated_headers(batch.columns) if may_repeat_header else np.zeros(batch.mass.size, bool)
    if not keep_blank:
        is_junk |= _blank_rows(batch.columns)
    if not is_junk.any():
        return batch
    return replace(batch.take(np.flatnonzero(~is_junk)), skipped_rows=True)


def _filled_batches(
    source: Source, columns: Sequence[str], keep_blank: bool, progress: Progress | None
) -> Iterator[Batch]:
    rows_read = 0
    keep_blank |= source.is_tidy
    may_repeat_header = _may_repeat_header(source, columns)
    for block in made_ahead(source.batches(columns)):
        row_numbers = range(rows_read, rows_read + block.num_rows)
        rows_read += block.num_rows
        if progress:
            progress(rows_read / max(source.expected_rows, rows_read + 1))
        if block.num_rows:
            yield _without_junk(Batch(source, block, row_numbers, Mass(block.num_rows)), keep_blank, may_repeat_header)
    if progress:
        progress(1.0)


def _amounts(batch: Batch, column: str, whole: bool) -> Floats:
    values = batch.numbers(column, whole)
    is_sound = (values == 0) | ((values >= 1e-30) & (values <= limits.CASES))
    fault = "is not a weight: a number, 0 or more"
    if whole:
        is_sound &= values == np.round(values)
        fault = "is not a count: a whole number, 0 or more (for fractions use --weight)"
    if not is_sound.all():
        raise batch.complaint(column)(int(is_sound.argmin()), fault)
    return values


def _mass(batch: Batch, count: str | None, weight: str | None) -> Mass:
    size = batch.mass.size
    counts = _amounts(batch, count, whole=True) if count else None
    if not weight:
        return Mass(size, counts)
    weight_of_a_case = _amounts(batch, weight, whole=False)
    weights = weight_of_a_case if counts is None else weight_of_a_case * counts
    return Mass(size, counts, weights, weights * weight_of_a_case)


def weighed_batches(
    source: Source,
    columns: Sequence[str],
    count: str | None,
    weight: str | None,
    keep_blank: bool,
    progress: Progress | None,
) -> Iterator[Batch]:
    """A batch is empty where all of its rows were skipped."""
    if not source.has_rows:
        for block, mass in source.tallies(columns, count, weight):
            yield Batch(source, block, range(block.num_rows), mass)
        return
    needed = list(dict.fromkeys([*columns, *filter(None, (count, weight))]))
    for batch in _filled_batches(source, needed, keep_blank, progress):
        yield replace(batch, mass=_mass(batch, count, weight)) if batch.mass.size else batch


def numbered_table(
    source: Source, columns: Sequence[str], progress: Progress | None, keep_blank: bool = False
) -> tuple[pa.Table, Codes]:
    """With each row's place in the source."""
    batches = [batch for batch in _filled_batches(source, columns, keep_blank, progress) if batch.mass.size]
    if not batches:
        raise InputError(f"{source.name} has no rows.")
    row_numbers = np.concatenate([batch.original_rows for batch in batches])
    return pa.Table.from_batches([batch.columns for batch in batches]), row_numbers


def whole_table(source: Source, columns: Sequence[str]) -> pa.Table:
    return numbered_table(source, columns, None)[0]

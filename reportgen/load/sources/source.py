"""A table to read, whatever it came from."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from reportgen.core.data.tally import Bools, Floats, Mass
from reportgen.core.result import InputFile, Note
from reportgen.errors import InputError, did_you_mean, listed, quoted
from reportgen.load import cells, limits

BATCH_CELLS = 4_000_000


def sample_rows(columns: int) -> int:
    return max(20, min(1000, 100_000 // max(columns, 1)))


def unique_names(names: Iterable[object]) -> list[str]:
    """Blank names are numbered and repeated ones get .1, as pandas does."""
    unique: dict[str, None] = {}
    for place, given in enumerate(names):
        name = base = " ".join(str(given).split()) or f"Unnamed: {place}"
        repeats = 0
        while name in unique:
            repeats += 1
            name = f"{base}.{repeats}"
        unique[name] = None
    return list(unique)


@dataclass(kw_only=True)
class Source:
    """`sample` holds the first rows of each column as trimmed text. Column roles are inferred from it."""

    name: str
    sample: dict[str, list[str]]
    inputs: list[InputFile] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    left_out: dict[str, int] = field(default_factory=dict)
    decimal_comma: bool = False
    has_rows: bool = True
    """False where an engine hands over tallies."""
    expected_rows: int = 0
    skipped_rows: bool = False
    """Whether a read has passed over rows that were blank, or a header, in all of its columns."""
    progress: Callable[[float], None] = lambda share: None

    def batches(self, columns: Sequence[str]) -> Iterator[pa.RecordBatch]:
        raise NotImplementedError

    def grid(self) -> Iterator[list[str]]:
        """Every row as text, the header and any titles included, for reading a ready matrix."""
        yield ["" if name.startswith("Unnamed: ") else name for name in self.sample]
        yield from map(list, zip(*self.sample.values(), strict=True))

    def repeats(self, column: str) -> int:
        """The rows that repeat an earlier value, where only tallies come back."""
        raise NotImplementedError

    def where(self, row: int) -> str:
        return f"row {row + 1:,}"

    def column(self, name: str, flag: str) -> str:
        wanted = " ".join(name.split())
        found = (
            [wanted] if wanted in self.sample else [own for own in self.sample if own.casefold() == wanted.casefold()]
        )
        if len(found) != 1:
            hint = did_you_mean(name, self.sample)
            raise InputError(f"{self.name} has no column {quoted(name)} ({flag}).{hint} It has {listed(self.sample)}.")
        return found[0]

    def complaint(self, batch: pa.RecordBatch, column: str, rows: Sequence[int]) -> cells.Complain:
        def complain(row: int, fault: str) -> InputError:
            value = quoted(batch[column][row].as_py() or "")
            return InputError(f"{self.name}, {self.where(int(rows[row]))}: {value} in column {quoted(column)} {fault}.")

        return complain

    def filled(self, columns: Sequence[str], keep_blank: bool) -> Iterator[tuple[pa.RecordBatch, Sequence[int]]]:
        """Batches without blank rows and repeated headers, each with its rows' numbers in the source."""
        start = 0
        for batch in _read_ahead(self.batches(columns)):
            rows: Sequence[int] = range(start, start + batch.num_rows)
            start += batch.num_rows
            self.progress(start / max(self.expected_rows, start, 1))
            if batch.num_rows and (junk := _junk(batch, keep_blank)).any():
                self.skipped_rows = True
                batch, rows = batch.filter(~junk), (np.flatnonzero(~junk) + rows[0]).tolist()
            if batch.num_rows:
                yield batch, rows

    def weighed(
        self, columns: Sequence[str], count: str | None, weight: str | None, keep_blank: bool
    ) -> Iterator[tuple[pa.RecordBatch, Sequence[int], Mass]]:
        wanted = list(dict.fromkeys([*columns, *filter(None, (count, weight))]))
        for batch, rows in self.filled(wanted, keep_blank):
            counts = self._amounts(batch, rows, count, whole=True) if count else None
            if not weight:
                yield batch, rows, Mass(batch.num_rows, counts)
                continue
            each = self._amounts(batch, rows, weight, whole=False)
            weights = each if counts is None else each * counts
            yield batch, rows, Mass(batch.num_rows, counts, weights, weights * each)

    def _amounts(self, batch: pa.RecordBatch, rows: Sequence[int], column: str, whole: bool) -> Floats:
        complain = self.complaint(batch, column, rows)
        values = cells.numbers(batch[column], complain, self.decimal_comma, whole)
        is_sound = (values == 0) | ((values >= 1e-30) & (values <= limits.CASES))
        if whole:
            is_sound &= values == np.round(values)
        if not is_sound.all():
            need = (
                "count: a whole number, 0 or more (for fractions use --weight)"
                if whole
                else "weight: a number, 0 or more"
            )
            raise complain(int(is_sound.argmin()), f"is not a {need}")
        return values

    def whole(self, columns: Sequence[str]) -> pa.Table:
        batches = [batch for batch, _ in self.filled(columns, keep_blank=False)]
        if not batches:
            raise InputError(f"{self.name} has no rows.")
        return pa.Table.from_batches(batches)


def _read_ahead(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Arrow parses without the interpreter's lock, so the next batch is read while this one is coded."""
    with ThreadPoolExecutor(1) as reader:
        coming = deque(reader.submit(next, batches, None) for _ in range(2))
        while (batch := coming.popleft().result()) is not None:
            coming.append(reader.submit(next, batches, None))
            yield batch


def _junk(batch: pa.RecordBatch, keep_blank: bool) -> Bools:
    is_blank = np.full(batch.num_rows, not keep_blank)
    is_header = np.full(batch.num_rows, batch.num_columns > 1)
    for name, column in zip(batch.schema.names, batch.columns, strict=True):
        if is_blank.any():
            is_blank &= cells.blank(column)
        if is_header.any():
            is_header &= cells.is_text(column) and cells.where(pa.compute.starts_with(column, name))
            suspects = np.flatnonzero(is_header)
            if len(suspects):
                is_header[suspects] = cells.where(pa.compute.equal(column.take(suspects), name))
    return is_blank | is_header


def flattened(table: pa.Table) -> pa.Table:
    """Nested fields become columns named parent.field. Spark's vectors become lists."""
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        for place, column in enumerate(table.schema):
            if pa.types.is_struct(column.type) and {"indices", "values"} <= {part.name for part in column.type}:
                table = table.set_column(place, column.name, pa.compute.struct_field(table[place], "values"))
        table = table.flatten()
    return table.rename_columns(unique_names(table.column_names))


def sample_of(table: pa.Table) -> dict[str, list[str]]:
    head = table.slice(0, sample_rows(table.num_columns))
    return {name: cells.sample_texts(head[name].combine_chunks()) for name in table.column_names}


@dataclass(kw_only=True)
class TableSource(Source):
    table: pa.Table

    @staticmethod
    def of(name: str, table: pa.Table) -> "TableSource":
        table = flattened(table)
        return TableSource(name=name, sample=sample_of(table), table=table)

    def batches(self, columns: Sequence[str]) -> Iterator[pa.RecordBatch]:
        yield from self.table.select(columns).to_batches(max(1000, min(1 << 20, BATCH_CELLS // len(columns))))

    def grid(self) -> Iterator[list[str]]:
        yield next(super().grid())
        for batch in self.table.to_batches(sample_rows(self.table.num_columns)):
            yield from map(list, zip(*map(cells.sample_texts, batch.columns), strict=True))

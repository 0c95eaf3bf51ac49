"""A Parquet file, or a folder of parts, read a batch at a time."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from reportgen.errors import InputError, listed
from reportgen.load.sources.decoding import for_arrow
from reportgen.load.sources.handles import Held, Part, partition
from reportgen.load.sources.pandas_metadata import ROW_NAMES, RangeIndex, index_names, range_index
from reportgen.load.sources.source import BATCH_CELLS, Source, sample_rows
from reportgen.load.sources.tables import flattened, orders_of, sample_of

PAGE = 1 << 20
"""The usual size of a page, in bytes."""
MANY_COLUMNS = 100


@dataclass(frozen=True)
class _File:
    opened: Callable[[], AbstractContextManager[pa.NativeFile]]
    constants: dict[str, str]
    """The columns that its key=value folders stand for."""
    index: RangeIndex | None = None


def _stored_names(columns: Sequence[str], stored: list[str]) -> list[str]:
    """The stored columns that hold these, where parent.field is inside parent."""
    wanted = {name.rsplit(".", depth)[0] for name in columns for depth in range(name.count(".") + 1)}
    return [name for name, shown in zip(stored, index_names(stored), strict=True) if " ".join(shown.split()) in wanted]


def _is_lighter_whole(footer: pyarrow.parquet.FileMetaData) -> bool:
    """To read in batches, Arrow holds a page and a dictionary for every column. Those outweigh a short column."""
    size = sum(footer.row_group(group).total_byte_size for group in range(footer.num_row_groups))
    is_short = footer.num_rows * 8 <= PAGE and size <= footer.num_columns * 2 * PAGE
    return bool(footer.num_columns >= MANY_COLUMNS and is_short)


def _batches(reader: pyarrow.parquet.ParquetFile, columns: Sequence[str] | None) -> Iterator[pa.RecordBatch]:
    names = reader.schema_arrow.names
    rows = sample_rows(len(names))
    if columns is not None:
        names, rows = _stored_names(columns, names), min(1 << 19, 1000 + BATCH_CELLS // len(columns))
    if _is_lighter_whole(reader.metadata):
        yield from reader.read(names).to_batches(rows)
    else:
        yield from reader.iter_batches(rows, columns=names)


def _with_implied_columns(table: pa.Table, file: _File, start: int, columns: Sequence[str] | None) -> pa.Table:
    """`start` is the place of the table's first row in its file."""
    rows = table.num_rows
    for key, value in file.constants.items():
        table = table.append_column(key, pa.repeat(value, rows))
    if file.index and (columns is None or file.index.name in columns):
        numbers = file.index.numbers[start : start + rows]
        table = table.append_column(file.index.name, pa.array(np.arange(numbers.start, numbers.stop, numbers.step)))
    return table


def _tables(files: list[_File], columns: Sequence[str] | None) -> Iterator[pa.Table]:
    """Without `columns`, every column is read, in pieces of a sample's size."""
    for file in files:
        with (
            file.opened() as handle,
            pyarrow.parquet.ParquetFile(handle, pre_buffer=False, buffer_size=1 << 16) as reader,
        ):
            stored = reader.schema_arrow.names
            shown_names = dict(zip(stored, index_names(stored), strict=True))
            start = 0
            for batch in _batches(reader, columns):
                table = pa.Table.from_batches([batch]).rename_columns(
                    [shown_names[name] for name in batch.schema.names]
                )
                yield flattened(_with_implied_columns(table, file, start, columns))
                start += batch.num_rows


@dataclass(frozen=True, kw_only=True)
class Parquet(Source):
    files: list[_File]

    def batches(self, columns: Sequence[str]) -> Iterator[pa.RecordBatch]:
        for table in _tables(self.files, columns):
            # The footers' names do not show a nested field or an index that only some parts have.
            lacking = set(columns) - set(table.column_names)
            if lacking:
                raise InputError(
                    f"A part of {self.name} lacks {listed(sorted(lacking))}. All parts need the same columns."
                )
            yield from table.select(columns).to_batches()


class _Footer(NamedTuple):
    columns: set[str]
    rows: int
    row_names: RangeIndex | None


def _read_footer(file: _File) -> _Footer:
    with file.opened() as handle:
        footer = pyarrow.parquet.read_metadata(handle)
    schema = footer.schema.to_arrow_schema()
    index = range_index(schema, footer.num_rows)
    columns = {*index_names(schema.names), *file.constants, *([index.name] if index else [])}
    return _Footer(columns, footer.num_rows, index)


def _unshared_columns(name: str, footers: list[_Footer]) -> set[str]:
    """Parts may differ in having an unnamed index, and in nothing else."""
    column_sets = [footer.columns for footer in footers]
    unshared = set.union(*column_sets) - set.intersection(*column_sets)
    lacking = sorted(unshared - {ROW_NAMES})
    if lacking:
        raise InputError(f"Only some parts of {name} have {listed(lacking)}. All parts need the same columns.")
    return unshared


def _open(name: str, files: list[_File]) -> Parquet:
    footers = list(map(_read_footer, files))
    unshared = _unshared_columns(name, footers)
    only_counts_rows = all(footer.row_names and footer.row_names.only_counts_rows for footer in footers)
    if not only_counts_rows:
        files = [replace(file, index=footer.row_names) for file, footer in zip(files, footers, strict=True)]
    first = next(_tables(files, None), None)
    if first is None:
        raise InputError(f"{name} has no rows.")
    return Parquet(
        name=name,
        sample={column: cells for column, cells in sample_of(first).items() if column not in unshared},
        has_default_index=only_counts_rows and len(files) == 1,
        orders=orders_of(first),
        expected_rows=sum(footer.rows for footer in footers),
        files=files,
    )


@contextmanager
def _opened_part(part: Part) -> Iterator[pa.NativeFile]:
    with part.handle() as handle, for_arrow(handle) as file:
        yield file


def open_file(name: str, file: pa.NativeFile) -> Parquet:
    return _open(name, [_File(partial(nullcontext, file), {})])


def open_folder(held: Held) -> Parquet:
    folder = Path(held.name)
    return _open(held.name, [_File(partial(_opened_part, part), partition(part.path, folder)) for part in held.parts])

"""A Parquet file, or a folder of parts, read a batch at a time."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet

from reportgen.errors import InputError, listed
from reportgen.load.sources.decoding import for_arrow
from reportgen.load.sources.handles import Held, Part, partition
from reportgen.load.sources.source import BATCH_CELLS, Source, sample_rows
from reportgen.load.sources.tables import flattened, sample_of


@dataclass(frozen=True)
class _File:
    opened: Callable[[], AbstractContextManager[pa.NativeFile]]
    constants: dict[str, str]
    """The columns that its key=value folders stand for."""


def _stored_names(columns: Sequence[str], stored: list[str]) -> list[str]:
    """The stored columns that hold these, where parent.field is inside parent."""
    wanted = {*columns, *(name.partition(".")[0] for name in columns)}
    return [name for name in stored if " ".join(name.split()) in wanted]


def _batches(reader: pyarrow.parquet.ParquetFile, columns: Sequence[str] | None) -> Iterator[pa.RecordBatch]:
    stored = reader.schema_arrow.names
    if columns is None:
        yield from reader.iter_batches(sample_rows(len(stored)), columns=stored)
    else:
        rows = min(1 << 19, 1000 + BATCH_CELLS // len(columns))
        yield from reader.iter_batches(rows, columns=_stored_names(columns, stored))


def _tables(files: list[_File], columns: Sequence[str] | None) -> Iterator[pa.Table]:
    """Without `columns`, every column is read, in pieces of a sample's size."""
    for file in files:
        with (
            file.opened() as handle,
            pyarrow.parquet.ParquetFile(handle, pre_buffer=False, buffer_size=1 << 16) as reader,
        ):
            for batch in _batches(reader, columns):
                table = pa.Table.from_batches([batch])
                for key, value in file.constants.items():
                    table = table.append_column(key, pa.repeat(value, batch.num_rows))
                yield flattened(table)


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


def _open(name: str, files: list[_File]) -> Parquet:
    column_sets = []
    rows = 0
    for file in files:
        with file.opened() as handle:
            footer = pyarrow.parquet.read_metadata(handle)
        column_sets.append({*footer.schema.to_arrow_schema().names, *file.constants})
        rows += footer.num_rows
    unshared = set.union(*column_sets) - set.intersection(*column_sets) - {"__index_level_0__"}
    if unshared:
        raise InputError(f"Only some parts of {name} have {listed(sorted(unshared))}. All parts need the same columns.")
    first = next(_tables(files, None), None)
    if first is None:
        raise InputError(f"{name} has no rows.")
    return Parquet(name=name, sample=sample_of(first), expected_rows=rows, files=files)


@contextmanager
def _opened_part(part: Part) -> Iterator[pa.NativeFile]:
    with part.handle() as handle, for_arrow(handle) as file:
        yield file


def open_file(name: str, file: pa.NativeFile) -> Parquet:
    return _open(name, [_File(partial(nullcontext, file), {})])


def open_folder(held: Held) -> Parquet:
    folder = Path(held.name)
    return _open(held.name, [_File(partial(_opened_part, part), partition(part.path, folder)) for part in held.parts])

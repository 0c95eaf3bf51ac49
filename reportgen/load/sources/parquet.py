"""A Parquet file, or a folder of parts, read a batch at a time."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet

from reportgen.errors import InputError, listed
from reportgen.load.sources.handles import Held, Part, partition
from reportgen.load.sources.source import BATCH_CELLS, Source, flattened, sample_of, sample_rows
from reportgen.load.sources.views import for_arrow

Opener = Callable[[], AbstractContextManager[pa.NativeFile]]


@contextmanager
def _opened(part: Part) -> Iterator[pa.NativeFile]:
    with part.handle() as handle, for_arrow(handle) as file:
        yield file


@dataclass(kw_only=True)
class Parquet(Source):
    parts: dict[Opener, dict[str, str]]
    """Each file, with the columns that its key=value folders stand for."""

    @staticmethod
    def of_file(name: str, file: pa.NativeFile) -> "Parquet":
        return Parquet._of(name, {partial(nullcontext, file): {}})

    @staticmethod
    def of_folder(held: Held) -> "Parquet":
        folder = Path(held.name)
        return Parquet._of(held.name, {partial(_opened, part): partition(part.path, folder) for part in held.parts})

    @staticmethod
    def _of(name: str, parts: dict[Opener, dict[str, str]]) -> "Parquet":
        columns, rows = [], 0
        for opened, constants in parts.items():
            with opened() as file:
                footer = pyarrow.parquet.read_metadata(file)
            columns.append({*footer.schema.to_arrow_schema().names, *constants})
            rows += footer.num_rows
        if odd := set.union(*columns) - set.intersection(*columns) - {"__index_level_0__"}:
            raise InputError(f"Only some parts of {name} have {listed(sorted(odd))}. All parts need the same columns.")
        source = Parquet(name=name, sample={}, parts=parts)
        first = next(source._tables(None), None)
        if first is None:
            raise InputError(f"{name} has no rows.")
        source.sample = sample_of(first)
        source.expected_rows = rows
        return source

    def _tables(self, columns: Sequence[str] | None) -> Iterator[pa.Table]:
        for opened, constants in self.parts.items():
            with opened() as handle, pyarrow.parquet.ParquetFile(handle, pre_buffer=False, buffer_size=1 << 16) as file:
                stored = file.schema_arrow.names
                wanted = (
                    None if columns is None else {part for name in columns for part in (name, name.partition(".")[0])}
                )
                needed = [name for name in stored if wanted is None or " ".join(name.split()) in wanted]
                rows = sample_rows(len(stored)) if columns is None else min(1 << 19, 1000 + BATCH_CELLS // len(columns))
                for batch in file.iter_batches(rows, columns=needed):
                    table = pa.Table.from_batches([batch])
                    for key, value in constants.items():
                        table = table.append_column(key, pa.repeat(value, batch.num_rows))
                    yield flattened(table)

    def batches(self, columns: Sequence[str]) -> Iterator[pa.RecordBatch]:
        for table in self._tables(columns):
            # The footers' names do not show a nested field or an index that only some parts have.
            if lacking := set(columns) - set(table.column_names):
                raise InputError(
                    f"A part of {self.name} lacks {listed(sorted(lacking))}. All parts need the same columns."
                )
            yield from table.select(columns).to_batches()

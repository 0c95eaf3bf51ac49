"""A Parquet file, or a folder of parts, read a batch at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet

from reportgen.errors import InputError, listed
from reportgen.load.source import BATCH_CELLS, Source, flattened, sample_of, sample_rows

HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"


@dataclass(kw_only=True)
class Parquet(Source):
    parts: dict[Path, dict[str, str]]
    """Each file, with the columns that its key=value folders stand for."""

    @staticmethod
    def of(name: str, root: Path, files: list[Path]) -> "Parquet":
        folders = {file: (part.partition("=") for part in file.relative_to(root).parts[:-1]) for file in files}
        parts = {
            file: {key: unquote(value).replace(HIVE_NULL, "") for key, mark, value in own if mark}
            for file, own in folders.items()
        }
        footers = [pyarrow.parquet.read_metadata(file) for file in files]
        columns = [
            {*footer.schema.to_arrow_schema().names, *parts[file]} for file, footer in zip(files, footers, strict=True)
        ]
        if odd := set.union(*columns) - set.intersection(*columns) - {"__index_level_0__"}:
            raise InputError(f"Only some parts of {name} have {listed(sorted(odd))}. All parts need the same columns.")
        source = Parquet(name=name, sample={}, parts=parts)
        first = next(source._tables(None), None)
        if first is None:
            raise InputError(f"{name} has no rows.")
        source.sample = sample_of(first)
        source.expected_rows = sum(footer.num_rows for footer in footers)
        return source

    def _tables(self, columns: Sequence[str] | None) -> Iterator[pa.Table]:
        for path, constants in self.parts.items():
            with pyarrow.parquet.ParquetFile(path, pre_buffer=False, buffer_size=1 << 16) as file:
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

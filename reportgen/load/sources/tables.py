"""An Arrow table in memory as a Source, and the ways to make one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from reportgen.load import cells
from reportgen.load.sources.source import BATCH_CELLS, Source, sample_rows, unique_names


def _text_or_none(value: Any) -> str | None:
    is_absent = value is None or str(value) in ("nan", "<NA>")
    return None if is_absent else str(value)


def arrow_column(values: Any) -> pa.Array:
    """Values of mixed types, such as 1 and "1", are all text."""
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError):
        return pa.array([_text_or_none(value) for value in values], pa.string())


def table_of(columns: Mapping[Any, Any]) -> pa.Table:
    return pa.table({str(key): arrow_column(values) for key, values in columns.items()})


def columns_of_records(records: Sequence[Mapping[str, Any]]) -> dict[str, list[Any]]:
    keys = dict.fromkeys(key for record in records for key in record)
    return {key: [record.get(key) for record in records] for key in keys}


def _is_spark_vector(kind: pa.DataType) -> bool:
    return pa.types.is_struct(kind) and {"indices", "values"} <= {part.name for part in kind}


def flattened(table: pa.Table) -> pa.Table:
    """Nested fields become columns named parent.field. Spark's vectors become lists."""
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        for place, column in enumerate(table.schema):
            if _is_spark_vector(column.type):
                table = table.set_column(place, column.name, pc.struct_field(table[place], "values"))
        table = table.flatten()
    return table.rename_columns(unique_names(table.column_names))


def sample_of(table: pa.Table) -> dict[str, list[str]]:
    head = table.slice(0, sample_rows(table.num_columns))
    return {name: cells.sample_texts(head[name].combine_chunks()) for name in table.column_names}


@dataclass(frozen=True, kw_only=True)
class TableSource(Source):
    table: pa.Table

    @staticmethod
    def of(name: str, table: pa.Table) -> "TableSource":
        table = flattened(table)
        return TableSource(name=name, sample=sample_of(table), table=table)

    def batches(self, columns: Sequence[str]) -> Iterator[pa.RecordBatch]:
        rows = max(1000, min(1 << 20, BATCH_CELLS // len(columns)))
        yield from self.table.select(columns).to_batches(rows)

    def grid(self) -> Iterator[list[str]]:
        yield next(super().grid())
        for batch in self.table.to_batches(sample_rows(self.table.num_columns)):
            columns = map(cells.sample_texts, batch.columns)
            yield from map(list, zip(*columns, strict=True))

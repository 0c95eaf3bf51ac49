"""An Arrow table in memory as a Source, and the ways to make one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from reportgen.core.data.tally import Codes
from reportgen.load import cells, spark_vectors
from reportgen.load.sources.pandas_metadata import as_pandas_prints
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


def _has_fields(kind: pa.DataType) -> bool:
    return pa.types.is_struct(kind) and not spark_vectors.is_vector(kind)


def _leaves(name: str, column: pa.ChunkedArray) -> Iterator[tuple[str, pa.ChunkedArray]]:
    if not _has_fields(column.type):
        yield name, column
        return
    for field, values in zip(column.type, column.flatten(), strict=True):
        yield from _leaves(f"{name}.{field.name}", values)


def flattened(table: pa.Table) -> pa.Table:
    """Nested fields become columns named parent.field. pandas' intervals and periods become text."""
    leaves = [
        leaf
        for field, column in zip(table.schema, table.columns, strict=True)
        for leaf in _leaves(field.name, as_pandas_prints(field, column))
    ]
    return pa.table([column for _, column in leaves], unique_names(name for name, _ in leaves))


def sample_of(table: pa.Table) -> dict[str, list[str]]:
    head = table.slice(0, sample_rows(table.num_columns))
    columns = zip(head.column_names, head.columns, strict=True)
    return {name: cells.sample_texts(column.combine_chunks()) for name, column in columns}


def orders_of(table: pa.Table) -> dict[str, list[str]]:
    return {
        name: cells.sample_texts(column.chunk(0).dictionary)
        for name, column in zip(table.column_names, table.columns, strict=True)
        if pa.types.is_dictionary(column.type) and column.type.ordered and column.num_chunks
    }


@dataclass(frozen=True, kw_only=True)
class TableSource(Source):
    table: pa.Table
    made_from: Codes | None = None
    """Where it was made from another table, the row there that each of its own stands for."""

    @staticmethod
    def of(name: str, table: pa.Table) -> "TableSource":
        table = flattened(table)
        return TableSource(name=name, sample=sample_of(table), orders=orders_of(table), table=table)

    def batches(self, columns: Sequence[str]) -> Iterator[pa.RecordBatch]:
        rows = max(1000, min(1 << 20, BATCH_CELLS // len(columns)))
        yield from self.table.select(columns).to_batches(rows)

    def original_rows(self, rows: Codes) -> Codes:
        return rows if self.made_from is None else self.made_from[rows]

    def grid(self) -> Iterator[list[str]]:
        if self.has_header:
            yield next(super().grid())
        for batch in self.table.to_batches(sample_rows(self.table.num_columns)):
            columns = map(cells.sample_texts, batch.columns)
            yield from map(list, zip(*columns, strict=True))

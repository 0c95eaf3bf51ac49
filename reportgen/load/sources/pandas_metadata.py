"""What pandas keeps beside an Arrow table's values: its index, and the meaning of its intervals and periods."""

import json
import re
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from reportgen.load import cells

ROW_NAMES = "Unnamed: 0"
"""An index without a name is called as it is in a CSV file, so that the two can be matched."""


class RangeIndex(NamedTuple):
    name: str
    numbers: range

    @property
    def only_counts_rows(self) -> bool:
        return self.name == ROW_NAMES and self.numbers == range(len(self.numbers))


def range_index(schema: pa.Schema, rows: int) -> RangeIndex | None:
    """Such an index is stored as its start and step alone. It is stale if the table has since lost or gained rows."""
    try:
        [index] = schema.pandas_metadata["index_columns"]
        numbers = range(index["start"], index["stop"], index["step"])
        name = ROW_NAMES if index["name"] is None else str(index["name"])
    except (TypeError, KeyError, ValueError):
        return None
    return RangeIndex(name, numbers) if len(numbers) == rows and name not in schema.names else None


def index_names(stored: list[str]) -> list[str]:
    """The names of the stored columns, with an unnamed index called as in a CSV file."""
    names = [re.sub(r"^__index_level_(\d+)__$", r"Unnamed: \1", name) for name in stored]
    return names if len(set(names)) == len(set(stored)) else stored


def with_index(table: pa.Table) -> pa.Table:
    index = range_index(table.schema, table.num_rows)
    table = table.rename_columns(index_names(table.column_names))
    if index is None or index.only_counts_rows:
        return table
    return table.append_column(index.name, pa.array(index.numbers, pa.int64()))


def _extension(field: pa.Field) -> tuple[str, bytes]:
    """Its name and settings. Until pandas has registered its types, Arrow leaves both in the field's metadata."""
    if isinstance(field.type, pa.ExtensionType):
        return field.type.extension_name, field.type.__arrow_ext_serialize__()
    metadata = field.metadata or {}
    name = metadata.get(b"ARROW:extension:name", b"").decode(errors="replace")
    return name, metadata.get(b"ARROW:extension:metadata", b"")


def _periods(ordinals: pa.Array, settings: dict[str, Any]) -> pa.Array:
    import pandas as pd

    encoded = ordinals.dictionary_encode()
    names = [str(pd.Period(ordinal=ordinal, freq=settings["freq"])) for ordinal in encoded.dictionary.to_pylist()]
    return pa.array(names, pa.string()).take(encoded.indices)


def _intervals(bounds: pa.Array, settings: dict[str, Any]) -> pa.Array:
    opening = "[" if settings["closed"] in ("left", "both") else "("
    closing = "]" if settings["closed"] in ("right", "both") else ")"
    left, right = map(cells.as_text, bounds.flatten())
    return pc.binary_join_element_wise(opening, left, ", ", right, closing, "")


_PRINTERS = {"pandas.period": _periods, "pandas.interval": _intervals}


def as_pandas_prints(field: pa.Field, column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Periods such as 2024Q1 and intervals such as (18, 65], as text. Any other column is left as it is."""
    if pa.types.is_dictionary(field.type):
        field = field.with_type(field.type.value_type)
    name, settings = _extension(field)
    if name not in _PRINTERS:
        return column
    texts = [_PRINTERS[name](cells.decoded(chunk), json.loads(settings)) for chunk in column.chunks]
    return pa.chunked_array(texts, pa.string())

"""What a Python program passes in, as a Source: a data frame, arrays, records or a matrix."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

from reportgen.errors import InputError
from reportgen.load.sources.arrays import by_position, table_of_arrays
from reportgen.load.sources.options import OpenOptions
from reportgen.load.sources.pandas_metadata import with_index
from reportgen.load.sources.source import Source, unique_names
from reportgen.load.sources.tables import (
    TableSource,
    arrow_column,
    columns_of_records,
    flattened,
    orders_of,
    sample_of,
    table_of,
)

NAME = "the data"


@dataclass(frozen=True)
class Arrays:
    """As scikit-learn takes them."""

    y_true: Any
    y_pred: Any = None
    y_score: Any = None
    sample_weight: Any = None
    others: dict[str, Any] = field(default_factory=dict)
    """Further columns, by name."""

    def by_name(self) -> dict[str, Any]:
        return {name: values for name, values in vars(self).items() if name != "others"} | self.others


@dataclass(frozen=True, kw_only=True)
class _Pandas(TableSource):
    columns_name: str
    """The caption above a crosstab's columns."""

    def grid(self) -> Iterator[list[str]]:
        if self.columns_name:
            yield ["", self.columns_name]
        yield from super().grid()


def _is_default_index(index: Any) -> bool:
    return type(index).__name__ == "RangeIndex" and not index.name and (index.start, index.step) == (0, 1)


def _index_columns(index: Any) -> list[tuple[Any, Any]]:
    if _is_default_index(index):
        return []
    return [("" if name is None else name, index.get_level_values(level)) for level, name in enumerate(index.names)]


def _from_pandas(frame: Any) -> Source:
    columns = _index_columns(frame.index)
    for place, heading in enumerate(frame.columns):
        name = "_".join(map(str, heading)) if isinstance(heading, tuple) else heading
        columns.append((name, frame.iloc[:, place]))
    names = unique_names(name for name, _ in columns)
    table = flattened(pa.table([arrow_column(values) for _, values in columns], names))
    return _Pandas(
        name=NAME,
        sample=sample_of(table),
        has_default_index=_is_default_index(frame.index),
        orders=orders_of(table),
        table=table,
        columns_name=str(frame.columns.name or ""),
    )


def _plain_columns(data: Any) -> dict[Any, Any] | None:
    """The columns of a dictionary, of a list of records or of a matrix."""
    if isinstance(data, dict):
        return data
    if isinstance(data, list) and data and isinstance(data[0], dict):
        return columns_of_records(data)
    if isinstance(data, list | np.ndarray):
        matrix = by_position(data)
        if np.ndim(matrix) == 2:
            return dict(enumerate(np.transpose(matrix)))
    return None


def _from_columns(columns: dict[Any, Any]) -> Source:
    if len({len(column) for column in columns.values()}) != 1:
        raise InputError("The columns must all be of one length.")
    return TableSource.of(NAME, table_of(columns))


def open_data(data: Any, options: OpenOptions) -> Source:
    library = type(data).__module__.partition(".")[0]
    if isinstance(data, Arrays):
        return TableSource.of(NAME, table_of_arrays(data.by_name(), options.classes))
    if isinstance(data, pa.Table):
        return TableSource.of(NAME, with_index(data))
    if library == "pandas" and data.ndim == 2:
        return _from_pandas(data)
    if library == "polars" and hasattr(data, "to_arrow"):
        return TableSource.of(NAME, data.to_arrow())
    columns = _plain_columns(data)
    if columns is not None:
        return _from_columns(columns)
    from reportgen.load.sources.engines.opening import open_engine

    return open_engine(data, NAME, options.round_scores)

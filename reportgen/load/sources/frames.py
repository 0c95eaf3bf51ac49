"""DataFrames and arrays as a Source."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from reportgen.errors import InputError
from reportgen.load import cells
from reportgen.load.sources.json_tables import arrow_column, table_of
from reportgen.load.sources.source import Source, TableSource, flattened, sample_of, unique_names
from reportgen.settings import Settings

NAME = "the data"


@dataclass(frozen=True)
class Arrays:
    """As scikit-learn takes them."""

    y_true: Any
    y_pred: Any = None
    y_score: Any = None
    sample_weight: Any = None


@dataclass(kw_only=True)
class _Pandas(TableSource):
    columns_name: str

    def grid(self) -> Iterator[list[str]]:
        if self.columns_name:
            yield ["", self.columns_name]
        yield from super().grid()


def _from_pandas(frame: Any) -> Source:
    names = ["_".join(map(str, name)) if isinstance(name, tuple) else name for name in frame.columns]
    columns = [frame.iloc[:, place] for place in range(len(names))]
    if type(frame.index).__name__ != "RangeIndex" or frame.index.name:
        columns[:0] = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
        names[:0] = ["" if name is None else name for name in frame.index.names]
    table = flattened(pa.table([arrow_column(column) for column in columns], unique_names(names)))
    return _Pandas(name=NAME, sample=sample_of(table), table=table, columns_name=str(frame.columns.name or ""))


def _values(given: Any) -> Any:
    """A 1-D sequence or a 2-D array, by position: a Series' index plays no part, as in scikit-learn."""
    if hasattr(given, "toarray"):
        return given.toarray()
    if isinstance(given, list | tuple):
        if not given or not isinstance(given[0], list | tuple | set | frozenset | np.ndarray):
            return given
        rows = [sorted(row, key=str) if isinstance(row, set | frozenset) else list(row) for row in given]
        is_table = len({len(row) for row in rows}) == 1 and not isinstance(given[0], set | frozenset)
        return np.asarray(rows) if is_table and np.asarray(rows).dtype.kind in "biuf" else rows
    if hasattr(given, "iloc") and given.ndim == 1:
        return given
    array = np.asarray(given)
    if array.ndim not in (1, 2):
        raise InputError(f"An array needs one or two dimensions, and one has {array.ndim}.")
    return array


def _class_order(truth: Any, prediction: Any, width: int, settings: Settings) -> list[str]:
    """scikit-learn orders score columns by the sorted labels."""
    if settings.classes:
        return list(settings.classes)
    seen = {label for own in (truth, prediction) if own is not None for label in arrow_column(own).unique().to_pylist()}
    labels = sorted(seen - {None}) if len({type(label) is str for label in seen - {None}}) == 1 else []
    if labels and all(type(label) in (int, float) and label in range(width) for label in labels):
        return [str(place) for place in range(width)]
    return cells.sample_texts(pa.array(labels))


def _from_arrays(arrays: Arrays, settings: Settings) -> Source:
    given = {name: value for name, value in vars(arrays).items() if value is not None}
    values = {name: _values(value) for name, value in given.items()}
    values = {name: own[:, 0] if np.ndim(own[:0]) == 2 and own.shape[1] == 1 else own for name, own in values.items()}
    if len(lengths := {name: len(own) for name, own in values.items()}) and len(set(lengths.values())) > 1:
        raise InputError(
            "The arrays differ in length: " + ", ".join(f"{name} has {size:,}" for name, size in lengths.items()) + "."
        )
    columns, labels = {}, list(settings.classes)
    for name, own in values.items():
        if np.ndim(own[:0]) < 2:
            columns[name] = arrow_column(own)
            continue
        width, truth = own.shape[1], values["y_true"]
        if name != "y_true" and np.ndim(truth[:0]) == 1 and not pa.types.is_list(columns["y_true"].type):
            name = "y_score" if own.dtype.kind == "f" else name
            labels = _class_order(
                truth, values.get("y_pred") if np.ndim(values.get("y_pred", [])[:0]) == 1 else None, width, settings
            )
        headings = [heading for heading in getattr(given.get(name), "columns", []) if isinstance(heading, str)]
        labels = headings or labels or [str(place) for place in range(width)]
        if len(labels) != width:
            raise InputError(
                f"{name} has {width} columns for {len(labels)} classes. Name their classes, in order, with classes=."
            )
        columns |= {f"{name}_{label}": arrow_column(column) for label, column in zip(labels, own.T, strict=True)}
    return TableSource.of(NAME, pa.table(columns))


def open_data(data: Any, settings: Settings) -> Source:
    library = type(data).__module__.partition(".")[0]
    if isinstance(data, Arrays):
        return _from_arrays(data, settings)
    if library == "pandas" and data.ndim == 2:
        return _from_pandas(data)
    if isinstance(data, dict):
        return _from_arrays_by_name(data)
    if isinstance(data, list) and data and isinstance(data[0], dict):
        return _from_arrays_by_name(
            {key: [row.get(key) for row in data] for key in {k: None for row in data for k in row}}
        )
    if isinstance(data, list | np.ndarray) and np.ndim(matrix := _values(data)) == 2:
        return _from_arrays_by_name({str(place): column for place, column in enumerate(np.transpose(matrix))})
    if isinstance(data, pa.Table) or (library == "polars" and hasattr(data, "to_arrow")):
        return TableSource.of(NAME, data if isinstance(data, pa.Table) else data.to_arrow())
    from reportgen.load.sources.engines import Engine

    return Engine.of(data, settings.round_scores)


def _from_arrays_by_name(columns: dict[Any, Any]) -> Source:
    if len({len(column) for column in columns.values()}) != 1:
        raise InputError("The columns must all be of one length.")
    return TableSource.of(NAME, table_of(columns))

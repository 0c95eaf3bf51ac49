"""scikit-learn's arrays as a table. Columns are named after the keywords, and a 2-D array gives one for each class."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from reportgen.errors import InputError
from reportgen.load import cells
from reportgen.load.sources.tables import arrow_column


def _from_python_rows(given: Sequence[Any]) -> Any:
    """Rows of numbers, all of one length, are a 2-D array. Any others stay lists of labels."""
    rows = [sorted(row, key=str) if isinstance(row, set | frozenset) else list(row) for row in given]
    if isinstance(given[0], set | frozenset) or len(set(map(len, rows))) != 1:
        return rows
    array = np.asarray(rows)
    return array if array.dtype.kind in "biuf" else rows


def _is_a_table_for_each_label(given: Any) -> bool:
    return isinstance(given, list | tuple | np.ndarray) and len(given) > 0 and getattr(given[0], "ndim", 0) == 2


def _chances_of_yes(tables: Any) -> Any:
    """scikit-learn's multi-label predict_proba. A label that training never saw has one column, which is for no."""
    if any(table.shape[1] > 2 or len(table) != len(tables[0]) for table in tables):
        raise InputError("A list of 2-D arrays needs one for each label, with the chances of no and yes for each case.")
    return np.column_stack([table[:, 1] if table.shape[1] == 2 else 1 - table[:, 0] for table in tables])


def by_position(given: Any) -> Any:
    """A 1-D sequence or a 2-D array. A Series' index plays no part, as in scikit-learn."""
    if hasattr(given, "toarray"):
        return given.toarray()
    if _is_a_table_for_each_label(given):
        return _chances_of_yes(given)
    if isinstance(given, list | tuple):
        has_rows = given and isinstance(given[0], list | tuple | set | frozenset | np.ndarray)
        return _from_python_rows(given) if has_rows else given
    if hasattr(given, "categories") or (hasattr(given, "iloc") and given.ndim == 1):
        return given
    array = np.asarray(given)
    if array.ndim not in (1, 2):
        raise InputError(f"An array needs one or two dimensions, and one has {array.ndim}.")
    return array


def _is_2d(values: Any) -> bool:
    return np.ndim(values[:0]) == 2


def _squeezed(values: Any) -> Any:
    return values[:, 0] if _is_2d(values) and values.shape[1] == 1 else values


def _refuse_unequal_lengths(arrays: Mapping[str, Any]) -> None:
    if len(set(map(len, arrays.values()))) > 1:
        lengths = ", ".join(f"{name} has {len(values):,}" for name, values in arrays.items())
        raise InputError(f"The arrays differ in length: {lengths}.")


def _numbered(width: int) -> list[str]:
    return [str(place) for place in range(width)]


def _sorted_labels(arrays: Mapping[str, Any]) -> list[Any]:
    """Empty where text and numbers are mixed, and so have no order."""
    labels = set()
    for name in ("y_true", "y_pred"):
        if name in arrays and not _is_2d(arrays[name]):
            labels.update(arrow_column(arrays[name]).unique().to_pylist())
    labels.discard(None)
    return sorted(labels) if len({type(label) is str for label in labels}) == 1 else []


def _class_order(arrays: Mapping[str, Any], width: int) -> list[str]:
    """scikit-learn orders score columns by the sorted labels."""
    labels = _sorted_labels(arrays)
    are_positions = all(type(label) in (int, float) and label in range(width) for label in labels)
    return _numbered(width) if labels and are_positions else cells.sample_texts(pa.array(labels))


def _headings(given: Any) -> list[str]:
    """Empty for 0, 1, 2 and so on, which a frame has when its columns were given no names."""
    headings = cells.sample_texts(arrow_column(list(getattr(given, "columns", []))))
    is_named_so = any(isinstance(heading, str) for heading in getattr(given, "columns", []))
    return headings if is_named_so or headings != _numbered(len(headings)) else []


def _column_for_each_class(name: str, values: Any, labels: list[str]) -> dict[str, pa.Array]:
    if len(labels) != values.shape[1]:
        raise InputError(
            f"{name} has {values.shape[1]} columns for {len(labels)} classes. "
            "Name their classes, in order, with classes=."
        )
    return {f"{name}_{label}": arrow_column(column) for label, column in zip(labels, values.T, strict=True)}


def _as_lists(marks: Any, labels: list[str]) -> pa.Array:
    """A baseline's answers are one column."""
    if not np.isin(marks, (0, 1)).all():
        raise InputError(
            "baseline_prediction has columns of numbers other than 0 and 1. Pass scores as baseline_score."
        )
    starts = np.concatenate([[0], np.cumsum(np.count_nonzero(marks, axis=1))])
    return pa.ListArray.from_arrays(pa.array(starts, pa.int32()), pa.array(labels).take(np.nonzero(marks)[1]))


def _has_one_label_a_case(columns: Mapping[str, pa.Array]) -> bool:
    return "y_true" in columns and not pa.types.is_list(columns["y_true"].type)


def _positional(given: Mapping[str, Any]) -> dict[str, Any]:
    arrays = {name: _squeezed(by_position(value)) for name, value in given.items() if value is not None}
    _refuse_unequal_lengths(arrays)
    return arrays


def table_of_arrays(given: Mapping[str, Any], classes: Sequence[str]) -> pa.Table:
    """`given` is by keyword, y_true first. An array without headings takes the labels of the one before it."""
    arrays = _positional(given)
    columns: dict[str, pa.Array] = {}
    labels = list(classes)
    for name, values in arrays.items():
        if not _is_2d(values):
            columns[name] = arrow_column(values)
            continue
        width = values.shape[1]
        headings = _headings(given[name])
        if _has_one_label_a_case(columns):
            name = "y_score" if name == "y_pred" and values.dtype.kind == "f" else name
            labels = list(classes) or _class_order(arrays, width)
        labels = headings or labels or _numbered(width)
        each = _column_for_each_class(name, values, labels)
        columns |= {name: _as_lists(values, labels)} if name == "baseline_prediction" else each
    return pa.table(columns)

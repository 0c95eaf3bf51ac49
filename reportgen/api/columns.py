"""Settings that name a column may hold its values instead, as in `slice=X["region"]`. This gives those a name."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from reportgen.errors import InputError
from reportgen.load.sources.arrays import by_position
from reportgen.load.sources.frames import Arrays
from reportgen.load.sources.source import unique_names
from reportgen.settings import DECLARED

BY_CLASS = ("baseline_prediction", "baseline_score")
"""In these, the columns of a 2-D array are classes."""


def _is_array(value: Any) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str | bytes)


def _holds_values(given: Any, data: Any) -> bool:
    """A plain list is of names, unless there are no columns to name, or it has an entry for each row."""
    if not _is_array(given):
        return False
    is_a_series = type(given).__name__ == "Series"
    if is_a_series or isinstance(given, Mapping) or hasattr(given, "columns"):
        return True
    if not len(given) or _is_array(given[0]):
        return bool(len(given))
    if isinstance(data, Arrays):
        return list(given[:2]) != ["none"]
    return hasattr(data, "iloc") and len(given) == len(data) and not set(given) <= set(data.columns)


def _one_by_one(keyword: str, given: Any, rows: int) -> Iterator[tuple[object, Any]]:
    """Each column, with its own name if it has one."""
    if isinstance(given, Mapping):
        yield from given.items()
    elif hasattr(given, "columns"):
        yield from ((name, given[name]) for name in given.columns)
    elif isinstance(given, list | tuple) and len(given) != rows and _is_array(given[0]):
        yield from (pair for part in given for pair in _one_by_one(keyword, part, rows))
    elif getattr(array := by_position(given), "ndim", 1) == 2:
        yield from ((keyword, column) for column in array.T)
    else:
        yield getattr(given, "name", None) or keyword, given


def _refuse_reordered(keyword: str, values: Any, first: Any) -> None:
    """Position and index would then pair the rows differently, and nothing says which is meant."""
    if not (hasattr(values, "iloc") and hasattr(first, "iloc")) or values.index.equals(first.index):
        return
    if len(values) == len(first) and values.index.isin(first.index).all():
        raise InputError(
            f"{keyword}= has the same index in another order. Reorder it with .loc or, if its rows are in the "
            "right order as they stand, pass .to_numpy()."
        )


def _named(keyword: str, given: Any, first: Any, taken: list[str]) -> dict[str, Any]:
    pairs = [(keyword, given)] if keyword in BY_CLASS else list(_one_by_one(keyword, given, len(first)))
    if len(pairs) > 1 and not DECLARED[keyword].is_list:
        raise InputError(f"{keyword}= takes one column, and is given {len(pairs)}.")
    for _, values in pairs:
        _refuse_reordered(keyword, values, first)
    names = (f"{name} ({keyword})" if str(name) in taken else name for name, _ in pairs)
    return dict(zip(unique_names(names), (values for _, values in pairs), strict=True))


def _beside_arrays(arrays: Arrays, keyword: str, given: Any) -> tuple[Arrays, list[str]]:
    columns = _named(keyword, given, arrays.y_true, [*vars(arrays), *arrays.others])
    is_by_class = keyword == "baseline_score" and getattr(by_position(given), "shape", (0, 1))[1:] not in ((), (1,))
    return replace(arrays, others=arrays.others | columns), ["baseline_score_*"] if is_by_class else list(columns)


def _beside_frame(frame: Any, keyword: str, given: Any) -> tuple[Any, list[str]]:
    if hasattr(given, "iloc") and given.ndim == 1 and given.name in frame and given.equals(frame[given.name]):
        return frame, [str(given.name)]
    columns = _named(keyword, given, frame, list(map(str, frame.columns)))
    frame = frame.copy(deep=False)
    for name, values in columns.items():
        column = by_position(values)
        if len(column) != len(frame) or getattr(column, "ndim", 1) != 1:
            raise InputError(f"{keyword}= needs one value for each of the {len(frame):,} rows.")
        frame[name] = getattr(column, "array", column)
    return frame, list(columns)


def with_columns(data: Any, settings: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """The data with those columns, and the settings with their names."""
    for keyword, given in settings.items():
        if keyword not in DECLARED or not DECLARED[keyword].takes_values or not _holds_values(given, data):
            continue
        if isinstance(data, Arrays):
            data, names = _beside_arrays(data, keyword, given)
        elif hasattr(data, "iloc"):
            data, names = _beside_frame(data, keyword, given)
        else:
            raise InputError(f"{keyword}= takes values only beside y_true or a pandas frame. Here, name the column.")
        settings = settings | {keyword: names if DECLARED[keyword].is_list else names[0]}
    return data, settings

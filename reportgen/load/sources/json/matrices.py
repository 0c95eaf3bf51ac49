"""A confusion matrix in a JSON object, as the columns that a labelled matrix has in any other format."""

import re
from typing import Any

_MATRIX_KEY = re.compile(r"(?i).*(matrix|confusion).*|cm|conf_?mat|counts|data|values")
_LABELS_KEY = re.compile(r"(?i).*(labels?|class(es)?|names|categories)")


def _is_square(value: Any) -> bool:
    if not isinstance(value, list) or len(value) < 2:
        return False
    are_rows = all(isinstance(row, list) and len(row) == len(value) for row in value)
    return are_rows and all(isinstance(cell, int | float) for row in value for cell in row)


def _holds_counts(square: list[list[float]]) -> bool:
    return all(cell % 1 == 0 for row in square for cell in row)


def _of_counts(squares: dict[str, list[list[float]]]) -> list[list[float]]:
    """A file often holds the same matrix as rates too."""
    keys = [key for key, square in squares.items() if _holds_counts(square)] or list(squares)[:1]
    if len(keys) > 1:
        raise ValueError(f"it holds several matrices ({', '.join(keys)}). Keep one")
    return squares[keys[0]]


def _labels(document: dict[str, Any], size: int) -> list[Any] | None:
    """Names are preferred to numbers, where there are both."""
    lists = [value for key, value in document.items() if _LABELS_KEY.fullmatch(key) and isinstance(value, list)]
    fitting = [labels for labels in lists if len(labels) == len(set(map(str, labels))) == size]
    if lists and not fitting:
        raise ValueError(f"its matrix has {size} rows, and it does not list {size} different labels")
    return max(fitting, key=lambda labels: isinstance(labels[0], str), default=None)


def matrix_columns(document: dict[str, Any]) -> dict[str, Any] | None:
    """None if the object holds no matrix."""
    named = {key: value for key, value in document.items() if _MATRIX_KEY.fullmatch(key)}
    squares = {key: value for key, value in named.items() if _is_square(value)}
    if not squares:
        nested = [value for value in named.values() if isinstance(value, dict)]
        return matrix_columns(nested[0]) if len(nested) == 1 else None
    square = _of_counts(squares)
    columns = list(zip(*square, strict=True))
    labels = _labels(document, len(square))
    if labels is None:
        return {str(place): column for place, column in enumerate(columns)}
    names = list(map(str, labels))
    return {"": names} | dict(zip(names, columns, strict=True))

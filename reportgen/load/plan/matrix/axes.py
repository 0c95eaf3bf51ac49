"""What a matrix's captions say about which axis is the truth."""

from collections.abc import Iterable
from typing import NamedTuple

from reportgen.load.plan.vocabulary import affixed, role_of, words
from reportgen.load.texts import clean

AXES = ("truth", "prediction")
Grid = list[list[str]]


class Axis(NamedTuple):
    labels: list[str]
    named: list[str]
    """Which of AXES the labels themselves call it."""


def other_axis(axis: str) -> str:
    return AXES[1 - AXES.index(axis)]


def axes_named(texts: Iterable[str]) -> list[str]:
    roles = [role_of(word) for text in texts if role_of(text) != "score" for word in words(text) if word != "y"]
    return list(dict.fromkeys(role for role in roles if role in AXES))


def axis_of(headings: list[str]) -> Axis:
    """Takes the 'Actual' off 'Actual 0' and 'Actual 1'."""
    labels = []
    captions = []
    for heading in headings:
        readings = [reading for reading in affixed(heading) if axes_named([reading.prefix + reading.suffix])]
        if not readings:
            return Axis(list(map(clean, headings)), [])
        labels.append(clean(readings[0].stem.strip(" :")))
        captions.append(readings[0].prefix + readings[0].suffix)
    return Axis(labels, axes_named(captions))


def _named_in_corner(corner: list[str]) -> list[str]:
    named = axes_named(corner)
    roles = [role_of(word) for text in corner for word in words(text) if role_of(word)]
    if len(named) == 1 and roles[0] == "label":
        return []  # label_prediction may name one axis or both.
    return named


def _named_beside(rows: Grid, left: int) -> list[str]:
    """Left of the row labels, or in their column on a row without counts."""
    captions = []
    for row in rows:
        has_counts = any(row[left + 1 :])
        captions += row[:left] if has_counts else row[: left + 1]
    return axes_named(captions)


def _named_above(rows: Grid, left: int) -> list[str]:
    return axes_named(cell for row in rows for cell in row[left + 1 :] if len(words(cell)) <= 3)


def row_axis(grid: Grid, top: int, left: int, corner: list[str], rows: Axis, columns: Axis) -> str | None:
    """What the rows are. None if nothing says, or if rows and columns are called the same."""
    for_rows = rows.named or _named_beside(grid[top + 1 :], left) or _named_in_corner(corner)
    for_columns = columns.named or _named_above(grid[:top], left)
    if for_rows:
        return None if for_columns == for_rows[:1] else for_rows[0]
    return other_axis(for_columns[0]) if len(for_columns) == 1 else None

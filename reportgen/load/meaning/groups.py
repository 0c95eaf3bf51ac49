"""Slices and folds: a column's values as named groups, and measurements as ranges."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from reportgen.core.data.cases import Coded
from reportgen.core.data.tally import Floats, Mass, narrow, recode
from reportgen.load import limits
from reportgen.load.durations import duration_seconds
from reportgen.load.meaning.labels.classes import in_order
from reportgen.load.scan.rows import Rows
from reportgen.load.texts import are_measurements, are_numbers_or_missing, as_number, clean, is_number

BLANK_GROUP = "(blank)"
_BOUND = r"([-+]?(?:\d+(?:\.\d*)?(?:e[-+]?\d+)?|inf))"
_INTERVAL = re.compile(rf"(?i)[(\[] ?{_BOUND}, ?{_BOUND}[)\]]")


def _short(number: float) -> str:
    return f"{number:.15g}"


def _quantiles(values: Floats, counts: Floats | None, shares: Floats) -> Floats:
    """numpy takes weights only from version 2."""
    if counts is None:
        return np.quantile(values, shares, method="inverted_cdf")
    order = np.argsort(values)
    so_far = np.cumsum(counts[order])
    return values[order[np.searchsorted(so_far / so_far[-1], shares)]]


def _round_edges(values: Floats, counts: Floats | None, bins: int) -> list[float]:
    """Quantiles, rounded to a quarter of the narrowest range or finer."""
    cuts = np.unique(_quantiles(values, counts, np.arange(1, bins) / bins))
    least = float(values.min())
    if len(cuts) and cuts[0] == least < values.max():
        cuts = np.unique([*cuts[1:], values[values > least].min()])  # A value that many share, such as 0, is a group.
    narrowest = float(np.diff(cuts, prepend=least).min(initial=np.inf))
    digits = int(np.ceil(-np.log10(narrowest / 4))) if 0 < narrowest < np.inf else 15
    if np.all(values == np.round(values)):
        digits = min(digits, 0)
    edges = {round(cut, digits) for cut in cuts.tolist()}
    return sorted(edge for edge in edges if edge > least)


def _range_names(edges: list[float], least: float) -> list[str]:
    if not edges:
        return [f"{_short(least)} or more"]
    inner = [f"{_short(low)} to under {_short(high)}" for low, high in pairwise(edges)]
    return [f"under {_short(edges[0])}", *inner, f"{_short(edges[-1])} or more"]


def _binned(values: Floats, mass: Mass, bins: int) -> Coded:
    """Ranges that hold about as many cases each, with round edges."""
    is_filled = np.isfinite(values)
    if not is_filled.any():
        return Coded(np.zeros(len(values), np.int8), [BLANK_GROUP])
    filled = values[is_filled]
    edges = _round_edges(filled, None if mass.count is None else mass.count[is_filled], bins)
    names = _range_names(edges, float(filled.min()))
    sides = [(f"under {_short(edge)}", f"{_short(edge)} or more") for edge in edges]
    codes = np.where(is_filled, np.searchsorted(edges, values, "right"), len(names))
    return Coded(narrow(codes, len(names) + 1), [*names, BLANK_GROUP], sides)


def _bounds(text: str) -> tuple[float, ...] | None:
    """Where a range such as (18, 65], or a duration, lies on its scale."""
    interval = _INTERVAL.fullmatch(text)
    if interval:
        return float(interval[1]), float(interval[2])
    seconds = duration_seconds(text)
    return None if seconds is None else (seconds,)


def _in_reading_order(texts: set[str], order: Sequence[str]) -> list[str]:
    declared = list(dict.fromkeys(map(clean, order)))
    if texts.issubset(declared):
        return [text for text in declared if text in texts]
    bounds = {text: _bounds(text) for text in in_order(texts)}
    return sorted(bounds, key=lambda text: bounds[text] or (np.inf,))


def _by_value(column: Coded, name: str, order: Sequence[str] = ()) -> Coded:
    texts = list(map(clean, column.values))
    if are_numbers_or_missing(texts):
        texts = [text if is_number(text) else "" for text in texts]
    names = [*_in_reading_order(set(texts) - {"", BLANK_GROUP}, order), BLANK_GROUP]
    limits.refuse_many_groups(name, len(names) - 1)
    places = {text: place for place, text in enumerate(names)}
    lookup = narrow([places[text or BLANK_GROUP] for text in texts], len(names))
    return Coded(recode(column.codes, lookup), names)


def slice_groups(rows: Rows, name: str, bins: int, order: Sequence[str] = ()) -> Coded:
    """`order` is that of the column's categories, where its source keeps one."""
    if name not in rows.texts:
        return _binned(rows.numbers[name], rows.mass, bins)
    column = rows.texts[name]
    texts = list(map(clean, column.values))
    if bins and are_measurements(texts):
        numbers = np.array([as_number(text) if is_number(text) else np.nan for text in texts])
        return _binned(numbers[column.codes], rows.mass, bins)
    return _by_value(column, name, order)


def fold_groups(rows: Rows, name: str) -> Coded:
    return _by_value(rows.texts[name], name)

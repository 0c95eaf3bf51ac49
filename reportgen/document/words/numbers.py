"""Numbers as readers see them. Nothing is rounded to an end of its scale that it has not reached."""

import datetime
import math
from collections.abc import Sequence
from decimal import Decimal
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reportgen.core.metrics.definition import Unit

MOST_DECIMALS = 12
SUFFIXES = ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k"))


def _unit(metric_id: str) -> "Unit":
    from reportgen.core.metrics.catalogue import metric_named  # It brings numpy, which a batch's index does without.

    return metric_named(metric_id).unit


def _looks_like(value: float, landmark: float, decimals: int) -> bool:
    return round(value, decimals) == round(landmark, decimals) and abs(value - landmark) > 1e-10


def _rounded(value: float, decimals: int, landmarks: tuple[float, ...]) -> str:
    """With as many more decimals as it takes not to look like any of the landmarks."""
    value = round(value, MOST_DECIMALS) + 0.0  # Adding 0.0 drops the sign of -0.0.
    while decimals < MOST_DECIMALS and any(_looks_like(value, landmark, decimals) for landmark in landmarks):
        decimals += 1
    # Halves go up, as people expect: 6.25 is 6.3.
    return f"{value * (1 + 1e-15):,.{decimals}f}".replace("-", "−")


def percent(share: float, decimals: int = 1, apart_from: float = 0.0) -> str:
    return _rounded(100 * share, decimals, (0, 100, 100 * apart_from)) + "%"


def rough_percent(share: float, apart_from: float = 0.0) -> str:
    """Whole, where that loses little."""
    return percent(share, 0 if 0.095 <= share < 0.995 or share in (0, 1) else 1, apart_from)


def out_of(share: float, whole: float, decimals: int = 0) -> str:
    """So many of 100, or of any other whole."""
    return _rounded(share * whole, decimals, (0, whole))


def score(value: float, decimals: int = 3, apart_from: float = 0.0) -> str:
    return _rounded(value, decimals, (0, 1, -1, apart_from))


def figure(value: float, metric_id: str, apart_from: float = 0.0) -> str:
    """In the metric's own unit."""
    unit = _unit(metric_id)
    if unit.is_percentage:
        return percent(value, unit.decimals, apart_from)
    return score(value, unit.decimals, apart_from)


def _multiplier(metric_id: str) -> int:
    return 100 if _unit(metric_id).is_percentage else 1


def ends(low: float, high: float, metric_id: str) -> tuple[str, str]:
    """Rounded outwards where the two ends of a range would look the same."""
    if figure(low, metric_id) == figure(high, metric_id):
        steps = _multiplier(metric_id) * 10 ** _unit(metric_id).decimals
        low = math.floor(low * steps) / steps
        high = math.ceil(high * steps) / steps
    return figure(low, metric_id), figure(high, metric_id)


def difference(value: float, metric_id: str, apart_from: float = 0.0) -> str:
    """In points for a percentage, without the word."""
    multiplier = _multiplier(metric_id)
    return _rounded(multiplier * value, _unit(metric_id).decimals, (0, multiplier * apart_from))


def signed(value: float, metric_id: str, apart_from: float = 0.0) -> str:
    sign = "+" if round(value, MOST_DECIMALS) > 0 else ""
    return sign + difference(value, metric_id, apart_from)


def exact(value: float) -> str:
    """A number that the user gave or may type back."""
    return f"{value + 0.0:.12g}".replace("-", "−")


def confidence(value: float) -> str:
    """Exact, and with at least two decimals."""
    return f"{value:.2f}" if round(value, 2) == value else exact(value)


def exact_percent(share: float) -> str:
    return exact(100 * share) + "%"


def count(value: float) -> str:
    """Weighted counts need not be whole."""
    if float(value).is_integer() or abs(value) >= 100:
        return f"{value:,.0f}"
    if abs(value) >= 1:
        return f"{value:.1f}"
    return f"{Decimal(f'{value:.2g}'):f}"


def amount(value: float) -> str:
    return count(value) if value >= 100 else f"{value:.3g}"


def brief(value: float) -> str:
    """At most five characters, for a crowded place."""
    for size, suffix in SUFFIXES:
        if value >= max(size * 0.9995, 10_000):
            digits = 2 if value < 99.5 * size else 3
            return f"{value / size:.{digits}g}{suffix}"
    return count(value)


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else _rounded(p, 3, (0.05,))


def month_name(date: datetime.date, months: Sequence[str]) -> str:
    """From the report's own words, whatever the locale."""
    return months[date.month - 1]


FILTERS = {
    "amount": amount,
    "brief": brief,
    "confidence": confidence,
    "difference": difference,
    "exact": exact,
    "exact_percent": exact_percent,
    "figure": figure,
    "month_name": month_name,
    "number": count,
    "p_value": p_value,
    "percent": percent,
    "rough_percent": rough_percent,
    "signed": signed,
}

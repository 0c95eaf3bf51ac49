"""Numbers as readers see them. Nothing is rounded to an end of its scale that it has not reached."""

import datetime
import math
from decimal import Decimal
from typing import Any

DECIMALS = {
    "mcc": 2,
    "kappa": 2,
    "positive_likelihood_ratio": 2,
    "negative_likelihood_ratio": 2,
    "roc_auc": 3,
    "log_loss": 3,
    "brier": 3,
}
"""Every other metric is shown as a percentage."""
MONTHS = "January February March April May June July August September October November December"


def _rounded(value: float, digits: int, avoid: tuple[float, ...]) -> str:
    """With as many more digits as it takes not to look like any of `avoid`."""
    value = round(value, 12) + 0.0
    while digits < 12 and any(
        round(value, digits) == round(mark, digits) and abs(value - mark) > 1e-10 for mark in avoid
    ):
        digits += 1
    # Halves go up, as people expect: 6.25 is 6.3.
    return f"{value * (1 + 1e-15):,.{digits}f}".replace("-", "−")


def percent(share: float, digits: int = 1, apart_from: float = 0.0) -> str:
    return _rounded(100 * share, digits, (0, 100, 100 * apart_from)) + "%"


def figure(value: float, metric: str, apart_from: float = 0.0) -> str:
    return (
        _rounded(value, DECIMALS[metric], (0, 1, -1, apart_from))
        if metric in DECIMALS
        else percent(value, 1, apart_from)
    )


def ends(interval: Any, metric: str) -> tuple[float, float]:
    """Rounded outwards where the two ends would look the same."""
    low, high, scale = interval.low, interval.high, 10 ** DECIMALS.get(metric, 3)
    if figure(low, metric) != figure(high, metric):
        return low, high
    return math.floor(low * scale) / scale, math.ceil(high * scale) / scale


def difference(value: float, metric: str, apart_from: float = 0.0) -> str:
    """In points for a percentage, without the word."""
    scale = 1 if metric in DECIMALS else 100
    return _rounded(scale * value, DECIMALS.get(metric, 1), (0, scale * apart_from))


def signed(value: float, metric: str, apart_from: float = 0.0) -> str:
    return ("+" if round(value, 12) > 0 else "") + difference(value, metric, apart_from)


def exact(value: float) -> str:
    """A number that the user gave or may type back."""
    return f"{value + 0.0:.12g}".replace("-", "−")


def count(value: float) -> str:
    if float(value).is_integer() or abs(value) >= 100:
        return f"{value:,.0f}"
    return f"{value:.1f}" if abs(value) >= 1 else f"{Decimal(f'{value:.2g}'):f}"


def amount(value: float) -> str:
    return count(value) if value >= 100 else f"{value:.3g}"


def brief(value: float) -> str:
    """At most five characters, for a crowded place."""
    for size, suffix in ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")):
        if value >= max(size * 0.9995, 10_000):
            return f"{value / size:.{2 if value < 99.5 * size else 3}g}{suffix}"
    return count(value)


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else _rounded(p, 3, (0.05,))


def day(date: datetime.date) -> str:
    """In English whatever the locale, like the rest of the report."""
    return f"{date.day} {MONTHS.split()[date.month - 1]} {date.year}"


FILTERS = {
    own.__name__: own for own in (percent, figure, ends, difference, signed, exact, amount, brief, p_value, day)
} | {"number": count}

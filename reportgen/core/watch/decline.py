"""Whether the latest complete periods are clearly worse than those before them.

It works on each period's figure and interval alone, so periods from the history count like any other.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct
from scipy import special

from reportgen.core.metrics.catalogue import metric_named
from reportgen.core.result import Change, Estimate, Period
from reportgen.core.uncertainty.changes import SIGNIFICANT, unpaired

WINDOWS = (1, 2, 3, 6, 12)
"""The numbers of latest periods that are tried. A sudden fall shows in the first, and a slow one in the last."""
MATERIAL = 1.1
"""The distance from a perfect figure must grow by this factor."""
ENOUGH_FOR_A_SPREAD = 5


class Fall(Struct, frozen=True):
    metric: str
    latest: Sequence[Period]
    earlier: Sequence[Period]
    change: Change


def _pooled(periods: Sequence[Period], metric: str) -> Estimate:
    """The mean by size. Each end is as far off as the periods' own, squared and added."""
    weights = np.array([period.judged for period in periods], float)
    weights /= weights.sum()
    estimates = [period.metrics[metric] for period in periods]
    values, lows, highs = np.array([(one.value, one.low, one.high) for one in estimates], float).T
    value = float(weights @ values)
    return Estimate(
        value, value - math.hypot(*weights * (values - lows)), value + math.hypot(*weights * (highs - values))
    )


def _is_material(metric_id: str, change: Change) -> bool:
    metric = metric_named(metric_id)
    perfect = metric.most if metric.higher_is_better else metric.least
    assert change.new is not None and change.old is not None
    if math.isinf(perfect):
        return change.old >= MATERIAL * change.new
    return abs(change.new - perfect) >= MATERIAL * abs(change.old - perfect)


def _is_beyond_the_usual(fall: Fall, level: float) -> bool:
    """Real periods differ by more than their sampling error. Steps between neighbours show that, and not a trend."""
    count = len(fall.earlier)
    if count < ENOUGH_FOR_A_SPREAD:
        return True
    steps = np.diff(np.array([period.metrics[fall.metric].value for period in fall.earlier], float))
    error = math.sqrt(np.mean(steps**2) / 2 * (1 / len(fall.latest) + 1 / count))
    # Neighbouring steps share a period, which leaves about two thirds of the degrees of freedom.
    return bool(abs(fall.change.value or 0) > special.stdtrit(2 * (count - 1) / 3, 1 - level) * error)


def _candidates(complete: list[Period], metric: str, fewest_cases: int) -> Iterator[Fall]:
    usable = [period for period in complete if metric in period.metrics and period.metrics[metric].low is not None]
    if not usable or usable[-1] is not complete[-1]:
        return
    for window in WINDOWS:
        latest, earlier = usable[-window:], usable[:-window]
        if (
            window <= len(earlier)
            and min(sum(one.judged for one in side) for side in (latest, earlier)) >= fewest_cases
        ):
            yield Fall(metric, latest, earlier, unpaired(metric, _pooled(latest, metric), _pooled(earlier, metric)))


def clearest_fall(periods: Sequence[Period], metrics: Sequence[str], fewest_cases: int) -> Fall | None:
    """All windows and metrics share a one-sided level of 0.025. The first of `metrics` that fell is told."""
    complete = [period for period in periods if period.is_complete]
    tried = [fall for metric in metrics for fall in _candidates(complete, metric, fewest_cases)]
    windows = len({len(fall.latest) for fall in tried})
    clear = [
        fall
        for fall in tried
        if fall.change.outcome == "worse" and (fall.change.p or 0) < SIGNIFICANT / len(tried)
        if _is_material(fall.metric, fall.change) and _is_beyond_the_usual(fall, SIGNIFICANT / 2 / windows)
    ]
    return min(clear, key=lambda fall: (metrics.index(fall.metric), _sureness(fall.change)), default=None)


def _sureness(change: Change) -> float:
    """Least for the surest. A p-value would be 0 for all of the clear ones."""
    assert change.value and change.low is not None and change.high is not None
    return (change.high - change.low) / abs(change.value)

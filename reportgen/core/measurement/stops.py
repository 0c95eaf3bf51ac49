"""The thresholds that a reader can move between, and the counts at each."""

import math

import numpy as np

from reportgen.core.data.arithmetic import amount
from reportgen.core.data.ranking import Ranking
from reportgen.core.measurement.thresholds import at_given_cut
from reportgen.core.result import Stops, Threshold

MOST_EVEN_STEPS = 100
PARTS_OF_THE_POSITIVES = 20


def _rounded_down(value: float, digits: int) -> float:
    """To so many significant digits."""
    places = digits - 1 - math.floor(math.log10(max(abs(value), 1e-200)))
    return float(f"{math.floor(value * 10.0**places)}e{-places}")


def _even_cuts(least: float, most: float) -> list[float]:
    """At steps of 1, 2 or 5 times a power of ten."""
    span = most - least
    if not 1e-200 < span < 1e200:
        return []
    exponent = math.floor(math.log10(span / MOST_EVEN_STEPS))
    unit = 10.0**exponent
    step = next(size for size in (1, 2, 5, 10) if size * unit * MOST_EVEN_STEPS >= span * (1 - 1e-9))
    multiples = range(math.floor(least / unit / step), math.ceil(most / unit / step) + 1)
    return [float(f"{multiple * step}e{exponent}") for multiple in multiples]


def stops(ranking: Ranking, listed: list[Threshold]) -> Stops:
    """Even steps miss scores that crowd together, so the positives' quantiles are stops too, as are the listed cuts."""
    quantiles = ranking.positives.quantiles(np.linspace(0, 1, PARTS_OF_THE_POSITIVES + 1))
    cuts = {*_even_cuts(*ranking.extremes), *(_rounded_down(score, 2) for score in quantiles.tolist())}
    rising = sorted(cuts.union(row.threshold for row in listed if row.threshold is not None))
    totals = [at_given_cut(ranking, cut) for cut in rising]
    found = [amount(total.tp[0]) for total in totals]
    false_alarms = [amount(total.fp[0]) for total in totals]
    now = next(row for row in listed if row.purpose in ("current", "as_many"))
    distances = np.abs(np.subtract(found, now.found)) + np.abs(np.subtract(false_alarms, now.false_alarms))
    start = int(distances.argmin()) if now.threshold is None else rising.index(now.threshold)
    return Stops(rising, found, [amount(total.fn[0]) for total in totals], false_alarms, start)

"""When a change is clear, and the change between two figures of which only the intervals are known."""

import math
from collections.abc import Collection

from msgspec.structs import replace
from scipy import special

from reportgen.core.metrics.catalogue import metric_named
from reportgen.core.metrics.definition import Metric
from reportgen.core.result import Change, Estimate, Metrics, Outcome
from reportgen.core.uncertainty.intervals import TAIL, Z

Changes = dict[str, Change]
SIGNIFICANT = 2 * TAIL
SIGNIFICANT_AMONG_MANY = 0.02
"""Chance then makes a release look worse overall in 2.5% of reports, and in some class or group in 1% more."""


def tested(metric: Metric, new: float, old: float, low: float, high: float, p: float, method: str) -> Change:
    """A change is clear when p is under 0.05 and its interval leaves out 0."""
    value = float(new - old)
    p = float(min(p, 1.0))
    low, high = float(min(low, value)), float(max(high, value))
    outcome: Outcome = "unclear"
    if p < SIGNIFICANT and (low > 0 or high < 0):
        outcome = "better" if (value > 0) == metric.higher_is_better else "worse"
    return Change(value, low, high, p, float(new), float(old), outcome, method)


def untested(new: float | None, old: float | None, why: str | None) -> Change:
    new, old = _defined(new), _defined(old)
    if new is None or old is None:
        return Change(None, None, None, None, new, old, "unclear", "none", "undefined_change")
    return Change(new - old, None, None, None, new, old, "unclear", "none", why)


def _defined(value: float | None) -> float | None:
    return None if value is None or math.isnan(value) else float(value)


def fell(changes: Changes, metric_id: str) -> bool:
    return metric_id in changes and changes[metric_id].outcome == "worse"


def corrected(change: Change, level: float) -> Change:
    """One of many changes stays clear only if its p-value is under their Bonferroni level."""
    return change if change.p is not None and change.p < level else replace(change, outcome="unclear")


def _with_interval(estimate: Estimate) -> tuple[float, float, float] | None:
    if estimate.value is None or estimate.low is None or estimate.high is None:
        return None
    return estimate.value, estimate.low, estimate.high


def unpaired(metric_id: str, new: Estimate, old: Estimate) -> Change:
    """Newcombe's square-and-add method (Statistics in Medicine 17, 1998), for figures from separate cases.

    The change reaches down by √((new - its low)² + (old's high - old)²), and up likewise. The p-value takes the
    reach towards 0 for 1.96 standard errors. Whatever is independent, the two intervals have already allowed for it.
    """
    new_figures, old_figures = _with_interval(new), _with_interval(old)
    if not new_figures or not old_figures:
        return untested(new.value, old.value, new.why or old.why)
    new_value, new_low, new_high = new_figures
    old_value, old_low, old_high = old_figures
    value = new_value - old_value
    down = math.hypot(new_value - new_low, old_high - old_value)
    up = math.hypot(new_high - new_value, old_value - old_low)
    towards_zero = down if value > 0 else up
    p = 2 * special.ndtr(-Z * abs(value) / towards_zero) if towards_zero else 1.0
    return tested(metric_named(metric_id), new_value, old_value, value - down, value + up, p, "newcombe")


def unpaired_changes(new: Metrics, old: Metrics, wanted: Collection[str]) -> Changes:
    return {metric: unpaired(metric, new[metric], old[metric]) for metric in new if metric in old and metric in wanted}

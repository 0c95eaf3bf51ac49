"""Better, worse, mixed or unclear: which metric decides, and what can stand against it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from reportgen.core.metrics.catalogue import EVERY_METRIC, Metric
from reportgen.core.result import Change, Doubt, Measured, Outcome
from reportgen.errors import InputError

Changes = Mapping[str, Change]
STAND_INS = ("accuracy", "micro_f1", "roc_auc", "log_loss")
"""In order, the metrics that take over from one that cannot be tested."""


@dataclass(frozen=True)
class Deciding:
    metric: str
    replaced: str | None = None
    undercut: tuple[Outcome, ...] = ()
    """The outcomes that would go against a release whose answers come from a cut that nobody chose."""


def deciding_metric(changes: Changes, preferred: list[str], was_chosen: bool) -> Deciding:
    """The first of `preferred`, else of the stand-ins, whose change can be tested."""
    wanted, shared = preferred[0], [metric for metric in (*preferred, *STAND_INS) if metric in changes]
    if not shared or (was_chosen and wanted not in changes):
        advice = (
            f"Set --primary to a metric both have: {', '.join(changes)}."
            if changes
            else "Give both predictions (--threshold makes them from scores), or both scores. If the baseline is a "
            "stored result that treated blank predictions otherwise, match it with --blank or give its predictions."
        )
        raise InputError(f"The baseline has no {wanted} to compare. {advice}")
    metric = next((metric for metric in shared if changes[metric].p is not None), shared[0])
    return Deciding(metric, None if metric == wanted else wanted)


def gain(metric: str, value: float | None) -> float:
    """A change, signed so that more is better."""
    return (value or 0.0) * (1 if EVERY_METRIC[metric].higher_is_better else -1)


def _opposition(deciding: Deciding, changes: Changes, of_classes: Changes) -> Doubt | None:
    outcome = changes[deciding.metric].outcome
    if "roc_auc" in changes and {outcome, changes["roc_auc"].outcome} == {"better", "worse"}:
        return Doubt("opposed", "roc_auc")
    if outcome != "better":
        return None
    # A stand-in may find a release worse by itself, but may not overrule the fall of the metric that it stands for.
    if (replaced := deciding.replaced) and replaced in changes and gain(replaced, changes[replaced].value) < 0:
        return Doubt("opposed", replaced)
    fallen = [label for label, change in of_classes.items() if change.outcome == "worse"]
    return Doubt("class_opposed", label=fallen[0]) if fallen else None


def _most_moved_by_one_case(metric: Metric, figures: Measured) -> float:
    """About 1/n for a figure that pools all cases, and 1/(the smallest class) for one that does not."""
    sizes = [figures.counts[name].cases for name in figures.true_classes]
    if not sizes or not (metric.of_class or "true_classes" in metric.depends_on):
        return 1 / figures.cases
    in_the_mean = 1 if metric.of_class or len(sizes) == 2 else len(sizes)
    return 1 / (min(sizes) * in_the_mean)


def _flattery(deciding: str, change: Change, figures: Measured, gaps: list[Doubt]) -> Doubt | None:
    """A gain counts only if the low end of its interval outweighs the cases that could have made it."""
    least_gain = min(gain(deciding, change.low), gain(deciding, change.high))
    if least_gain > sum(gap.cases for gap in gaps) * _most_moved_by_one_case(EVERY_METRIC[deciding], figures):
        return None
    return max(gaps, key=lambda gap: gap.cases)


def outcome_of(
    deciding: Deciding, changes: Changes, of_classes: Changes, figures: Measured, gaps: list[Doubt]
) -> tuple[Outcome | Literal["mixed"], Doubt | None]:
    """No gain may overrule a fall in `of_classes`. `gaps` are the cases that could flatter this release."""
    change = changes[deciding.metric]
    if doubt := _opposition(deciding, changes, of_classes):
        return "mixed", doubt
    if change.outcome == "better" and (doubt := _flattery(deciding.metric, change, figures, gaps)):
        return "unclear", doubt
    # A cut that nobody chose shows how good a release can be, and not how bad it must be.
    if change.outcome in deciding.undercut:
        return "unclear", Doubt("default_cut")
    return change.outcome, None

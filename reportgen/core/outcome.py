"""Better, worse, mixed or unclear: which metric decides, and what can stand against it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from reportgen.core.metrics import EVERY_METRIC, Metric, needs_scores
from reportgen.core.result import Change, Doubt, Measured, Outcome
from reportgen.errors import InputError

Changes = Mapping[str, Change]
STAND_INS = ("accuracy", "micro_f1", "roc_auc", "log_loss")
"""In order, the metrics that take over from one that cannot be tested."""
COUNTING_EVERY_CASE = ("accuracy", "subset_accuracy", "balanced_accuracy")


@dataclass(frozen=True)
class Deciding:
    metric: str
    replaced: str | None = None


@dataclass(frozen=True)
class Gaps:
    """The cases that could flatter this release: each is its number beyond the baseline's."""

    missing: int
    unscored: int
    withheld: int
    """Cases answered with no class of the truth, which spares the true classes a false alarm."""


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
    if not sizes or not (metric.of_class or "averaged_classes" in metric.depends_on):
        return 1 / figures.cases
    in_the_mean = 1 if metric.of_class or len(sizes) == 2 else len(sizes)
    return 1 / (min(sizes) * in_the_mean)


def _flattery(deciding: str, changes: Changes, figures: Measured, gaps: Gaps) -> Doubt | None:
    """A gain counts only if the low end of its interval outweighs the cases that could have made it."""
    metric, change = EVERY_METRIC[deciding], changes[deciding]
    is_right_more_often = any(changes[one].outcome == "better" for one in COUNTING_EVERY_CASE if one in changes)
    may_be_flattered = not needs_scores(metric) and metric.withholding != "hurts" and not is_right_more_often
    withheld = gaps.withheld if may_be_flattered else 0
    missing = gaps.missing + (gaps.unscored if needs_scores(metric) else 0)
    least_gain = min(gain(deciding, change.low), gain(deciding, change.high))
    if least_gain > (withheld + missing) * _most_moved_by_one_case(metric, figures):
        return None
    return Doubt("missing", cases=missing) if missing >= withheld else Doubt("withheld", cases=withheld)


def outcome_of(
    deciding: Deciding, changes: Changes, of_classes: Changes, figures: Measured, gaps: Gaps
) -> tuple[Outcome | Literal["mixed"], Doubt | None]:
    """`of_classes` are changes in single classes that no overall gain may overrule."""
    outcome = changes[deciding.metric].outcome
    if doubt := _opposition(deciding, changes, of_classes):
        return "mixed", doubt
    if outcome == "better" and (doubt := _flattery(deciding.metric, changes, figures, gaps)):
        return "unclear", doubt
    return outcome, None

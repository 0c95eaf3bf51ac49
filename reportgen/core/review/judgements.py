"""What a report says about a result that the result does not spell out. Nothing here is stored."""

import math
from typing import Literal, NamedTuple

from reportgen.core.result import (
    Amount,
    Change,
    Comparison,
    Costs,
    Counts,
    Estimate,
    Evaluation,
    Overall,
)
from reportgen.core.tasks.task import task_of
from reportgen.core.uncertainty.intervals import SMALL_CLASS

USUAL_LEVEL = 0.05
"""The p-value under which a change that is tested alone counts as clear."""
COIN = 0.5


class Confusion(NamedTuple):
    truth: str
    answer: str
    cases: Amount


class Averaging(NamedTuple):
    """How the averages treat the classes that have no figure of their own."""

    left_out_as_never_true: int
    counts_undefined_as_zero: bool
    never_occurred: int


def has_finding(result: Evaluation, finding_id: str) -> bool:
    return any(finding.id == finding_id for finding in result.findings)


def pinned(result: Evaluation) -> list[str]:
    return result.headline if result.pinned is None else result.pinned


def is_clearly_ahead_of_no_skill(estimate: Estimate) -> bool:
    """Its whole likely range is above what no skill would score."""
    return estimate.low is not None and estimate.no_skill is not None and estimate.low > estimate.no_skill


def f_score_terms(counts: Counts | Overall, beta: float) -> tuple[float, float]:
    """The numerator and denominator of (1 + β²)TP / ((1 + β²)TP + β²FN + FP)."""
    numerator = (1 + beta**2) * counts.tp
    return numerator, numerator + beta**2 * counts.fn + counts.fp


def cheapest_fixed_answer(costs: Costs) -> str:
    return min(costs.always, key=costs.always.__getitem__)


# Classes


def classes_by_size(result: Evaluation) -> list[str]:
    """The classes in the truth, largest first."""
    present = [label for label in result.classes if result.counts[label].actual]
    return sorted(present, key=lambda label: -result.counts[label].actual)


def commonest_class(result: Evaluation) -> str | None:
    return next(iter(classes_by_size(result)), None)


def only_answer(result: Evaluation) -> str | None:
    """The class that the model gave to every case, if it did."""
    answers = {answer for _, answer, _ in result.matrix.cells}
    return answers.pop() if len(answers) == 1 else None


def right_by_commonest_answer(result: Evaluation, overall: Overall) -> float:
    return round((result.metrics["accuracy"].no_skill or 0) * overall.total, 6)


def classes_by_share_found(result: Evaluation) -> list[str]:
    """The one order of the classes in a report: the true ones but the background, from the most often missed."""
    present = [label for label in result.weakest if result.counts[label].actual]
    return sorted(present, key=lambda label: result.counts[label].tp / result.counts[label].actual)


def is_small_class(result: Evaluation, label: str) -> bool:
    return result.counts[label].cases < SMALL_CLASS


def weakest_class(result: Evaluation) -> str | None:
    """A small class comes last by luck alone, so it is passed over while there is any other."""
    missed = [label for label in classes_by_share_found(result) if result.counts[label].fn]
    return min(missed, key=lambda label: is_small_class(result, label), default=None)


def class_recalls(result: Evaluation) -> list[float]:
    recalls = (figures["recall"].value for figures in result.per_class.values())
    return [recall for recall in recalls if recall is not None]


def classes_mostly_missed(result: Evaluation) -> int:
    return sum(recall < 0.5 for recall in class_recalls(result))


def confusions(result: Evaluation) -> list[Confusion]:
    cells = result.matrix.cells
    return [Confusion(truth, answer, cases) for truth, answer, cases in cells if answer is not None and answer != truth]


def decisions_judged(result: Evaluation, overall: Overall) -> float:
    """One for each label of each case, where the truth is known."""
    return overall.total * len(result.classes) - overall.unknown


def label_decisions(result: Evaluation, overall: Overall) -> Counts:
    """The yes or no to each label for each case, pooled as if they were one question."""
    unanswered = sum(counts.unanswered for counts in result.counts.values())
    others_unanswered = sum(counts.others_unanswered for counts in result.counts.values())
    absent = decisions_judged(result, overall) - overall.tp - overall.fn
    left_off = absent - overall.fp - others_unanswered
    return Counts(overall.tp, overall.fn, overall.fp, left_off, result.cases, unanswered, others_unanswered)


def averaged_classes(result: Evaluation) -> list[str]:
    if result.averages_over != "truth":
        return result.weakest
    return [label for label in result.measured().true_classes if label != result.background]


def averaging(result: Evaluation) -> Averaging:
    true = [counts for counts in result.counts.values() if counts.actual]
    never_true = sum(1 for counts in result.counts.values() if counts.fp and not counts.actual)
    left_out = never_true if result.averages_over == "truth" else 0
    has_undefined = never_true > left_out or any(not counts.predicted for counts in true)
    return Averaging(left_out, has_undefined, len(result.classes) - len(true) - never_true)


def micro_averages_equal_accuracy(result: Evaluation, overall: Overall) -> bool:
    """They do where every mistake is one miss and one false alarm."""
    return not task_of(result).has_label_sets and not result.background and overall.fp == overall.fn


# Scores


def unscored_cases(result: Evaluation) -> int:
    return result.cases - result.scores.cases if result.scores else 0


def score_tendency(result: Evaluation) -> Literal["higher", "lower", "unclear"]:
    """How positive cases score beside the rest, by the side of a coin's 0.5 that ROC AUC's whole range lies on."""
    auc = result.metrics["roc_auc"]
    if auc.low is not None and auc.low > COIN:
        return "higher"
    return "lower" if auc.high is not None and auc.high < COIN else "unclear"


def typical_chance_of_the_truth(result: Evaluation) -> float | None:
    """e^-loss: the geometric mean of the chances that the model gave to the true classes."""
    loss = result.metrics.get("log_loss")
    return None if loss is None or loss.value is None else math.exp(-loss.value)


def calibration(result: Evaluation) -> Literal["clearly_off", "off", "within_chance"]:
    if has_finding(result, "miscalibrated"):
        return "clearly_off"
    return "off" if result.metrics["ece"].low else "within_chance"


# Against the last release


def change_in(result: Evaluation, metric_id: str) -> Change | None:
    return result.comparison.metrics.get(metric_id) if result.comparison else None


def standing(result: Evaluation, comparison: Comparison) -> str:
    """The outcome, with the kinds of "unclear" told apart: no test is not the same as no difference."""
    deciding = comparison.metrics[result.primary]
    if comparison.same_input:
        return "same_input"
    if deciding.p is None:
        return "untested"
    if comparison.outcome == "unclear" and comparison.doubt:
        return f"not_shown_{deciding.outcome}"
    return comparison.outcome


def why_not_clear(change: Change, clear_under: float) -> Literal["range_includes_zero", "one_of_many"] | None:
    """Why a change is not clear although its p-value is one that readers take for significant."""
    if change.outcome != "unclear" or change.p is None or change.p >= USUAL_LEVEL:
        return None
    return "range_includes_zero" if change.p < clear_under else "one_of_many"


def is_better_with_more_mistakes(comparison: Comparison) -> bool:
    return comparison.outcome == "better" and (comparison.broken or 0) > (comparison.fixed or 0)


def class_changes(result: Evaluation, comparison: Comparison) -> dict[str, Change]:
    """None for a yes-or-no question, whose overall figures say it all."""
    if task_of(result).is_yes_or_no:
        return {}
    metric_id = comparison.class_metric
    return {label: changes[metric_id] for label, changes in comparison.per_class.items() if metric_id in changes}

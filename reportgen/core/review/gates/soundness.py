"""Whether the test could have failed a gate. Each check returns the number of cases at fault, or None."""

from collections.abc import Callable
from typing import NamedTuple

from reportgen.core.metrics.of_confidence import AUTOMATED_ACCURACY, AUTOMATED_RATE
from reportgen.core.result import Comparison, Reading
from reportgen.core.review.allowances import beyond_allowance, too_many_unknown_cells, too_many_unlabelled
from reportgen.core.review.gates.evidence import GateEvidence
from reportgen.core.review.rules import Rule
from reportgen.settings import Settings


class Flaw(NamedTuple):
    why: str
    """The name of the check, which templates word."""
    cases: int


def first_flaw(rule: Rule, evidence: GateEvidence, settings: Settings) -> Flaw | None:
    for check in OF_THE_TEST:
        if (cases := check(rule, evidence, settings)) is not None:
            return Flaw(check.__name__, cases)
    if rule.is_change and evidence.comparison:
        for baseline_check in OF_THE_BASELINE:
            if (cases := baseline_check(rule, evidence, evidence.comparison, settings)) is not None:
                return Flaw(baseline_check.__name__, cases)
    return None


def missing_truths(rule: Rule, evidence: GateEvidence, settings: Settings) -> int | None:
    return too_many_unlabelled(evidence.figures.cases, evidence.question.reading, settings.max_unlabelled) or None


def unknown_truths(rule: Rule, evidence: GateEvidence, settings: Settings) -> int | None:
    """Counts cells of the truth, not cases."""
    figures = evidence.figures
    reading = evidence.question.reading
    return too_many_unknown_cells(figures.cases, len(figures.counts), reading, settings.max_unlabelled) or None


def _left_out_unanswered(reading: Reading) -> int:
    return sum(reading.left_out.get(why, 0) for why in ("no_prediction", "no_labels"))


def _too_many_unanswered(counted_as_wrong: int, evidence: GateEvidence, settings: Settings) -> int | None:
    left_out = _left_out_unanswered(evidence.question.reading)
    expected = evidence.figures.cases + left_out
    return beyond_allowance(left_out + counted_as_wrong, expected, settings.max_missing) or None


def missing_predictions(rule: Rule, evidence: GateEvidence, settings: Settings) -> int | None:
    blank = evidence.question.reading.no_answer.get("blank", 0)
    if rule.metric.needs_scores:
        blank = max(blank, evidence.figures.cases - evidence.scored_cases)
    elif rule.metric.counts_unanswered:
        blank = 0  # The gate itself says how many it allows.
    return _too_many_unanswered(blank, evidence, settings)


def invalid_answers(rule: Rule, evidence: GateEvidence, settings: Settings) -> int | None:
    if rule.metric.withholding != "is_free":
        return None
    return _too_many_unanswered(sum(evidence.question.reading.no_answer.values()), evidence, settings)


def few_cases(rule: Rule, evidence: GateEvidence, settings: Settings) -> int | None:
    sizes = [evidence.figures.cases]
    if rule.is_change and evidence.comparison:
        sizes += [evidence.comparison.cases, evidence.comparison.old_cases]
    return min(sizes) if min(sizes) < settings.min_group else None


def few_handled(rule: Rule, evidence: GateEvidence, settings: Settings) -> int | None:
    """A model that is sure of three cases can easily be right about them."""
    if rule.metric is not AUTOMATED_ACCURACY:
        return None
    handled = round((evidence.figures.metrics[AUTOMATED_RATE.id].value or 0) * evidence.figures.cases)
    return handled if handled < settings.min_group else None


def one_true_class(rule: Rule, evidence: GateEvidence, settings: Settings) -> int | None:
    """Without a second class, precision and its kin cannot be wrong."""
    has_one_class = not evidence.task.has_label_sets and len(evidence.figures.true_classes) == 1
    is_kin_of_precision = rule.metric.withholding == "is_free" and rule.metric.higher_is_better
    return evidence.figures.cases if has_one_class and is_kin_of_precision else None


def small_groups(rule: Rule, evidence: GateEvidence, settings: Settings) -> int | None:
    groups = evidence.slices[rule.column].values() if rule.column else []
    in_small_groups = sum(group.cases for group in groups if group.small)
    return in_small_groups if 2 * in_small_groups > evidence.figures.cases else None


def repeated_ids(rule: Rule, evidence: GateEvidence, settings: Settings) -> int | None:
    return evidence.question.reading.duplicate_ids or None


def same_input(rule: Rule, evidence: GateEvidence, comparison: Comparison, settings: Settings) -> int | None:
    return evidence.figures.cases if comparison.same_input else None


def baseline_repeats_ids(rule: Rule, evidence: GateEvidence, comparison: Comparison, settings: Settings) -> int | None:
    return comparison.old_cases if comparison.basis == "repeated_ids" else None


def baseline_cases_missing(
    rule: Rule, evidence: GateEvidence, comparison: Comparison, settings: Settings
) -> int | None:
    expected = comparison.old_cases + comparison.only_in_old
    return beyond_allowance(comparison.missing, expected, settings.max_missing) or None


def baseline_blanks(rule: Rule, evidence: GateEvidence, comparison: Comparison, settings: Settings) -> int | None:
    """The old model may never have been run on them, and then any new one would look good."""
    if rule.metric.counts_unanswered:
        return None
    return beyond_allowance(comparison.old_blank, comparison.old_cases, settings.max_missing) or None


OF_THE_TEST: tuple[Callable[[Rule, GateEvidence, Settings], int | None], ...] = (
    missing_truths,
    unknown_truths,
    missing_predictions,
    invalid_answers,
    few_cases,
    few_handled,
    one_true_class,
    small_groups,
    repeated_ids,
)
OF_THE_BASELINE: tuple[Callable[[Rule, GateEvidence, Comparison, Settings], int | None], ...] = (
    same_input,
    baseline_repeats_ids,
    baseline_cases_missing,
    baseline_blanks,
)
"""For gates on a change."""

"""Whether the test could have failed a gate. Each check returns the cases at fault, or None."""

from collections.abc import Callable

from reportgen.core.metrics.catalogue import NO_ANSWER_RATE, needs_scores
from reportgen.core.result import Evaluation, Reading
from reportgen.core.review.rules import Rule
from reportgen.core.tasks.task import task_of
from reportgen.settings import Settings

Check = Callable[[Rule, Evaluation, Settings], int | None]


def beyond_allowance(missing: int, expected: int, max_missing: float) -> int | None:
    allowed = max_missing if max_missing >= 1 else max_missing * expected
    return missing if missing > allowed + 1e-9 else None


def too_many_unlabelled(judged: int, reading: Reading, max_unlabelled: float) -> int | None:
    lacking = sum(reading.left_out.get(why, 0) for why in ("no_truth", "no_labels"))
    expected = judged + lacking + reading.left_out.get("no_prediction", 0)
    return lacking if lacking > max_unlabelled * expected + 1e-9 else None


def missing_truths(rule: Rule, result: Evaluation, settings: Settings) -> int | None:
    return too_many_unlabelled(result.cases, result.reading, settings.max_unlabelled)


def _left_out_unanswered(result: Evaluation) -> int:
    return sum(result.reading.left_out.get(why, 0) for why in ("no_prediction", "no_labels"))


def missing_predictions(rule: Rule, result: Evaluation, settings: Settings) -> int | None:
    left_out, blank = _left_out_unanswered(result), result.reading.no_answer.get("blank", 0)
    if needs_scores(rule.metric):
        blank = max(blank, result.cases - (result.scores.cases if result.scores else 0))
    elif rule.metric == NO_ANSWER_RATE:
        blank = 0  # The gate itself says how many it allows.
    return beyond_allowance(left_out + blank, result.cases + left_out, settings.max_missing)


def invalid_answers(rule: Rule, result: Evaluation, settings: Settings) -> int | None:
    if rule.metric.withholding != "is_free":
        return None
    left_out, no_answer = _left_out_unanswered(result), sum(result.reading.no_answer.values())
    return beyond_allowance(left_out + no_answer, result.cases + left_out, settings.max_missing)


def few_cases(rule: Rule, result: Evaluation, settings: Settings) -> int | None:
    sizes = [result.cases]
    if rule.is_change and result.comparison:
        sizes += [result.comparison.cases, result.comparison.old_cases]
    return min(sizes) if min(sizes) < settings.min_group else None


def one_true_class(rule: Rule, result: Evaluation, settings: Settings) -> int | None:
    """Without a second class, precision and its kin cannot be wrong."""
    is_alone = not task_of(result).has_label_sets and len(result.measured().true_classes) == 1
    return result.cases if is_alone and rule.metric.withholding == "is_free" and rule.metric.higher_is_better else None


def small_groups(rule: Rule, result: Evaluation, settings: Settings) -> int | None:
    groups = result.slices[rule.column].values() if rule.column else []
    not_judged = sum(group.cases for group in groups if group.small)
    return not_judged if 2 * not_judged > result.cases else None


def repeated_ids(rule: Rule, result: Evaluation, settings: Settings) -> int | None:
    return result.reading.duplicate_ids or None


def same_input(rule: Rule, result: Evaluation, settings: Settings) -> int | None:
    return result.cases if rule.is_change and result.comparison and result.comparison.same_input else None


def baseline_repeats_ids(rule: Rule, result: Evaluation, settings: Settings) -> int | None:
    comparison = result.comparison
    return comparison.old_cases if rule.is_change and comparison and comparison.basis == "repeated_ids" else None


def baseline_cases_missing(rule: Rule, result: Evaluation, settings: Settings) -> int | None:
    comparison = result.comparison
    if not rule.is_change or not comparison:
        return None
    expected = comparison.old_cases + (comparison.only_in_old if comparison.paired else 0)
    return beyond_allowance(comparison.missing, expected, settings.max_missing)


def baseline_blanks(rule: Rule, result: Evaluation, settings: Settings) -> int | None:
    """The old model may never have been run on them, and then any new one would look good."""
    comparison = result.comparison
    if not rule.is_change or not comparison or rule.metric == NO_ANSWER_RATE:
        return None
    return beyond_allowance(comparison.old_blank, comparison.old_cases, settings.max_missing)


CHECKS: tuple[Check, ...] = (
    missing_truths,
    missing_predictions,
    invalid_answers,
    few_cases,
    one_true_class,
    small_groups,
    repeated_ids,
    same_input,
    baseline_repeats_ids,
    baseline_cases_missing,
    baseline_blanks,
)


def flaw(rule: Rule, result: Evaluation, settings: Settings) -> tuple[str, int] | None:
    """The first check that fails: its name, which templates word, and its cases."""
    found = ((check.__name__, check(rule, result, settings)) for check in CHECKS)
    return next(((why, cases) for why, cases in found if cases is not None), None)

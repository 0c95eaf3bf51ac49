"""What a reader should know before deciding. Each rule here has one template of the same name."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from reportgen.core.data.table import Table
from reportgen.core.metrics.catalogue import EVERY_METRIC, RECALL, Share
from reportgen.core.metrics.label_metrics import SMALL_CLASS, share_bounds
from reportgen.core.result import Comparison, Evaluation, Finding, Severity
from reportgen.core.tasks.task import task_of
from reportgen.core.uncertainty.intervals import TAIL, Z, wilson

Seen = tuple[Severity, float, dict[str, Any]] | None
"""How grave it is, the cases affected, and the facts that its template needs."""
RULES: list[Callable[[Evaluation, Table | None], Seen]] = []
SET_ASIDE = ("no_truth", "no_prediction", "no_labels")
TOO_WIDE, WANTED_MARGIN = 0.2, 0.05
MATERIAL_SHARE = 0.05
LARGE_TEST = 200


def rule(check: Callable[[Evaluation, Table | None], Seen]) -> Callable[[Evaluation, Table | None], Seen]:
    RULES.append(check)
    return check


def _true_classes(result: Evaluation) -> list[str]:
    return result.measured().true_classes


def _cases_in(result: Evaluation, classes: list[str]) -> int:
    return sum(result.counts[name].cases for name in classes)


@rule
def accuracy_paradox(result: Evaluation, table: Table | None) -> Seen:
    accuracy, classes = result.metrics.get("accuracy"), _true_classes(result)
    if not accuracy or accuracy.value is None or accuracy.no_skill is None or len(classes) < 2:
        return None
    is_imbalanced = accuracy.no_skill >= min(0.7, 0.2 + 1.5 / len(classes))
    if not is_imbalanced or 1 - accuracy.value < 0.7 * (1 - accuracy.no_skill):
        return None
    severity: Severity = "caution" if (accuracy.low or 0) > accuracy.no_skill else "serious"
    return severity, result.cases, {"commonest": max(classes, key=lambda name: result.counts[name].actual)}


@rule
def fixed_answer(result: Evaluation, table: Table | None) -> Seen:
    accuracy = result.metrics.get("accuracy")
    if not accuracy or accuracy.value is None or accuracy.no_skill is None or accuracy_paradox(result, table):
        return None
    classes = _true_classes(result)
    if len(classes) < 2 or accuracy.value >= accuracy.no_skill - 1e-12:
        return None
    return "serious", result.cases, {"commonest": max(classes, key=lambda name: result.counts[name].actual)}


@rule
def no_answer(result: Evaluation, table: Table | None) -> Seen:
    unanswered = sum(result.reading.no_answer.values())
    if not unanswered:
        return None
    return "serious" if unanswered >= MATERIAL_SHARE * result.cases else "caution", unanswered, {}


@rule
def same_baseline(result: Evaluation, table: Table | None) -> Seen:
    return ("serious", result.cases, {}) if result.comparison and result.comparison.same_input else None


@rule
def no_skill(result: Evaluation, table: Table | None) -> Seen:
    metric = "micro_f1" if task_of(result).has_label_sets else "kappa" if table else "roc_auc"
    estimate = result.metrics.get(metric)
    if not estimate or estimate.low is None or estimate.high is None or estimate.no_skill is None:
        return None
    if estimate.low > estimate.no_skill + 1e-12 or (metric == "roc_auc" and estimate.high < 0.5):
        return None
    auc = result.metrics.get("roc_auc")
    facts = {
        "metric": metric,
        "worse": estimate.high < estimate.no_skill,
        "scores_rank": bool(auc and (auc.low or 0) > 0.5),
    }
    return "serious", result.cases, facts


@rule
def never_predicted(result: Evaluation, table: Table | None) -> Seen:
    silent = [name for name in _true_classes(result) if table and not result.counts[name].predicted]
    if not silent:
        return None
    affected = _cases_in(result, silent)
    is_serious = task_of(result).is_yes_or_no or affected >= MATERIAL_SHARE * result.cases
    silent.sort(key=lambda name: -result.counts[name].actual)
    return "serious" if is_serious else "caution", affected, {"classes": silent[:5], "number": len(silent)}


@rule
def unknown_class(result: Evaluation, table: Table | None) -> Seen:
    unknown = [name for name, counts in result.counts.items() if counts.fp and not counts.actual]
    if not unknown:
        return None
    unknown.sort(key=lambda name: -result.counts[name].fp)
    answers = sum(result.counts[name].fp for name in unknown)
    return "caution", answers, {"classes": unknown[:5], "number": len(unknown)}


def _round_up(number: float) -> int:
    step: int = 10 ** max(int(math.log10(number)) - 1, 0)
    return math.ceil(number / step) * step


@rule
def small_sample(result: Evaluation, table: Table | None) -> Seen:
    if not task_of(result).has_label_sets and len(classes := _true_classes(result)) == 1:
        return "serious", result.cases, {"kind": "one_class", "only": classes[0]}
    shown = {metric: result.metrics[metric] for metric in result.headline}
    widths = {
        metric: one.high - one.low
        for metric, one in shown.items()
        if one.low is not None and one.high is not None and EVERY_METRIC[metric].most < np.inf
    }
    if widths and widths[metric := max(widths, key=widths.__getitem__)] > TOO_WIDE:
        needed, definition = result.cases * (widths[metric] / 2 / WANTED_MARGIN) ** 2, EVERY_METRIC[metric]
        if table and isinstance(definition, Share) and definition.gain == 1:
            # A small test's interval is too lopsided to scale from, so go by the binomial at its middle.
            place = (table.cases.positive or 0) if definition.of_class else 0
            weight, square = (sum(definition.parts(totals))[place] for totals in (table.totals, table.squares))  # type: ignore[index]
            middle = (shown[metric].low or 0) + widths[metric] / 2
            wanted = Z**2 * middle * (1 - middle) / WANTED_MARGIN**2 + 1 / WANTED_MARGIN
            needed = result.cases * wanted * square / weight**2
        return "caution", result.cases, {"kind": "wide", "metric": metric, "needed": _round_up(needed)}
    if any(one.why == "small_classes" for one in shown.values()):
        small = [name for name, one in result.counts.items() if one.cases < SMALL_CLASS and one.actual]
        lacking = SMALL_CLASS * len(small) - _cases_in(result, small)
        facts = {"kind": "small_classes", "number": len(small), "under": SMALL_CLASS, "needed": lacking}
        return "caution", _cases_in(result, small), facts
    return None


@rule
def weak_class(result: Evaluation, table: Table | None) -> Seen:
    if not table or task_of(result).is_yes_or_no:
        return None
    judged = table.averaged & (table.totals.actual > 0)
    if judged.sum() < 3:
        return None
    recalls = RECALL.compute(table.totals)
    typical = float(np.median(recalls[judged]))
    _, at_best = share_bounds(RECALL, table, tail=2 * TAIL / judged.sum())
    is_weak = judged & (at_best < typical - MATERIAL_SHARE) & (recalls < typical - 0.1) & (table.totals.predicted > 0)
    weak = [result.classes[label] for label in np.argsort(recalls, kind="stable") if is_weak[label]]
    if not weak:
        return None
    return "caution", _cases_in(result, weak), {"classes": weak[:5], "number": len(weak), "typical": typical}


@rule
def confused_pair(result: Evaluation, table: Table | None) -> Seen:
    classes = _true_classes(result)
    if (
        not table
        or not task_of(result).picks_one_of_many
        or len(classes) < 3
        or not result.overall
        or not result.overall.wrong
    ):
        return None
    pairs: dict[tuple[str, ...], float] = {}
    for truth, said, count in result.matrix.cells:
        if said is not None and truth != said and result.background not in (truth, said):
            pair = tuple(sorted((truth, said)))
            pairs[pair] = pairs.get(pair, 0) + count
    if not pairs:
        return None
    pair = max(pairs, key=pairs.__getitem__)
    share = pairs[pair] / result.overall.wrong
    by_size = sum(result.counts[name].actual for name in pair) / result.overall.total / (len(classes) - 1)
    at_least, _ = wilson(share, float(table.totals.wrong[0] ** 2 / table.squares.wrong[0]))
    if at_least < max(0.25, 1.5 * by_size):
        return None
    return "note", pairs[pair], {"classes": list(pair), "share": share}


@rule
def too_good(result: Evaluation, table: Table | None) -> Seen:
    auc = result.metrics.get("roc_auc")
    is_flawless = not result.overall.wrong if result.overall else bool(auc and auc.value == 1)
    if is_flawless and result.cases >= LARGE_TEST and len(_true_classes(result)) > 1:
        return "caution", result.cases, {}
    return None


@rule
def rows_set_aside(result: Evaluation, table: Table | None) -> Seen:
    aside = sum(result.reading.left_out.get(reason, 0) for reason in SET_ASIDE)
    unscored = result.cases - result.scores.cases if result.scores else 0
    if unscored == result.reading.no_answer.get("blank"):
        unscored = 0  # These have a finding of their own.
    if not aside and not unscored:
        return None
    severity: Severity = (
        "serious" if aside >= MATERIAL_SHARE * (result.cases + aside) else "caution" if aside else "note"
    )
    return severity, aside or unscored, {"aside": aside, "unscored": unscored}


@rule
def duplicate_ids(result: Evaluation, table: Table | None) -> Seen:
    return ("caution", result.reading.duplicate_ids, {}) if result.reading.duplicate_ids else None


@rule
def assumed(result: Evaluation, table: Table | None) -> Seen:
    return ("caution", result.cases, {}) if any(note.assumed for note in result.reading.notes) else None


@rule
def scores_reversed(result: Evaluation, table: Table | None) -> Seen:
    auc = result.metrics.get("roc_auc")
    return ("serious", result.cases, {}) if auc and auc.high is not None and auc.high < 0.5 else None


@rule
def miscalibrated(result: Evaluation, table: Table | None) -> Seen:
    error = result.metrics.get("ece")
    if not error or not result.scores or error.value is None or error.low is None:
        return None
    material = MATERIAL_SHARE
    if task_of(result).is_yes_or_no and result.positive:
        # Two points off is a great deal where the class itself is two in a hundred.
        counts = result.counts[result.positive]
        material = min(material, min(counts.actual, counts.others) / (counts.actual + counts.others) / 2) or material
    if error.value < material or error.low < material / 2:
        return None
    bins = result.scores.calibration
    worst = max(bins, key=lambda one: one.cases * abs((one.happened.value or 0) - one.said))
    return "caution", worst.cases, {"bin": bins.index(worst)}


@rule
def overfitting(result: Evaluation, table: Table | None) -> Seen:
    gaps = result.training.gaps if result.training else {}
    metric = next((m for m in (result.primary, "accuracy") if m in gaps and gaps[m].p is not None), None)
    if metric and gaps[metric].outcome == "better" and abs(gaps[metric].value or 0) >= MATERIAL_SHARE:
        return "caution", result.cases, {"metric": metric}
    return None


def _fall_in_a_mixed_outcome(result: Evaluation, comparison: Comparison) -> Seen:
    if comparison.outcome != "mixed":
        return None
    changes = comparison.metrics
    fallen = [
        metric for metric in (result.primary, "roc_auc") if metric in changes and changes[metric].outcome == "worse"
    ]
    return ("caution", result.cases, {"kind": "mixed", "metric": fallen[0]}) if fallen else None


@rule
def regression(result: Evaluation, table: Table | None) -> Seen:
    comparison = result.comparison
    if not comparison:
        return None
    if comparison.outcome == "worse":
        return "serious", result.cases, {"kind": "overall"}
    places: list[tuple[int, dict[str, Any]]] = [
        (result.slices[column][value].cases, {"kind": "slice", "column": column, "value": value})
        for column, values in comparison.slices.items()
        for value, changes in values.items()
        if result.primary in changes and changes[result.primary].outcome == "worse"
    ]
    places += [
        (result.counts[name].cases, {"kind": "class", "label": name})
        for name, changes in comparison.per_class.items()
        if not task_of(result).is_yes_or_no and name in result.counts
        if comparison.class_metric in changes and changes[comparison.class_metric].outcome == "worse"
    ]
    if not places:
        return _fall_in_a_mixed_outcome(result, comparison)
    cases, largest = max(places, key=lambda place: place[0])
    return "serious", cases, largest | {"number": len(places)}


@rule
def weak_slice(result: Evaluation, table: Table | None) -> Seen:
    every = result.weak_groups + result.segments
    if not every:
        return None
    # A confirmed segment is named when it is much worse than the weakest whole group.
    group, segment = (found[0] if found else None for found in (result.weak_groups, result.segments))
    is_segment = segment is not None and (
        group is None or (segment.kind == group.kind and segment.rate > 1.25 * group.rate)
    )
    return "caution", every[0].among, {"segment": is_segment, "number": len(every)}


def findings_of(result: Evaluation, table: Table | None) -> list[Finding]:
    raised = [Finding(check.__name__, *seen) for check in RULES if (seen := check(result, table))]
    gravity = ("serious", "caution", "note")
    return sorted(raised, key=lambda one: (gravity.index(one.severity), one.id != "regression", -one.affected))

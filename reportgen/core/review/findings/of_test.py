"""Checks of the test itself: its size, and how it was read."""

import math

from msgspec.structs import replace

from reportgen.core.metrics.catalogue import metric_named
from reportgen.core.metrics.of_scores import ROC_AUC
from reportgen.core.review.findings.evidence import MATERIAL_SHARE, Concern, FindingEvidence, ReadingEvidence
from reportgen.core.uncertainty.intervals import SMALL_CLASS

SET_ASIDE = ("no_truth", "no_prediction", "no_labels")
TOO_WIDE = 0.2
WANTED_MARGIN = 0.05
LARGE_TEST = 200


def same_baseline(evidence: FindingEvidence) -> Concern | None:
    return Concern("serious", evidence.cases) if evidence.comparison and evidence.comparison.same_input else None


def small_sample(evidence: FindingEvidence) -> Concern | None:
    if not (evidence.task.has_label_sets or evidence.task.is_of_entities) and len(evidence.true_classes) == 1:
        return Concern("serious", evidence.cases, {"kind": "one_class", "only": evidence.true_classes[0]})
    concern = _wide_interval(evidence) or _small_classes(evidence)
    return replace(concern, severity="serious") if concern and evidence.cases < evidence.min_group else concern


def _wide_interval(evidence: FindingEvidence) -> Concern | None:
    """A figure without a bound has no scale on which to call its interval wide."""
    estimates = evidence.figures.metrics
    widths = {}
    for metric in evidence.on_page_one:
        low, high = estimates[metric].low, estimates[metric].high
        if low is not None and high is not None and math.isfinite(metric_named(metric).most):
            widths[metric] = high - low
    widest = max(widths, key=widths.__getitem__, default=None)
    if widest is None or widths[widest] <= TOO_WIDE:
        return None
    needed = evidence.uncertainty.cases_needed(evidence.table, metric_named(widest), estimates[widest], WANTED_MARGIN)
    return Concern("caution", evidence.cases, {"kind": "wide", "metric": widest, "needed": _rounded_up(needed)})


def _rounded_up(number: float) -> int:
    """To two significant digits."""
    step: int = 10 ** max(int(math.log10(number)) - 1, 0)
    return math.ceil(number / step) * step


def _small_classes(evidence: FindingEvidence) -> Concern | None:
    figures = evidence.figures
    if not any(figures.metrics[metric].why == "small_classes" for metric in evidence.headline):
        return None
    small = [name for name in evidence.true_classes if figures.counts[name].cases < SMALL_CLASS]
    affected = evidence.cases_in(small)
    lacking = SMALL_CLASS * len(small) - affected
    facts = {"kind": "small_classes", "number": len(small), "under": SMALL_CLASS, "needed": lacking}
    return Concern("caution", affected, facts)


def too_good(evidence: FindingEvidence) -> Concern | None:
    """No mistake in a large test, which suggests a leak."""
    overall = evidence.figures.overall
    auc = evidence.figures.metrics.get(ROC_AUC.id)
    is_flawless = not overall.wrong if overall else bool(auc and auc.value == 1)
    could_err = len(evidence.true_classes) >= (1 if evidence.task.is_of_entities else 2)
    if is_flawless and could_err and evidence.cases >= LARGE_TEST:
        return Concern("caution", evidence.cases)
    return None


def rows_set_aside(evidence: FindingEvidence) -> Concern | None:
    aside = sum(evidence.reading.left_out.get(reason, 0) for reason in SET_ASIDE)
    unscored = evidence.cases - evidence.scores.cases if evidence.scores else 0
    if unscored == evidence.reading.no_answer.get("blank"):
        unscored = 0  # These have a finding of their own.
    facts = {"aside": aside, "unscored": unscored}
    if not aside:
        return Concern("note", unscored, facts) if unscored else None
    is_serious = aside >= MATERIAL_SHARE * (evidence.cases + aside)
    return Concern("serious" if is_serious else "caution", aside, facts)


def duplicate_ids(evidence: FindingEvidence | ReadingEvidence) -> Concern | None:
    repeats = evidence.reading.duplicate_ids
    return Concern("caution", repeats) if repeats else None


def assumed(evidence: FindingEvidence) -> Concern | None:
    assumptions = {note.id for note in evidence.reading.notes if note.assumed}
    if "training_only" in assumptions:
        return Concern("serious", evidence.cases, {"is_training_data": True})
    return Concern("caution", evidence.cases) if assumptions else None

"""Checks of the model as a whole: its skill, its answers and its scores."""

from reportgen.core.data.arithmetic import ROUNDING
from reportgen.core.metrics.of_scores import ECE, ROC_AUC
from reportgen.core.metrics.shares import ACCURACY
from reportgen.core.review.findings.evidence import MATERIAL_SHARE, Concern, FindingEvidence, ReadingEvidence
from reportgen.core.review.judgements import cheapest_fixed_answer

IMBALANCED = 0.7
"""The commonest class's share of the cases. With many classes, less will do."""
FEW_AVOIDED = 0.7
"""The share of a fixed answer's mistakes that a model still makes."""


def _accuracy_and_commonest_share(evidence: FindingEvidence) -> tuple[float, float] | None:
    accuracy = evidence.figures.metrics.get(ACCURACY.id) if evidence.task.counts_every_mistake_alike else None
    if not accuracy or accuracy.value is None or accuracy.no_skill is None or len(evidence.true_classes) < 2:
        return None
    return accuracy.value, accuracy.no_skill


def _commonest(evidence: FindingEvidence) -> str:
    return max(evidence.true_classes, key=lambda name: evidence.figures.counts[name].actual)


def accuracy_paradox(evidence: FindingEvidence) -> Concern | None:
    """Accuracy looks high only because one class is so common."""
    figures = _accuracy_and_commonest_share(evidence)
    if figures is None:
        return None
    accuracy, commonest_share = figures
    is_imbalanced = commonest_share >= min(IMBALANCED, 0.2 + 1.5 / len(evidence.true_classes))
    if not is_imbalanced or 1 - accuracy < FEW_AVOIDED * (1 - commonest_share):
        return None
    facts = {"commonest": _commonest(evidence)}
    if ACCURACY.id not in evidence.on_page_one:
        # Finding a rare class is often worth more mistakes in all, and page one shows both kinds.
        return Concern("note", evidence.cases, facts)
    is_clearly_above = (evidence.figures.metrics[ACCURACY.id].low or 0) > commonest_share
    return Concern("caution" if is_clearly_above else "serious", evidence.cases, facts)


def fixed_answer(evidence: FindingEvidence) -> Concern | None:
    """One answer for all would cost less or, where mistakes have no prices, be right more often."""
    if costs := evidence.costs:
        cheapest = cheapest_fixed_answer(costs)
        is_dearer = costs.total > costs.always[cheapest] * (1 + ROUNDING) and len(evidence.true_classes) > 1
        return Concern("serious", evidence.cases, {"commonest": cheapest, "by_cost": True}) if is_dearer else None
    figures = _accuracy_and_commonest_share(evidence)
    if figures is None or accuracy_paradox(evidence):
        return None
    accuracy, commonest_share = figures
    if accuracy >= commonest_share - ROUNDING:
        return None
    return Concern("serious", evidence.cases, {"commonest": _commonest(evidence)})


def no_answer(evidence: FindingEvidence | ReadingEvidence) -> Concern | None:
    unanswered = sum(evidence.reading.no_answer.values())
    if not unanswered:
        return None
    return Concern("serious" if unanswered >= MATERIAL_SHARE * evidence.cases else "caution", unanswered)


def no_skill(evidence: FindingEvidence) -> Concern | None:
    """The interval of the task's measure of skill reaches chance."""
    metric = evidence.task.skill_metric if evidence.table else ROC_AUC.id
    estimate = evidence.figures.metrics.get(metric)
    if not estimate or estimate.low is None or estimate.high is None or estimate.no_skill is None:
        return None
    if estimate.low > estimate.no_skill + ROUNDING:
        return None
    is_worse = estimate.high < estimate.no_skill
    if is_worse and not evidence.table:
        return None  # That is scores_reversed.
    return Concern("serious", evidence.cases, {"metric": metric, "worse": is_worse, "scores_rank": _ranks(evidence)})


def _ranks(evidence: FindingEvidence) -> bool:
    """The scores clearly do better than a random order."""
    auc = evidence.figures.metrics.get(ROC_AUC.id)
    return bool(auc and (auc.low or 0) > 0.5)


def scores_reversed(evidence: FindingEvidence) -> Concern | None:
    auc = evidence.figures.metrics.get(ROC_AUC.id)
    return Concern("serious", evidence.cases) if auc and auc.high is not None and auc.high < 0.5 else None


def miscalibrated(evidence: FindingEvidence) -> Concern | None:
    error = evidence.figures.metrics.get(ECE.id)
    if not error or not evidence.scores or error.value is None or error.low is None:
        return None
    material = _material_calibration_error(evidence)
    if error.value < material or error.low < material / 2:
        return None
    bins = evidence.scores.calibration
    gaps = [band.cases * abs((band.happened.value or 0) - band.said) for band in bins]
    worst = gaps.index(max(gaps))
    # Correcting the scores would not help a model that is no better than one fixed answer.
    is_useless = no_skill(evidence) or scores_reversed(evidence) or fixed_answer(evidence)
    return Concern("note" if is_useless else "caution", bins[worst].cases, {"bin": worst})


def _material_calibration_error(evidence: FindingEvidence) -> float:
    """Two points off is a great deal where the class itself is two in a hundred."""
    if not evidence.task.is_yes_or_no or not evidence.positive:
        return MATERIAL_SHARE
    counts = evidence.figures.counts[evidence.positive]
    rarer_share = min(counts.actual, counts.others) / (counts.actual + counts.others)
    return min(MATERIAL_SHARE, rarer_share / 2) or MATERIAL_SHARE


def overfitting(evidence: FindingEvidence) -> Concern | None:
    gaps = evidence.training.gaps if evidence.training else {}
    testable = [metric for metric in (evidence.primary, ACCURACY.id) if metric in gaps and gaps[metric].p is not None]
    if not testable:
        return None
    gap = gaps[testable[0]]
    if gap.outcome != "better" or abs(gap.value or 0) < MATERIAL_SHARE:
        return None
    return Concern("caution", evidence.cases, {"metric": testable[0]})

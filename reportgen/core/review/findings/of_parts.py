"""Checks that look through the classes and groups for one that fell, or that is weak."""

from reportgen.core.metrics.of_scores import ROC_AUC
from reportgen.core.result import Comparison
from reportgen.core.review.findings.evidence import Concern, FindingEvidence
from reportgen.core.review.weaknesses import is_far_worse
from reportgen.core.uncertainty.changes import fell

MUCH_WORSE = 1.25


def regression(evidence: FindingEvidence) -> Concern | None:
    """Overall, or else in the largest group or class that clearly fell."""
    comparison = evidence.comparison
    if not comparison:
        return None
    if comparison.outcome == "worse":
        return Concern("serious", evidence.cases, {"kind": "overall"})
    falls = _falls_in_groups(evidence, comparison) + _falls_in_classes(evidence, comparison)
    if not falls:
        return _fall_in_a_mixed_outcome(evidence, comparison)
    largest = max(falls, key=lambda fall: fall.affected)
    return Concern("serious", largest.affected, largest.facts | {"number": len(falls)})


def _falls_in_groups(evidence: FindingEvidence, comparison: Comparison) -> list[Concern]:
    return [
        Concern("serious", evidence.slices[column][value].cases, {"kind": "slice", "column": column, "value": value})
        for column, groups in comparison.slices.items()
        for value, changes in groups.items()
        if fell(changes, evidence.primary)
    ]


def _falls_in_classes(evidence: FindingEvidence, comparison: Comparison) -> list[Concern]:
    if evidence.task.is_yes_or_no:
        return []
    counts = evidence.figures.counts
    return [
        Concern("serious", counts[name].cases, {"kind": "class", "label": name})
        for name, changes in comparison.per_class.items()
        if name in counts and fell(changes, comparison.class_metric)
    ]


def _fall_in_a_mixed_outcome(evidence: FindingEvidence, comparison: Comparison) -> Concern | None:
    fallen = [metric for metric in (evidence.primary, ROC_AUC.id) if fell(comparison.metrics, metric)]
    if comparison.outcome != "mixed" or not fallen:
        return None
    return Concern("caution", evidence.cases, {"kind": "mixed", "metric": fallen[0]})


def weak_slice(evidence: FindingEvidence) -> Concern | None:
    weaknesses = evidence.weak_groups + evidence.segments
    if not weaknesses:
        return None
    far_worse = next(filter(is_far_worse, evidence.weak_groups), None)
    if far_worse:
        return Concern("serious", far_worse.among, {"segment": False, "number": len(weaknesses)})
    return Concern("caution", weaknesses[0].among, {"segment": _names_a_segment(evidence), "number": len(weaknesses)})


def _names_a_segment(evidence: FindingEvidence) -> bool:
    """A confirmed segment is named when it is much worse than the weakest whole group."""
    if not evidence.segments or not evidence.weak_groups:
        return bool(evidence.segments)
    segment, group = evidence.segments[0], evidence.weak_groups[0]
    return segment.kind == group.kind and segment.rate > MUCH_WORSE * group.rate

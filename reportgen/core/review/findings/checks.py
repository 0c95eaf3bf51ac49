"""Every check. Each has one template of the same name, under templates/findings."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from reportgen.core.result import Finding, Reading
from reportgen.core.review.findings import of_classes, of_model, of_parts, of_test
from reportgen.core.review.findings.evidence import Concern, FindingEvidence, ReadingEvidence

Evidence = TypeVar("Evidence")

GRAVEST_FIRST = ("serious", "caution", "note")
# Findings that are as grave, and affect as many cases, come in this order.
CHECKS: tuple[Callable[[FindingEvidence], Concern | None], ...] = (
    of_model.accuracy_paradox,
    of_model.fixed_answer,
    of_model.no_answer,
    of_test.same_baseline,
    of_model.no_skill,
    of_classes.never_predicted,
    of_classes.unknown_class,
    of_test.small_sample,
    of_classes.weak_class,
    of_classes.confused_pair,
    of_test.too_good,
    of_test.rows_set_aside,
    of_test.duplicate_ids,
    of_test.assumed,
    of_model.scores_reversed,
    of_model.miscalibrated,
    of_model.overfitting,
    of_parts.regression,
    of_parts.weak_slice,
)


def _raised(checks: Iterable[Callable[[Evidence], Concern | None]], evidence: Evidence) -> list[Finding]:
    findings = []
    for check in checks:
        if concern := check(evidence):
            findings.append(Finding(check.__name__, concern.severity, concern.affected, concern.facts))
    return findings


def findings_of(evidence: FindingEvidence) -> list[Finding]:
    return gravest_first(_raised(CHECKS, evidence))


def findings_of_the_reading(reading: Reading, cases: int) -> list[Finding]:
    """Those that need no truth. No guess is serious here, as training rows flatter no figure."""
    evidence = ReadingEvidence(reading, cases)
    guesses = [Finding("assumed", "caution", cases)] if any(note.assumed for note in reading.notes) else []
    return [*_raised([of_test.duplicate_ids], evidence), *guesses, *_raised([of_model.no_answer], evidence)]


def gravest_first(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=_place)


def _place(finding: Finding) -> tuple[int, bool, float]:
    """A regression leads the findings of its severity."""
    return GRAVEST_FIRST.index(finding.severity), finding.id != of_parts.regression.__name__, -finding.affected

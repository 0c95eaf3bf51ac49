"""Checks of single classes, and of pairs of them."""

from typing import Any

import numpy as np

from reportgen.core.data.arithmetic import amount
from reportgen.core.data.table import Table
from reportgen.core.data.tally import tally
from reportgen.core.metrics.shares import RECALL
from reportgen.core.review.findings.evidence import MATERIAL_SHARE, Concern, FindingEvidence
from reportgen.core.uncertainty.intervals import TAIL

MOST_NAMED = 5
FAR_BELOW = 0.1
"""How far a weak class's recall is under the median. It must be clearly MATERIAL_SHARE under it, too."""
CONFUSED_SHARE = 0.25
CONFUSED_RATIO = 1.5
"""A confused pair has that share of the mistakes, and this many times the share that its size would give it."""


def _naming(classes: list[str]) -> dict[str, Any]:
    return {"classes": classes[:MOST_NAMED], "number": len(classes)}


def never_predicted(evidence: FindingEvidence) -> Concern | None:
    counts = evidence.figures.counts
    silent = [name for name in evidence.true_classes if not counts[name].predicted]
    if not evidence.table or not silent:
        return None
    affected = evidence.cases_in(silent)
    is_serious = evidence.task.is_yes_or_no or affected >= MATERIAL_SHARE * evidence.cases
    silent.sort(key=lambda name: -counts[name].actual)
    return Concern("serious" if is_serious else "caution", affected, _naming(silent))


def unknown_class(evidence: FindingEvidence) -> Concern | None:
    """An answer that is never true."""
    counts = evidence.figures.counts
    unknown = [name for name in counts if counts[name].fp and not counts[name].actual]
    if not unknown:
        return None
    unknown.sort(key=lambda name: -counts[name].fp)
    return Concern("caution", sum(counts[name].fp for name in unknown), _naming(unknown))


def weak_class(evidence: FindingEvidence) -> Concern | None:
    """The classes share a one-sided level of 0.05 (Bonferroni). One that is never predicted has its own finding."""
    table = evidence.table
    if not table or evidence.task.is_yes_or_no:
        return None
    compared = table.averaged & (table.totals.actual > 0)
    if compared.sum() < 3:
        return None
    recalls = RECALL.compute(table.totals)
    typical = float(np.median(recalls[compared]))
    at_best = evidence.uncertainty.upper_bounds(table, RECALL, tail=2 * TAIL / compared.sum())
    is_low = (at_best < typical - MATERIAL_SHARE) & (recalls < typical - FAR_BELOW)
    is_weak = compared & is_low & (table.totals.predicted > 0)
    weak = [table.cases.classes[label] for label in np.argsort(recalls, kind="stable") if is_weak[label]]
    return Concern("caution", evidence.cases_in(weak), _naming(weak) | {"typical": typical}) if weak else None


def confused_pair(evidence: FindingEvidence) -> Concern | None:
    """Two classes that are taken for each other far more than their sizes explain. Of grades, that is expected."""
    table, overall, task = evidence.table, evidence.figures.overall, evidence.task
    classes = len(evidence.true_classes)
    if not table or not overall or not task.picks_one_of_many or task.is_ordered or classes < 3:
        return None
    pair, mistakes = _most_confused(table)
    if not pair or not overall.wrong:
        return None
    share = mistakes / overall.wrong
    share_by_size = sum(evidence.figures.counts[name].actual for name in pair) / overall.total / (classes - 1)
    at_least = evidence.uncertainty.least_share_of_mistakes(table, share)
    if at_least < max(CONFUSED_SHARE, CONFUSED_RATIO * share_by_size):
        return None
    return Concern("note", amount(mistakes), {"classes": pair, "share": share})


def _most_confused(table: Table) -> tuple[list[str], float]:
    """The pair, if any, with the most mistakes in both directions, and their weight. The background is in none."""
    cases = table.cases
    ends = np.sort([table.truth, table.prediction], axis=0)
    is_confusion = ~table.is_right & ~table.is_unanswered & (ends != cases.background).all(0)
    if not is_confusion.any():
        return [], 0.0
    pairs = tally(list(ends[:, is_confusion]), table.mass.take(is_confusion))
    most = pairs.mass.weights.argmax()
    return sorted(cases.classes[labels[most]] for labels in pairs.keys), float(pairs.mass.weights[most])

"""Both releases' figures, on the cases and settings that they can be compared on, and the overall changes."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from reportgen.core.data.cases import Baseline, Cases
from reportgen.core.measurement.measure import measure
from reportgen.core.measurement.validation.separation import with_gini
from reportgen.core.metrics.definition import Metric
from reportgen.core.result import Evaluation, Measured
from reportgen.core.review.comparison import unclustered
from reportgen.core.review.comparison.alike import Earlier, as_asked_now, on_classes
from reportgen.core.review.question import Question
from reportgen.core.uncertainty.changes import Changes, unpaired_changes
from reportgen.core.uncertainty.choice import uncertainty_of
from reportgen.core.uncertainty.interface import PairedTests


class Sides(Struct, frozen=True):
    cases: Cases
    """All of this release's, of which `new` may cover a part."""
    baseline: Baseline
    question: Question
    metrics: dict[str, Metric]
    new: Measured
    old: Earlier
    changes: Changes
    paired_tests: PairedTests | None
    appeared: list[str]
    """The true classes of this release's test alone."""
    vanished: list[str]
    """Those of the baseline's alone."""

    @property
    def have_answers(self) -> bool:
        return bool(self.new.overall and self.old.figures.overall)

    @property
    def has_default_cut(self) -> bool:
        return self.cases.default_cut or self.baseline.old.default_cut


def not_among(names: Iterable[str], others: Iterable[str]) -> list[str]:
    known = set(others)
    return [name for name in names if name not in known]


def side_by_side(
    cases: Cases, figures: Measured, baseline: Baseline, question: Question, metrics: dict[str, Metric]
) -> Sides:
    sides_of = _paired_sides if baseline.pair else _unpaired_sides
    return sides_of(cases, figures, baseline, question, metrics)


def _paired_sides(
    cases: Cases, figures: Measured, baseline: Baseline, question: Question, metrics: dict[str, Metric]
) -> Sides:
    """On the cases that both answered. A metric without a paired test keeps its unpaired change."""
    pair = baseline.pair
    assert pair and isinstance(baseline.old, Cases)
    old = Earlier(measure(pair.old, metrics.values()).figures, pair.old, {})
    new = figures if pair.new.mass.size == cases.mass.size else measure(pair.new, metrics.values()).figures
    tests = uncertainty_of(pair.new).against(pair.old)
    changes = unpaired_changes(new.metrics, old.figures.metrics, metrics) | tests.changes(list(metrics.values()))
    changes = with_gini(changes)
    old_weights = zip(baseline.old.classes, baseline.old.class_weights(), strict=True)
    vanished = not_among((name for name, weight in old_weights if weight), new.true_classes)
    return Sides(cases, baseline, question, metrics, new, old, changes, tests, [], vanished)


def _unpaired_sides(
    cases: Cases, figures: Measured, baseline: Baseline, question: Question, metrics: dict[str, Metric]
) -> Sides:
    """On the true classes that both tests hold."""
    if isinstance(baseline.old, Evaluation):
        whole_old = as_asked_now(baseline.old, question)
    else:
        whole_old = Earlier(measure(baseline.old, metrics.values()).figures, baseline.old, {})
    new_classes, old_classes = figures.true_classes, whole_old.figures.true_classes
    shared = set(new_classes) & set(old_classes)
    new = on_classes(figures, cases, shared, metrics.values())
    old = replace(whole_old, figures=on_classes(whole_old.figures, whole_old.cases, shared, metrics.values()))
    if unclustered.lacks_clusters(baseline.old, cases):
        old = replace(old, figures=unclustered.widened(old.figures, new))
    changes = unpaired_changes(new.metrics, old.figures.metrics, metrics)
    appeared, vanished = not_among(new_classes, old_classes), not_among(old_classes, new_classes)
    return Sides(cases, baseline, question, metrics, new, old, changes, None, appeared, vanished)

"""The figures of a release: on the whole test, those that lead, and those of its parts."""

from msgspec import Struct
from msgspec.structs import replace

from reportgen.core.data.cases import Cases, Study
from reportgen.core.data.table import Table
from reportgen.core.measurement.costs import costs_of
from reportgen.core.measurement.curves import score_analysis
from reportgen.core.measurement.groups import folds, group_metrics, groups
from reportgen.core.measurement.measure import measure
from reportgen.core.metrics.catalogue import catalogue, metric_named
from reportgen.core.metrics.definition import Metric
from reportgen.core.metrics.shares import ACCURACY
from reportgen.core.result import (
    Costs,
    Folds,
    Measured,
    Reading,
    ScoreAnalysis,
    Slices,
    Training,
    Weakness,
    undefined,
)
from reportgen.core.review.comparison.deciding import Deciding, decide
from reportgen.core.review.comparison.sides import Sides, side_by_side
from reportgen.core.review.headline import headline_of, usual_metric_of_answers, usual_primary
from reportgen.core.review.question import Question, question_of
from reportgen.core.review.refusals import refuse_unmeasured
from reportgen.core.review.rules import Rule, chosen_headline, chosen_primary, of_classes_in
from reportgen.core.review.weaknesses import weaknesses
from reportgen.core.uncertainty.changes import unpaired_changes
from reportgen.settings import Settings


class WholeTest(Struct, frozen=True):
    """This release, measured on all of its cases."""

    cases: Cases
    question: Question
    metrics: dict[str, Metric]
    figures: Measured
    table: Table | None
    costs: Costs | None
    scores: ScoreAnalysis | None


class Lead(Struct, frozen=True):
    """The figures that the report leads with. With a baseline, they depend on what can be compared."""

    primary: str
    headline: list[str]
    sides: Sides | None = None
    deciding: Deciding | None = None


class Parts(Struct, frozen=True):
    """The figures of parts of the data."""

    slices: Slices
    weak_groups: list[Weakness]
    segments: list[Weakness]
    folds: Folds | None
    training: Training | None


def whole_test(study: Study, settings: Settings) -> WholeTest:
    """The measurement holds a sorted copy of the scores, which is let go on return."""
    cases = study.cases
    metrics = catalogue(settings.beta, settings.prevalence)
    measurement = measure(cases, metrics.values())
    figures = _allowing_for_skipped_blanks(measurement.figures, study.reading)
    refuse_unmeasured([chosen_primary(settings), *chosen_headline(settings)], figures)
    costs = costs_of(measurement.table, settings) if measurement.table else None
    scores = score_analysis(cases, measurement.of_scores, settings, costs)
    return WholeTest(cases, question_of(study, settings), metrics, figures, measurement.table, costs, scores)


def _allowing_for_skipped_blanks(figures: Measured, reading: Reading) -> Measured:
    """A rate of no answers that left some of them out would mislead."""
    if "no_prediction" not in reading.left_out:
        return figures
    misleading = [metric for metric in figures.metrics if metric_named(metric).counts_unanswered]
    return replace(figures, metrics=figures.metrics | dict.fromkeys(misleading, undefined("blanks_left_out")))


def pinned_metrics(settings: Settings) -> list[str]:
    return list(dict.fromkeys(filter(None, [*chosen_headline(settings), chosen_primary(settings)])))


def lead_of(study: Study, whole: WholeTest, settings: Settings) -> Lead:
    cases, figures = whole.cases, whole.figures
    chosen, pinned = chosen_primary(settings), chosen_headline(settings)
    if not study.baseline:
        return Lead(chosen or usual_primary(cases, figures), headline_of(cases, figures, pinned, chosen))
    sides = side_by_side(cases, figures, study.baseline, whole.question, whole.metrics)
    deciding = decide(sides, chosen, usual_metric_of_answers(cases, figures))
    return Lead(deciding.metric, headline_of(cases, figures, pinned, deciding.metric), sides, deciding)


def parts_of(study: Study, whole: WholeTest, lead: Lead, rules: list[Rule], settings: Settings) -> Parts:
    cases = whole.cases
    shown = shown_for_parts(whole, lead)
    gated = [rule.metric.id for rule in rules if rule.column]
    metrics = group_metrics(cases, whole.metrics.values(), [*shown, *gated])
    slices = {
        name: groups(cases, column, metrics, settings.min_group, of_classes_in(name, rules))
        for name, column in cases.slices.items()
    }
    weak_groups, segments = weaknesses(cases)
    by_fold = folds(groups(cases, cases.fold, metrics, settings.min_group), shown) if cases.fold else None
    training = _training(study.training, whole, shown) if study.training else None
    return Parts(slices, weak_groups, segments, by_fold, training)


def shown_for_parts(whole: WholeTest, lead: Lead) -> list[str]:
    shown = [*lead.headline, lead.primary]
    if ACCURACY.id in whole.figures.metrics:
        shown.append(ACCURACY.id)
    return list(dict.fromkeys(shown))


def _training(cases: Cases, held_out: WholeTest, shown: list[str]) -> Training:
    trained = measure(cases, [metric for metric in held_out.metrics.values() if metric.id in shown]).figures
    return Training(trained.cases, unpaired_changes(trained.metrics, held_out.figures.metrics, shown))

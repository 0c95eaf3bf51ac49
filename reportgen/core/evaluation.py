"""Puts an Evaluation together: measures the release, reviews the figures, and fills in the result once."""

from msgspec import Struct
from msgspec.structs import replace

from reportgen.core.data.cases import Cases, Study
from reportgen.core.data.entities import entity_cases, kinds_of_mistakes
from reportgen.core.data.table import Table
from reportgen.core.measurement import mistakes
from reportgen.core.measurement.automation import automation
from reportgen.core.measurement.costs import costs_of
from reportgen.core.measurement.curves import score_analysis
from reportgen.core.measurement.examples import examples
from reportgen.core.measurement.groups import folds, group_metrics, groups
from reportgen.core.measurement.measure import averages_over_every_answer, measure
from reportgen.core.measurement.mistake_kinds import metrics_behind
from reportgen.core.measurement.wrong_cases import wrong_cases
from reportgen.core.metrics.catalogue import catalogue, metric_named
from reportgen.core.metrics.definition import Metric
from reportgen.core.metrics.shares import ACCURACY
from reportgen.core.result import (
    FORMAT,
    About,
    Comparison,
    Costs,
    Evaluation,
    Finding,
    Folds,
    Gate,
    Measured,
    Reading,
    ScoreAnalysis,
    Slices,
    Style,
    Training,
    Weakness,
    undefined,
)
from reportgen.core.review.comparison.compare import compare
from reportgen.core.review.comparison.deciding import Deciding, decide
from reportgen.core.review.comparison.sides import Sides, side_by_side
from reportgen.core.review.entities import figures_as_judged, per_entity
from reportgen.core.review.findings.checks import findings_of
from reportgen.core.review.findings.evidence import FindingEvidence
from reportgen.core.review.gates.evidence import GateEvidence
from reportgen.core.review.gates.verdict import gate_of, verdict_of
from reportgen.core.review.headline import headline_of, mistake_kinds, usual_metric_of_answers, usual_primary
from reportgen.core.review.question import Question, question_of
from reportgen.core.review.refusals import refuse_unmeasured, refuse_what_cannot_apply
from reportgen.core.review.rules import Rule, chosen_headline, chosen_primary
from reportgen.core.review.trend import Past, ThisRelease, releases_up_to
from reportgen.core.review.weaknesses import weaknesses
from reportgen.core.review.withheld import confirmed, if_forced
from reportgen.core.uncertainty.changes import unpaired_changes
from reportgen.core.uncertainty.choice import uncertainty_of
from reportgen.settings import Settings

USUAL_STYLE = Style()
NO_PAST = Past()


class _WholeTest(Struct, frozen=True):
    """This release, measured on all of its cases."""

    cases: Cases
    question: Question
    metrics: dict[str, Metric]
    figures: Measured
    table: Table | None
    costs: Costs | None
    scores: ScoreAnalysis | None


class _Lead(Struct, frozen=True):
    """The figures that the report leads with. With a baseline, they depend on what can be compared."""

    primary: str
    headline: list[str]
    sides: Sides | None = None
    deciding: Deciding | None = None


class _Parts(Struct, frozen=True):
    """The figures of parts of the data."""

    slices: Slices
    weak_groups: list[Weakness]
    segments: list[Weakness]
    folds: Folds | None
    training: Training | None


def evaluate_study(
    study: Study, settings: Settings, rules: list[Rule], about: About, style: Style = USUAL_STYLE, past: Past = NO_PAST
) -> Evaluation:
    cases = study.cases
    refuse_what_cannot_apply(cases, settings, rules)
    rules = [rule.among(cases.slices) for rule in rules]
    whole = _whole_test(study, settings)
    lead = _lead(study, whole, settings)
    parts = _parts(study, whole, lead, rules, settings)
    comparison, gates = _comparison_and_gates(whole, lead, parts.slices, rules, settings)
    figures, question, table = whole.figures, whole.question, whole.table
    followed = [*lead.headline, lead.primary]
    release = ThisRelease(about, cases.task, question, figures.cases, figures.metrics, followed, study.clusters)
    return Evaluation(
        format=FORMAT,
        task=cases.task.name,
        cases=figures.cases,
        classes=cases.classes,
        positive=question.positive,
        matrix=mistakes.matrix(table),
        metrics=figures.metrics,
        per_class={name: estimates for name, estimates in figures.per_class.items() if name in figures.counts},
        findings=_findings(whole, lead, parts, comparison, rules, settings),
        slices=parts.slices,
        comparison=comparison,
        gates=gates,
        verdict=verdict_of(gates),
        counts=figures.counts,
        overall=figures.overall,
        primary=lead.primary,
        headline=lead.headline,
        weakest=mistakes.weakest_first(figures, question.background),
        min_group=settings.min_group,
        about=about,
        reading=replace(study.reading, notes=[*study.reading.notes, *past.notes]),
        style=style,
        pinned=_pinned(settings),
        minority=mistakes.minority(cases, figures),
        clusters=study.clusters,
        grades=cases.grades,
        entities=figures.entities and replace(figures.entities, mistakes=kinds_of_mistakes(cases)),
        per_entity=per_entity(figures),
        threshold=cases.threshold,
        default_cut=cases.default_cut,
        averages_over="truth",
        averages_over_every_answer=averages_over_every_answer(table, figures.metrics, whole.metrics.values()),
        background=question.background,
        beta=settings.beta,
        prevalence=settings.prevalence,
        overview=mistakes.overview(table),
        label_pairs=mistakes.label_pairs(table),
        scores=whole.scores,
        min_confidence=settings.min_confidence,
        automation=automation(cases, settings),
        costs=whole.costs,
        weak_groups=parts.weak_groups,
        segments=parts.segments,
        training=parts.training,
        folds=parts.folds,
        trend=releases_up_to(release, past.results),
        examples=examples(wrong_cases(study), settings.example_count),
    )


def _whole_test(study: Study, settings: Settings) -> _WholeTest:
    """The measurement holds a sorted copy of the scores, which is let go on return."""
    cases = study.cases
    metrics = catalogue(settings.beta, settings.prevalence)
    measurement = measure(cases, metrics.values())
    figures = _allowing_for_skipped_blanks(measurement.figures, study.reading)
    refuse_unmeasured([chosen_primary(settings), *chosen_headline(settings)], figures)
    costs = costs_of(measurement.table, settings) if measurement.table else None
    scores = score_analysis(cases, measurement.of_scores, settings, costs)
    return _WholeTest(cases, question_of(study, settings), metrics, figures, measurement.table, costs, scores)


def _allowing_for_skipped_blanks(figures: Measured, reading: Reading) -> Measured:
    """A rate of no answers that left some of them out would mislead."""
    if "no_prediction" not in reading.left_out:
        return figures
    misleading = [metric for metric in figures.metrics if metric_named(metric).counts_unanswered]
    return replace(figures, metrics=figures.metrics | dict.fromkeys(misleading, undefined("blanks_left_out")))


def _pinned(settings: Settings) -> list[str]:
    return list(dict.fromkeys(filter(None, [*chosen_headline(settings), chosen_primary(settings)])))


def _lead(study: Study, whole: _WholeTest, settings: Settings) -> _Lead:
    cases, figures = whole.cases, whole.figures
    chosen, pinned = chosen_primary(settings), chosen_headline(settings)
    if not study.baseline:
        return _Lead(chosen or usual_primary(cases, figures), headline_of(cases, figures, pinned, chosen))
    sides = side_by_side(cases, figures, study.baseline, whole.question, whole.metrics)
    deciding = decide(sides, chosen, usual_metric_of_answers(cases, figures))
    return _Lead(deciding.metric, headline_of(cases, figures, pinned, deciding.metric), sides, deciding)


def _parts(study: Study, whole: _WholeTest, lead: _Lead, rules: list[Rule], settings: Settings) -> _Parts:
    cases = whole.cases
    shown = _shown_for_parts(whole, lead)
    gated = [rule.metric.id for rule in rules if rule.column]
    metrics = group_metrics(cases, whole.metrics.values(), [*shown, *gated])
    gated_by_class = {rule.column for rule in rules if rule.label}
    slices = {
        name: groups(cases, column, metrics, settings.min_group, by_class=name in gated_by_class)
        for name, column in cases.slices.items()
    }
    weak_groups, segments = weaknesses(cases)
    by_fold = folds(groups(cases, cases.fold, metrics, settings.min_group), shown) if cases.fold else None
    training = _training(study.training, whole, shown) if study.training else None
    return _Parts(slices, weak_groups, segments, by_fold, training)


def _shown_for_parts(whole: _WholeTest, lead: _Lead) -> list[str]:
    shown = [*lead.headline, lead.primary]
    if ACCURACY.id in whole.figures.metrics:
        shown.append(ACCURACY.id)
    return list(dict.fromkeys(shown))


def _training(cases: Cases, held_out: _WholeTest, shown: list[str]) -> Training:
    trained = measure(cases, [metric for metric in held_out.metrics.values() if metric.id in shown]).figures
    return Training(trained.cases, unpaired_changes(trained.metrics, held_out.figures.metrics, shown))


def _comparison_and_gates(
    whole: _WholeTest, lead: _Lead, slices: Slices, rules: list[Rule], settings: Settings
) -> tuple[Comparison | None, list[Gate]]:
    """Both must also hold where no answer is withheld."""
    forced = if_forced(whole.cases, lead.sides, lead.primary, rules, settings)
    comparison = None
    if lead.sides and lead.deciding:
        gated = {rule.metric.id for rule in rules if rule.is_change and (rule.label or rule.column)}
        as_answered = compare(lead.sides, lead.deciding, slices, gated, settings, whole.costs)
        comparison = confirmed(as_answered, lead.primary, forced)
    scored_cases = whole.scores.cases if whole.scores else 0
    evidence = GateEvidence(whole.cases.task, whole.question, whole.figures, scored_cases, slices, comparison)
    return comparison, [gate_of(rule, evidence, forced, settings) for rule in rules]


def _on_page_one(whole: _WholeTest, rules: list[Rule], settings: Settings) -> list[str]:
    pictured = metrics_behind(mistake_kinds(whole.cases, whole.figures))
    gated = [rule.metric.id for rule in rules if not (rule.label or rule.column or rule.is_change)]
    return [metric for metric in [*pictured, *_pinned(settings), *gated] if metric in whole.figures.metrics]


def _judged(whole: _WholeTest) -> tuple[Cases, Table | None]:
    """The entities, where tagged tokens make any, and otherwise the rows."""
    if whole.cases.spans:
        (entities,) = entity_cases(whole.cases)
        if entities.mass.size:
            return entities, Table.of(entities)
    return whole.cases, whole.table


def _findings(
    whole: _WholeTest, lead: _Lead, parts: _Parts, comparison: Comparison | None, rules: list[Rule], settings: Settings
) -> list[Finding]:
    judged, table = _judged(whole)
    evidence = FindingEvidence(
        task=whole.cases.task,
        positive=whole.question.positive,
        reading=whole.question.reading,
        figures=figures_as_judged(whole.figures),
        table=table,
        uncertainty=uncertainty_of(judged),
        headline=lead.headline,
        on_page_one=_on_page_one(whole, rules, settings),
        primary=lead.primary,
        min_group=settings.min_group,
        costs=whole.costs,
        scores=whole.scores,
        slices=parts.slices,
        weak_groups=parts.weak_groups,
        segments=parts.segments,
        training=parts.training,
        comparison=comparison,
    )
    return findings_of(evidence)

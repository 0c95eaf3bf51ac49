"""Puts an Evaluation together: measures the release, reviews the figures, and fills in the result once."""

from msgspec.structs import replace

from reportgen.core.data.cases import Study
from reportgen.core.data.entities import kinds_of_mistakes
from reportgen.core.measurement import mistakes
from reportgen.core.measurement.automation import automation
from reportgen.core.measurement.examples import examples
from reportgen.core.measurement.measure import averages_over_every_answer
from reportgen.core.measurement.wrong_cases import wrong_cases
from reportgen.core.result import (
    FORMAT,
    About,
    Evaluation,
    Style,
)
from reportgen.core.review.entities import per_entity
from reportgen.core.review.findings.checks import gravest_first
from reportgen.core.review.gates.verdict import verdict_of
from reportgen.core.review.refusals import refuse_what_cannot_apply
from reportgen.core.review.rules import Rule
from reportgen.core.review.trend import Past, ThisRelease, releases_up_to, runs_of_this_version
from reportgen.core.stages.judging import comparison_and_gates, findings_of_the_test
from reportgen.core.stages.measuring import (
    lead_of,
    parts_of,
    pinned_metrics,
    whole_test,
)
from reportgen.core.stages.over_time import findings_over_time, watched_if_asked
from reportgen.core.watch.without_truth import evaluate_output
from reportgen.settings import Settings

USUAL_STYLE = Style()
NO_PAST = Past()


def evaluate_study(
    study: Study, settings: Settings, rules: list[Rule], about: About, style: Style = USUAL_STYLE, past: Past = NO_PAST
) -> Evaluation:
    cases = study.cases
    rules = [rule.among(cases.slices) for rule in rules]
    runs = runs_of_this_version(past.results, about, cases.name_of(cases.positive))
    if not study.has_truth:
        noted = replace(study, reading=replace(study.reading, notes=[*study.reading.notes, *past.notes]))
        return evaluate_output(noted, settings, rules, about, style, runs)
    refuse_what_cannot_apply(cases, settings, rules)
    whole = whole_test(study, settings)
    lead = lead_of(study, whole, settings)
    parts = parts_of(study, whole, lead, rules, settings)
    seen = watched_if_asked(study, whole, lead, rules, runs, settings)
    comparison, gates = comparison_and_gates(study, whole, lead, parts.slices, seen, rules, settings)
    figures, question, table = whole.figures, whole.question, whole.table
    followed = [*lead.headline, lead.primary]
    periods = seen.periods if seen else {}
    release = ThisRelease(
        about,
        cases.task,
        question,
        figures.cases,
        figures.metrics,
        followed,
        study.clusters,
        verdict_of(gates),
        bool(periods),
    )
    findings = findings_of_the_test(whole, lead, parts, comparison, rules, settings)
    return Evaluation(
        format=FORMAT,
        task=cases.task.name,
        cases=figures.cases,
        classes=cases.classes,
        positive=question.positive,
        matrix=mistakes.matrix(table),
        metrics=figures.metrics | (seen.metrics if seen else {}),
        per_class={name: estimates for name, estimates in figures.per_class.items() if name in figures.counts},
        findings=gravest_first(findings + findings_over_time(study, whole, lead, seen, settings)),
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
        pinned=pinned_metrics(settings),
        minority=mistakes.minority(cases, figures),
        clusters=study.clusters,
        grades=cases.grades,
        entities=figures.entities and replace(figures.entities, mistakes=kinds_of_mistakes(cases)),
        per_entity=per_entity(figures),
        threshold=cases.written_threshold,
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
        periods=periods,
        watch=seen.watch if seen else None,
        low_is_positive=cases.low_is_positive,
    )

"""The comparison, the gates and the findings of a measured release."""

from reportgen.core.data.cases import Cases, Study
from reportgen.core.data.entities import entity_cases
from reportgen.core.data.table import Table
from reportgen.core.measurement.mistake_kinds import metrics_behind
from reportgen.core.result import (
    Comparison,
    Finding,
    Gate,
    Slices,
)
from reportgen.core.review.comparison.compare import compare
from reportgen.core.review.entities import figures_as_judged
from reportgen.core.review.findings.checks import findings_of
from reportgen.core.review.findings.evidence import FindingEvidence
from reportgen.core.review.gates.evidence import GateEvidence
from reportgen.core.review.gates.verdict import gate_of
from reportgen.core.review.headline import mistake_kinds
from reportgen.core.review.rules import Rule
from reportgen.core.review.withheld import confirmed, if_forced
from reportgen.core.stages.measuring import (
    Lead,
    Parts,
    WholeTest,
    pinned_metrics,
)
from reportgen.core.uncertainty.choice import uncertainty_of
from reportgen.core.watch.watching import Watched
from reportgen.core.watch.without_truth import gate_without_truth
from reportgen.settings import Settings


def comparison_and_gates(
    study: Study,
    whole: WholeTest,
    lead: Lead,
    slices: Slices,
    seen: Watched | None,
    rules: list[Rule],
    settings: Settings,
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

    def gate(rule: Rule) -> Gate:
        if rule.metric.needs_truth:
            return gate_of(rule, evidence, forced, settings)
        return gate_without_truth(rule, study, seen.metrics if seen else {}, settings)

    return comparison, list(map(gate, rules))


def _on_page_one(whole: WholeTest, rules: list[Rule], settings: Settings) -> list[str]:
    pictured = metrics_behind(mistake_kinds(whole.cases, whole.figures))
    gated = [rule.metric.id for rule in rules if not (rule.label or rule.column or rule.is_change)]
    return [metric for metric in [*pictured, *pinned_metrics(settings), *gated] if metric in whole.figures.metrics]


def _judged(whole: WholeTest) -> tuple[Cases, Table | None]:
    """The entities, where tagged tokens make any, and otherwise the rows."""
    if whole.cases.spans:
        (entities,) = entity_cases(whole.cases)
        if entities.mass.size:
            return entities, Table.of(entities)
    return whole.cases, whole.table


def findings_of_the_test(
    whole: WholeTest, lead: Lead, parts: Parts, comparison: Comparison | None, rules: list[Rule], settings: Settings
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

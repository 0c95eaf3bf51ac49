"""The result for answers of which no truth has arrived, and the gates that need none."""

from collections.abc import Sequence

from msgspec.structs import replace

from reportgen.core.data.cases import Cases, Study
from reportgen.core.measurement.groups import groups
from reportgen.core.metrics.of_scores import PSI
from reportgen.core.metrics.shares import SELECTION_RATE
from reportgen.core.result import FORMAT, About, Counts, Evaluation, Gate, Matrix, Measured, Metrics, Slices, Style
from reportgen.core.review.findings.checks import findings_of_the_reading, gravest_first
from reportgen.core.review.gates.evidence import GateEvidence
from reportgen.core.review.gates.verdict import gate_of, unmet, verdict_of
from reportgen.core.review.question import question_of
from reportgen.core.review.rules import Rule, of_classes_in
from reportgen.core.watch.watching import shift, watched
from reportgen.settings import Settings

OF_THE_TRUTH = ("no_truth", "no_labels", "pending")


def _flagged_by_group(cases: Cases, columns: Sequence[str], rules: list[Rule], min_group: int) -> Slices:
    """Counts of mistakes would be made up, and are dropped."""
    slices = {}
    for column in columns:
        measured = groups(cases, cases.slices[column], [SELECTION_RATE], min_group, of_classes_in(column, rules))
        slices[column] = {value: replace(group, mistakes={}) for value, group in measured.items()}
    return slices


def gate_without_truth(rule: Rule, study: Study, metrics: Metrics, settings: Settings) -> Gate:
    """Judged on every case that got an answer, whether its truth has come or not."""
    cases = study.output.cases if study.output else study.cases
    answered = cases.answered()
    cases = answered if answered.mass.size else cases
    whole = groups(cases, cases.as_one_group(), [SELECTION_RATE], 0, [(SELECTION_RATE, "*")])[""]
    left_out = study.reading.left_out
    if study.output:
        left_out = {why: count for why, count in left_out.items() if why not in OF_THE_TRUTH}
    question = replace(question_of(study, settings), reading=replace(study.reading, left_out=left_out))
    counts = dict.fromkeys(cases.classes, Counts(1, 0, 0, 0, 0))  # They only say which classes a rule covers.
    figures = Measured(whole.cases, whole.metrics | metrics, whole.per_class, counts, None)
    slices = _flagged_by_group(cases, [rule.column] if rule.column else [], [rule], settings.min_group)
    return gate_of(rule, GateEvidence(cases.task, question, figures, whole.cases, slices, None), None, settings)


def evaluate_output(
    study: Study, settings: Settings, rules: list[Rule], about: About, style: Style, runs: Sequence[Evaluation]
) -> Evaluation:
    assert study.output
    cases = study.cases
    seen = watched(study.output, [], runs, settings.min_group)
    gates = [
        unmet(rule, "no_truth") if rule.metric.needs_truth else gate_without_truth(rule, study, seen.metrics, settings)
        for rule in rules
    ]
    answered = cases.answered()
    has_flags = cases.positive is not None and answered.mass.size > 0
    return Evaluation(
        format=FORMAT,
        task=cases.task.name,
        cases=cases.mass.cases,
        classes=cases.classes,
        positive=cases.name_of(cases.positive),
        matrix=Matrix([]),
        metrics=seen.metrics,
        per_class={},
        findings=gravest_first([*shift(seen.watch), *findings_of_the_reading(study.reading, cases.mass.cases)]),
        slices=_flagged_by_group(answered, list(cases.slices), [], settings.min_group) if has_flags else {},
        comparison=None,
        gates=gates,
        verdict=verdict_of(gates),
        counts={},
        overall=None,
        primary=PSI.id,
        headline=list(seen.metrics),
        weakest=[],
        min_group=settings.min_group,
        about=about,
        reading=study.reading,
        style=style,
        pinned=[],
        clusters=study.clusters,
        threshold=cases.written_threshold,
        default_cut=cases.default_cut,
        periods=seen.periods,
        watch=seen.watch,
        has_truth=False,
        low_is_positive=cases.low_is_positive,
    )

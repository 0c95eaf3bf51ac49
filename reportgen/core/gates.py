"""Judging release criteria. Whatever cannot be measured is not met."""

from collections.abc import Iterator

from msgspec.structs import replace

from reportgen.core.changes import unpaired
from reportgen.core.metrics import needs_scores
from reportgen.core.result import Change, Estimate, Evaluation, Gate, Metrics, undefined
from reportgen.core.rules import Rule

ROUNDING = 1e-12
Judged = tuple[list[str], Estimate | Change]


def _holds(rule: Rule, value: float) -> bool:
    margin = value - rule.bound if rule.operator.startswith(">") else rule.bound - value
    return margin >= -ROUNDING if rule.operator.endswith("=") else margin > ROUNDING


def _figures(rule: Rule, result: Evaluation) -> Iterator[Judged]:
    """Each figure that the rule covers, with the class and group that it belongs to."""
    is_change, comparison = rule.part.startswith("change"), result.comparison
    scopes: list[tuple[list[str], Metrics | dict[str, Change], dict[str, Metrics] | dict[str, dict[str, Change]]]]
    if rule.column is None:
        source = comparison if is_change and comparison else result
        scopes = [([], source.metrics, source.per_class)]
    else:
        changes = comparison.slices.get(rule.column, {}) if comparison else {}
        scopes = [
            ([value], changes.get(value, {}) if is_change else group.metrics, group.per_class)
            for value, group in result.slices[rule.column].items()
            if not group.small
        ]
    labels = [name for name in result.classes if name != result.background] if rule.label == "*" else [rule.label]
    for group, metrics, per_class in scopes:
        for label in labels:
            own = metrics if label is None else per_class.get(label, {})
            why = "class_absent" if label is not None and label not in result.classes else "not_measured"
            yield [*group, *([label] if label and rule.label == "*" else [])], own.get(rule.metric.id, undefined(why))


def _gap(rule: Rule, figures: list[Judged]) -> list[Judged]:
    if lacking := [pair for pair in figures if pair[1].value is None]:
        return lacking
    if len(figures) < 2:
        return []
    ranked = sorted(figures, key=lambda pair: pair[1].value or 0)
    (bottom, least), (top, most) = ranked[0], ranked[-1]
    gap = unpaired(rule.metric.id, *(Estimate(one.value, one.low, one.high) for one in (most, least)))
    return [([*top, *bottom], Estimate(gap.value, None if gap.low is None else max(gap.low, 0.0), gap.high))]


def _judge(rule: Rule, result: Evaluation, missing_allowed: float) -> Gate:
    figures = list(_figures(rule, result))
    if rule.part == "gap":
        figures = _gap(rule, figures)
    small = [value for value, group in result.slices.get(rule.column or "", {}).items() if group.small]
    gate = Gate(rule.text, False, rule.metric.id, rule.part, rule.operator, rule.bound, rule.label, rule.column)
    gate = replace(gate, not_judged=small)
    if not figures:
        return replace(gate, why="no_group_judged")
    end = "low" if rule.part.endswith("low") else "high" if rule.part.endswith("high") else "value"
    values: list[float | None] = [getattr(figure, end) for _, figure in figures]
    direction = 1 if rule.operator.startswith(">") else -1
    order = sorted(range(len(values)), key=lambda index: (values[index] is not None, direction * (values[index] or 0)))
    failing = [index for index in order if (value := values[index]) is None or not _holds(rule, value)]

    def could_flip(index: int) -> bool:
        figure = figures[index][1]
        return (
            figure.low is not None and figure.high is not None and _holds(rule, figure.low) != _holds(rule, figure.high)
        )

    where, worst = figures[order[0]]
    gate = replace(
        gate,
        met=not failing,
        measured=values[order[0]],
        low=worst.low,
        high=worst.high,
        within_noise=all(map(could_flip, failing)) if failing else any(map(could_flip, order)),
        worst=where,
        failing=[" / ".join(figures[index][0]) for index in failing if figures[index][0]],
        why=worst.why if values[order[0]] is None else None,
    )
    unanswered = result.reading.left_out.get("no_prediction", 0)
    expected = result.cases + unanswered
    if needs_scores(rule.metric):
        unanswered += result.cases - (result.scores.cases if result.scores else 0)
    if gate.met and unanswered > (missing_allowed if missing_allowed >= 1 else missing_allowed * expected):
        return replace(gate, met=False, within_noise=False, why="missing_predictions")
    return gate


def judged(result: Evaluation, rules: list[Rule], missing_allowed: float) -> Evaluation:
    gates = [_judge(rule, result, missing_allowed) for rule in rules]
    return replace(result, gates=gates, verdict=None if not gates else "pass" if all(g.met for g in gates) else "fail")

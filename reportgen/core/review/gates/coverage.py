"""The figures that a rule covers: one, or one for each class, group or both."""

import math
from collections.abc import Iterator, Mapping

from msgspec import Struct

from reportgen.core.metrics.of_entities import OfEntities
from reportgen.core.result import Change, Counts, Estimate, undefined
from reportgen.core.review.gates.evidence import GateEvidence
from reportgen.core.review.rules import BETWEEN_GROUPS, Rule
from reportgen.core.uncertainty.changes import unpaired

Figure = Estimate | Change


class Covered(Struct, frozen=True, gc=False):
    """A gate may cover a million. With tuples inside, they give the garbage collector nothing to go through."""

    place: tuple[str, ...]
    """Its group and class, where the rule covers several."""
    figure: Figure
    extremes: tuple[float, ...] = ()


class _Scope(Struct, frozen=True):
    """The whole test, or one group."""

    place: tuple[str, ...]
    metrics: Mapping[str, Figure]
    per_class: Mapping[str, Mapping[str, Figure]]


def covered_by(rule: Rule, evidence: GateEvidence) -> list[Covered]:
    if rule.is_change and not evidence.comparison:
        return [Covered((), undefined("no_baseline"))]
    covered = [figure for scope in _scopes(rule, evidence) for figure in _in_scope(rule, evidence, scope)]
    return _between_the_extremes(rule, covered) if rule.part in BETWEEN_GROUPS else covered


def _scopes(rule: Rule, evidence: GateEvidence) -> Iterator[_Scope]:
    """Groups that are too small to judge are left out."""
    comparison = evidence.comparison if rule.is_change else None
    if rule.column is None:
        whole = comparison or evidence.figures
        yield _Scope((), whole.metrics, whole.per_class)
        return
    for value, group in evidence.slices[rule.column].items():
        if group.small:
            continue
        if comparison:
            yield _Scope((value,), comparison.slices.get(rule.column, {}).get(value, {}), {})
        else:
            yield _Scope((value,), group.metrics, group.per_class)


def _in_scope(rule: Rule, evidence: GateEvidence, scope: _Scope) -> list[Covered]:
    if rule.label is None:
        return [Covered(scope.place, scope.metrics.get(rule.metric.id, undefined("not_measured")))]
    if rule.label != "*":
        return [Covered(scope.place, _of_class(rule, evidence, scope, rule.label))]
    return [
        Covered((*scope.place, name), _of_class(rule, evidence, scope, name)) for name in _every_class(rule, evidence)
    ]


def _vanished(rule: Rule, evidence: GateEvidence) -> list[str]:
    return evidence.comparison.vanished if rule.is_change and evidence.comparison else []


def _counts_for(rule: Rule, evidence: GateEvidence) -> dict[str, Counts]:
    """Of the types, for a metric of entities, and otherwise of the classes."""
    entities = evidence.figures.entities
    return entities.counts if entities and isinstance(rule.metric, OfEntities) else evidence.figures.counts


def _of_class(rule: Rule, evidence: GateEvidence, scope: _Scope, name: str) -> Figure:
    if name in _vanished(rule, evidence):
        return undefined("class_vanished")
    if name not in _counts_for(rule, evidence):
        entities = evidence.figures.entities
        return undefined("type_of_entity" if entities and name in entities.counts else "class_absent")
    figure = scope.per_class.get(name, {}).get(rule.metric.id)
    if figure is not None:
        return figure
    is_measured = rule.column and not rule.is_change and rule.metric.id in evidence.figures.per_class.get(name, {})
    return undefined(rule.metric.why_undefined if is_measured else "not_measured")


def _every_class(rule: Rule, evidence: GateEvidence) -> list[str]:
    question = evidence.question
    names = _counts_for(rule, evidence)
    classes = [name for name in names if question.has_declared_classes or not _is_stray(rule, evidence, name)]
    return [name for name in dict.fromkeys([*classes, *_vanished(rule, evidence)]) if name != question.background]


def _is_stray(rule: Rule, evidence: GateEvidence, name: str) -> bool:
    """An answer that is never true is no class. As one label among several it still has a precision to answer for."""
    counts = _counts_for(rule, evidence)[name]
    if counts.actual or evidence.task.is_yes_or_no:
        return False
    if evidence.task.picks_one_of_many:
        return True
    figure = evidence.figures.per_class[name].get(rule.metric.id)
    return bool(counts.fp) and (figure is None or figure.value is None or rule.is_change)


def _between_the_extremes(rule: Rule, groups: list[Covered]) -> list[Covered]:
    """Between the highest group and the lowest. A group without a figure stands in its place, and fails the gate."""
    if lacking := [group for group in groups if group.figure.value is None]:
        return lacking
    if len(groups) < 2:
        return []
    lowest, *_, highest = sorted(groups, key=lambda group: group.figure.value or 0)
    if rule.part == "ratio":
        extremes = tuple(group.figure.value or 0.0 for group in (lowest, highest))
        return [Covered(lowest.place + highest.place, _ratio(lowest.figure, highest.figure), extremes)]
    gap = unpaired(rule.metric.id, _as_estimate(highest.figure), _as_estimate(lowest.figure))
    low = None if gap.low is None else max(gap.low, 0.0)
    return [Covered(highest.place + lowest.place, Estimate(gap.value, low, gap.high))]


def _ratio(lower: Figure, higher: Figure) -> Estimate:
    """The two reaches are squared and added as logarithms (Zou and Donner, Statistics in Medicine 27, 2008)."""
    if lower.value is None or not higher.value:
        return undefined("all_groups_zero")
    value = lower.value / higher.value
    if lower.low is None or lower.high is None or higher.low is None or higher.high is None:
        return Estimate(value, None, None, lower.why or higher.why)
    if not (lower.low and higher.low):
        return Estimate(value, 0.0, min(lower.high / higher.low, 1.0) if higher.low else 1.0)
    down = math.hypot(math.log(lower.value / lower.low), math.log(higher.high / higher.value))
    up = math.hypot(math.log(lower.high / lower.value), math.log(higher.value / higher.low))
    return Estimate(value, value * math.exp(-down), min(value * math.exp(up), 1.0))


def _as_estimate(figure: Figure) -> Estimate:
    return Estimate(figure.value, figure.low, figure.high)

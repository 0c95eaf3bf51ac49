"""Judging release criteria. Whatever cannot be measured, or could not have failed, is not met."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from reportgen.core.result import Change, Estimate, Evaluation, Gate, undefined
from reportgen.core.review.rules import Rule
from reportgen.core.review.soundness import beyond_allowance, flaw
from reportgen.core.review.withheld import Forced
from reportgen.core.tasks.task import task_of
from reportgen.core.uncertainty.changes import unpaired
from reportgen.settings import Settings

ROUNDING = 1e-12
Figures = Mapping[str, Estimate | Change]


@dataclass(frozen=True)
class Covered:
    """A figure that a rule covers. `place` names its group and class, where the rule has several."""

    place: list[str]
    figure: Estimate | Change


def _holds(rule: Rule, value: float | None) -> bool:
    if value is None:
        return False
    margin = value - rule.bound if rule.operator.startswith(">") else rule.bound - value
    return margin >= -ROUNDING if rule.operator.endswith("=") else margin > ROUNDING


def _scopes(rule: Rule, result: Evaluation) -> Iterator[tuple[list[str], Figures, Mapping[str, Figures]]]:
    """The whole test, or each group that is large enough: its name, its figures and those of its classes."""
    comparison = result.comparison if rule.is_change else None
    if rule.column is None:
        source = comparison or result
        yield [], source.metrics, source.per_class
        return
    for value, group in result.slices[rule.column].items():
        if group.small:
            continue
        if comparison:
            yield [value], comparison.slices.get(rule.column, {}).get(value, {}), {}
        else:
            yield [value], group.metrics, group.per_class


def _is_stray(rule: Rule, result: Evaluation, label: str) -> bool:
    """An answer that is never true is no class. As one label among several it still has a precision to answer for."""
    if result.counts[label].actual or task_of(result).is_yes_or_no:
        return False
    if task_of(result).picks_one_of_many:
        return True
    figure = result.per_class[label].get(rule.metric.id)
    return bool(result.counts[label].fp) and (figure is None or figure.value is None or rule.is_change)


def _every_class(rule: Rule, result: Evaluation, are_declared: bool) -> list[str]:
    classes = [label for label in result.classes if are_declared or not _is_stray(rule, result, label)]
    vanished = result.comparison.vanished if rule.is_change and result.comparison else []
    return [name for name in dict.fromkeys([*classes, *vanished]) if name != result.background]


def _covered(rule: Rule, result: Evaluation, are_declared: bool) -> Iterator[Covered]:
    for group, figures, per_class in _scopes(rule, result):
        if rule.label is None:
            yield Covered(group, figures.get(rule.metric.id, undefined("not_measured")))
        elif rule.label == "*":
            for label in _every_class(rule, result, are_declared):
                yield Covered([*group, label], _of_class(rule, result, per_class, label))
        else:
            yield Covered(group, _of_class(rule, result, per_class, rule.label))


def _of_class(rule: Rule, result: Evaluation, per_class: Mapping[str, Figures], label: str) -> Estimate | Change:
    if rule.is_change and result.comparison and label in result.comparison.vanished:
        return undefined("class_vanished")
    if label not in result.counts:
        return undefined("class_absent")
    return per_class.get(label, {}).get(rule.metric.id, undefined("not_measured"))


def _widest_gap(rule: Rule, groups: list[Covered]) -> list[Covered]:
    if lacking := [one for one in groups if one.figure.value is None]:
        return lacking
    if len(groups) < 2:
        return []
    bottom, *_, top = sorted(groups, key=lambda one: one.figure.value or 0)
    most, least = (Estimate(one.figure.value, one.figure.low, one.figure.high) for one in (top, bottom))
    gap = unpaired(rule.metric.id, most, least)
    low = None if gap.low is None else max(gap.low, 0.0)
    return [Covered([*top.place, *bottom.place], Estimate(gap.value, low, gap.high))]


def _held_to_bound(rule: Rule, figure: Estimate | Change) -> float | None:
    if rule.part.endswith("low"):
        return figure.low
    return figure.high if rule.part.endswith("high") else figure.value


def _worst_first(rule: Rule, covered: list[Covered]) -> list[Covered]:
    direction = 1 if rule.operator.startswith(">") else -1

    def margin(one: Covered) -> float:
        value = _held_to_bound(rule, one.figure)
        return -float("inf") if value is None else direction * value

    return sorted(covered, key=margin)


def _could_flip(rule: Rule, figure: Estimate | Change) -> bool:
    return _holds(rule, figure.low) != _holds(rule, figure.high)


def _by_its_figures(rule: Rule, result: Evaluation, are_declared: bool) -> Gate:
    covered = list(_covered(rule, result, are_declared))
    covered = _worst_first(rule, _widest_gap(rule, covered) if rule.part == "gap" else covered)
    groups = result.slices[rule.column] if rule.column else {}
    gate = Gate(rule.text, False, rule.metric.id, rule.part, rule.operator, rule.bound, rule.label, rule.column)
    gate = replace(gate, not_judged=[value for value, group in groups.items() if group.small])
    if not covered:
        return replace(gate, why="no_group_judged")
    failing = [one for one in covered if not _holds(rule, _held_to_bound(rule, one.figure))]
    could_flip = [_could_flip(rule, one.figure) for one in failing or covered]
    worst, measured = covered[0].figure, _held_to_bound(rule, covered[0].figure)
    return replace(
        gate,
        met=not failing,
        measured=measured,
        low=worst.low,
        high=worst.high,
        within_noise=all(could_flip) if failing else any(could_flip),
        worst=covered[0].place,
        failing=[" / ".join(one.place) for one in failing if one.place],
        why=worst.why if measured is None else None,
    )


def _fails_if_forced(rule: Rule, forced: Forced | None, settings: Settings) -> tuple[str, int] | None:
    if not forced or not beyond_allowance(forced.withheld, forced.result.cases, settings.max_missing):
        return None
    if rule.is_change and not forced.result.comparison:
        return None
    gate = _by_its_figures(rule, forced.result, bool(settings.classes))
    return ("withheld_answers", forced.withheld) if gate.measured is not None and not gate.met else None


def _judge(rule: Rule, result: Evaluation, forced: Forced | None, settings: Settings) -> Gate:
    gate = _by_its_figures(rule, result, bool(settings.classes))
    if gate.met and (found := flaw(rule, result, settings) or _fails_if_forced(rule, forced, settings)):
        why, affected = found
        return replace(gate, met=False, within_noise=False, worst=[], why=why, affected=affected)
    return gate


def judged(result: Evaluation, rules: list[Rule], settings: Settings, forced: Forced | None = None) -> Evaluation:
    if not rules:
        return result
    gates = [_judge(rule, result, forced, settings) for rule in rules]
    return replace(result, gates=gates, verdict="pass" if all(gate.met for gate in gates) else "fail")

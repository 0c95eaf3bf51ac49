"""Holds figures to their bounds. Whatever cannot be measured, or could not have failed, is not met."""

import math
from typing import Literal

from msgspec.structs import replace

from reportgen.core.data.arithmetic import ROUNDING
from reportgen.core.result import Gate
from reportgen.core.review.allowances import beyond_allowance
from reportgen.core.review.gates.coverage import Covered, Figure, covered_by
from reportgen.core.review.gates.evidence import GateEvidence
from reportgen.core.review.gates.soundness import Flaw, first_flaw
from reportgen.core.review.rules import Rule
from reportgen.core.review.withheld import Forced
from reportgen.settings import Settings


def verdict_of(gates: list[Gate]) -> Literal["pass", "fail"] | None:
    if not gates:
        return None
    return "pass" if all(gate.met for gate in gates) else "fail"


MOST_NAMED = 1000


def gate_of(rule: Rule, evidence: GateEvidence, forced: Forced | None, settings: Settings) -> Gate:
    gate = _by_its_figures(rule, evidence)
    if not gate.met:
        return gate
    flaw = first_flaw(rule, evidence, settings) or _fails_if_forced(rule, evidence, forced, settings)
    if flaw is None:
        return gate
    return replace(gate, met=False, within_noise=False, worst=[], why=flaw.why, affected=flaw.cases)


def unmet(rule: Rule, why: str) -> Gate:
    return Gate(
        rule.text, False, rule.metric.id, rule.part, rule.operator, rule.bound, rule.label, rule.column, why=why
    )


def _by_its_figures(rule: Rule, evidence: GateEvidence) -> Gate:
    covered = sorted(covered_by(rule, evidence), key=lambda entry: _room(rule, entry.figure))
    groups = evidence.slices[rule.column] if rule.column else {}
    too_small = [value for value, group in groups.items() if group.small]
    gate = replace(unmet(rule, "no_group_judged"), not_judged=too_small)
    return _with_figures(gate, rule, covered) if covered else gate


def _with_figures(gate: Gate, rule: Rule, worst_first: list[Covered]) -> Gate:
    failing = [entry for entry in worst_first if not _holds(rule, _held_to_bound(rule, entry.figure))]
    worst = worst_first[0]
    measured = _held_to_bound(rule, worst.figure)
    return replace(
        gate,
        met=not failing,
        measured=measured,
        estimate=worst.figure.value,
        low=worst.figure.low,
        high=worst.figure.high,
        within_noise=_is_within_noise(rule, worst_first, failing),
        worst=list(worst.place),
        extremes=list(worst.extremes),
        failing=[" / ".join(entry.place) for entry in failing[:MOST_NAMED] if entry.place],
        more_failing=max(len(failing) - MOST_NAMED, 0),
        why=worst.figure.why if measured is None else None,
    )


def _held_to_bound(rule: Rule, figure: Figure) -> float | None:
    if rule.part.endswith("low"):
        return figure.low
    return figure.high if rule.part.endswith("high") else figure.value


def _holds(rule: Rule, value: float | None) -> bool:
    if value is None:
        return False
    margin = value - rule.bound if rule.is_floor else rule.bound - value
    return margin >= -ROUNDING if rule.operator.endswith("=") else margin > ROUNDING


def _room(rule: Rule, figure: Figure) -> float:
    """Least for the figure that does worst by the rule."""
    value = _held_to_bound(rule, figure)
    if value is None:
        return -math.inf
    return value if rule.is_floor else -value


def _is_within_noise(rule: Rule, covered: list[Covered], failing: list[Covered]) -> bool:
    """A met gate could have failed by any one figure. A failed one could have passed only by all that failed."""

    def could_flip(entry: Covered) -> bool:
        return _holds(rule, entry.figure.low) != _holds(rule, entry.figure.high)

    return all(map(could_flip, failing)) if failing else any(map(could_flip, covered))


def _fails_if_forced(rule: Rule, evidence: GateEvidence, forced: Forced | None, settings: Settings) -> Flaw | None:
    if not forced or not beyond_allowance(forced.withheld, evidence.figures.cases, settings.max_missing):
        return None
    if rule.is_change and not forced.comparison:
        return None
    # The real counts stay, since they say which classes the rule covers.
    figures = replace(evidence.figures, metrics=forced.figures.metrics, per_class=forced.figures.per_class)
    if_forced = replace(evidence, figures=figures, slices=forced.slices, comparison=forced.comparison)
    gate = _by_its_figures(rule, if_forced)
    return Flaw("withheld_answers", forced.withheld) if gate.measured is not None and not gate.met else None

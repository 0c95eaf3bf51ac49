"""The release criteria in words, and the verdict on them."""

from collections.abc import Iterable

from msgspec import Struct

from reportgen.core.result import Gate
from reportgen.document.context import Context
from reportgen.document.model.summary import Criterion, Statement
from reportgen.document.model.tables import Badge, Row, Table, Words
from reportgen.document.model.text import EMPTY, Text, literal
from reportgen.document.words import numbers
from reportgen.document.words.runs import as_text

EVERY_CLASS = "*"
RANGE_ENDS = {"low": "low", "high": "high", "change_low": "low", "change_high": "high"}


class Shape(Struct, frozen=True):
    """What a gate holds to its bound."""

    is_change: bool
    is_gap: bool
    is_ratio: bool
    is_for_every_class: bool
    range_end: str | None


def _shape(gate: Gate) -> Shape:
    return Shape(
        gate.part.startswith("change"),
        gate.part == "gap",
        gate.part == "ratio",
        gate.label == EVERY_CLASS,
        RANGE_ENDS.get(gate.part),
    )


def _measure(context: Context, gate: Gate) -> Text:
    return context.phrases("summary/gates")(
        "measure",
        metric=context.metric(gate.metric),
        shape=_shape(gate),
        label=gate.label,
        column=gate.column,
    )


def _figure(context: Context, gate: Gate, value: float | None) -> Text:
    """With enough decimals not to look like the bound."""
    metric = context.metric(gate.metric)
    shape = _shape(gate)
    if value is None:
        return context.wording.common("no_figure")
    if shape.is_ratio:
        return literal(numbers.percent(value, apart_from=gate.bound))
    if shape.is_change:
        return metric.change(value, gate.bound)
    if shape.is_gap:
        return metric.difference(value, gate.bound)
    return metric.figure(value, gate.bound)


def _estimate(context: Context, gate: Gate) -> Text:
    """Empty where a stored result holds only the end of the range."""
    if gate.estimate is None and gate.measured is not None:
        return EMPTY if _shape(gate).range_end else _figure(context, gate, gate.measured)
    return _figure(context, gate, gate.estimate)


def _required(context: Context, gate: Gate) -> Text:
    kind = {"range_end": _shape(gate).range_end, "is_floor": gate.operator.startswith(">")}
    return context.phrases("summary/gates")("for_whole_range", required=_bound(context, gate), **kind)


def _bound(context: Context, gate: Gate) -> Text:
    say = context.phrases("summary/gates")
    shape = _shape(gate)
    relation = say.pick("relations", gate.operator)
    if not context.metric(gate.metric).is_percentage and not shape.is_ratio:
        return say("required", relation=relation, bound=numbers.exact(gate.bound))
    if shape.is_change or shape.is_gap:
        kind = {"is_change": shape.is_change, "is_floor": gate.operator.startswith(">")}
        return say("required_points", relation=relation, points=100 * gate.bound, **kind)
    return say("required", relation=relation, bound=numbers.exact_percent(gate.bound))


def _likely_range(context: Context, gate: Gate) -> Text:
    metric = context.metric(gate.metric)
    shape = _shape(gate)
    if gate.low is None or gate.high is None:
        return context.phrases("summary/gates")("no_range")
    if shape.is_ratio:
        return context.wording.common("span", low=numbers.percent(gate.low), high=numbers.percent(gate.high))
    if shape.is_change:
        return metric.change_range(gate)
    if shape.is_gap:
        low, high = (numbers.difference(end, gate.metric) for end in (gate.low, gate.high))
        return context.wording.common("span", low=low, high=high)
    return metric.likely_range(gate)


def _worst_place(context: Context, gate: Gate) -> Text:
    return context.phrases("summary/gates")("place", worst=gate.worst, shape=_shape(gate), is_judged=not gate.why)


def criterion(context: Context, gate: Gate) -> Criterion:
    say = context.phrases("summary/gates")
    remarks = say(
        "remarks",
        reason=context.wording.reason(gate.why, gate.affected),
        place=_worst_place(context, gate),
        shape=_shape(gate),
        measured=_figure(context, gate, gate.measured),
        is_met=gate.met,
        falling_short=len(gate.failing) + gate.more_failing if len(gate.failing) > 1 else 0,
        not_judged=gate.not_judged,
        within_noise=gate.within_noise,
        extremes=[context.metric(gate.metric).figure(value) for value in gate.extremes],
    )
    return Criterion(
        rule=as_text(gate.rule),
        is_met=gate.met,
        is_close=gate.within_noise,
        measure=_measure(context, gate).capitalized,
        required=_required(context, gate),
        estimate=_estimate(context, gate),
        measured=_figure(context, gate, gate.measured),
        likely_range=_likely_range(context, gate),
        remarks=remarks,
        remedy=say("remedy", why=gate.why),
    )


def _standing(context: Context, gate: Gate) -> Text:
    """One gate as a sentence."""
    return context.phrases("summary/gates")(
        "standing",
        measure=_measure(context, gate),
        place=_worst_place(context, gate),
        reason=context.wording.reason(gate.why, gate.affected),
        estimate=_estimate(context, gate),
        measured=_figure(context, gate, gate.measured),
        range_end=_shape(gate).range_end,
        required=_required(context, gate),
    )


def verdict(context: Context) -> Statement:
    gates = context.result.gates
    say = context.phrases("summary/gates")
    failed = [gate for gate in gates if not gate.met]
    if failed:
        first = failed[0]
        span = EMPTY if _shape(first).range_end else _likely_range(context, first)
        is_in_use = bool(context.result.periods) or not context.result.has_truth
        call = say("fails", failed=len(failed), total=len(gates))
        reason = say(
            "first_failure",
            standing=_standing(context, first),
            is_close=first.within_noise,
            span=span,
            is_in_use=is_in_use,
        )
        return Statement(call, reason)
    close = [gate for gate in gates if gate.within_noise]
    closest = _standing(context, close[0]) if close else EMPTY
    return Statement(say("passes", total=len(gates)), say("close_passes", close=len(close), first=closest))


def failed_first(criteria: Iterable[Criterion]) -> list[Criterion]:
    return sorted(criteria, key=lambda criterion: criterion.is_met)


def result_badge(context: Context, is_met: bool, is_close: bool) -> Badge:
    say = context.phrases("summary/gates")
    if not is_met:
        return Badge("worse", say("not_met"))
    return Badge("caution", say("narrowly_met")) if is_close else Badge("better", say("met"))


def criteria_table(context: Context, criteria: Iterable[Criterion]) -> Table:
    say = context.phrases("summary/gates")

    def row(criterion: Criterion) -> Row:
        badge = result_badge(context, criterion.is_met, criterion.is_close)
        figures = (criterion.required, criterion.estimate, criterion.likely_range)
        return Row((Words(criterion.measure, criterion.remarks), *map(Words, figures), Words(EMPTY, badges=(badge,))))

    columns = say.columns("measure", "required", "estimate", "likely_range", "result")
    return Table(say("title"), columns, tuple(map(row, criteria)), "gates")

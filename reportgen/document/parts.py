"""Cells, bars and figures that several sections build alike."""

from collections.abc import Iterable

from reportgen.charts.inputs import Mark
from reportgen.core.metrics.catalogue import metric_named
from reportgen.core.result import Estimate
from reportgen.document.context import Context
from reportgen.document.model.blocks import Figure, LegendKey
from reportgen.document.model.tables import Band, Bar, Number
from reportgen.document.model.text import Text, literal
from reportgen.document.words import numbers

NO_NUMBER = Number(literal("–"))


def count_cell(count: float) -> Number:
    return Number(literal(numbers.count(count)))


def share_cell(share: float | None) -> Number:
    return NO_NUMBER if share is None else Number(literal(numbers.percent(share)))


def figure_cell(value: float | None, metric_id: str) -> Number:
    return NO_NUMBER if value is None else Number(literal(numbers.figure(value, metric_id)))


def number_cell(text: Text) -> Number:
    return Number(text) if text else NO_NUMBER


def estimate_cell(context: Context, estimate: Estimate | None, metric_id: str) -> Number:
    """A figure, with its likely range under it."""
    say = context.wording.common
    metric = context.metric(metric_id)
    if estimate is None or estimate.value is None:
        return Number(Text(), say("undefined"))
    return Number(metric.figure(estimate.value), metric.likely_range(estimate) or say("no_range"))


def has_bar(metric_id: str) -> bool:
    """A bar starts at 0, so only a metric that runs from 0 to 1 has one."""
    metric = metric_named(metric_id)
    return (metric.least, metric.most) == (0, 1)


def bar(estimate: Estimate | None, metric_id: str, scale: float = 1.0, marks_no_skill: bool = False) -> Bar | None:
    """From 0 to `scale`."""
    if estimate is None or estimate.value is None or not has_bar(metric_id):
        return None
    no_skill = None
    if marks_no_skill and estimate.no_skill is not None:
        no_skill = estimate.no_skill / scale
    return Bar(min(estimate.value / scale, 1), _band(estimate, scale), no_skill, is_off_scale=estimate.value > scale)


def _band(estimate: Estimate, scale: float) -> Band | None:
    if estimate.low is None or estimate.high is None or estimate.low >= scale:
        return None
    return Band(estimate.low / scale, (min(estimate.high, scale) - estimate.low) / scale)


def figure(context: Context, chart: str, heading: Text, caption: Text, legend: Iterable[LegendKey] = ()) -> Figure:
    description = context.wording.common("chart_description", heading=heading)
    return Figure(chart, heading, description, caption, tuple(legend))


def key(context: Context, mark: Mark, phrase: str, **facts: object) -> LegendKey:
    return LegendKey(mark, context.phrases("chart_words")(phrase, **facts))


def attachment(context: Context, table: str) -> Text:
    return context.wording.common("attachment", file=f"{table}.csv", medium=context.medium)

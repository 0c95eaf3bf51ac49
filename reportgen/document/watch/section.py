"""The section `periods`: the figures over time, and how far the output has moved from its reference."""

from itertools import pairwise

from msgspec.structs import replace

from reportgen.charts import inputs
from reportgen.core.metrics.catalogue import metric_named
from reportgen.document import charts, limits, parts
from reportgen.document.contents import has_too_many_periods
from reportgen.document.context import Context
from reportgen.document.model.blocks import Block, Heading, KeptTogether, LegendKey, Paragraph, Section
from reportgen.document.model.text import EMPTY, joined
from reportgen.document.watch import sentences, tables
from reportgen.document.watch.sentences import phrases


def charts_of(context: Context) -> dict[str, inputs.BareChart]:
    periods = context.result.periods
    if len(periods) < 2:
        return {}
    days = [period.start.toordinal() for period in periods.values()]
    step = min(later - earlier for earlier, later in pairwise(days))

    def panel(metric_id: str) -> inputs.PeriodPanel:
        metric = context.metric(metric_id)
        figures = [charts.ranged(period.metrics.get(metric_id)) for period in periods.values()]
        are_final = [period.is_complete or not metric_named(metric_id).needs_truth for period in periods.values()]
        return inputs.PeriodPanel(str(metric.title), figures, metric.is_percentage, are_final)

    chart = inputs.OverTime(
        places=[(day - days[0]) / step for day in days],
        keys=list(periods),
        volume_name=charts.axis_name(context, "volume"),
        volumes=[period.cases for period in periods.values()],
        panels=list(map(panel, tables.followed_metrics(context))),
    )
    return {"periods": chart}


def _over_time(context: Context) -> list[Block]:
    result, say = context.result, phrases(context)
    periods = list(result.periods.values())
    stored = sum(period.from_history for period in periods)
    is_waiting = any(period.judged and not period.is_complete for period in periods)
    blocks: list[Block] = [Paragraph(say("introduction", stored=stored, is_waiting=is_waiting))]
    if len(periods) > 1:
        found = {finding.id for finding in result.findings}
        heading = say(
            "chart_heading", count=len(periods), found=found, is_tested=sum(one.is_complete for one in periods) > 1
        )
        legend = [LegendKey("ring", say("incomplete"))] if is_waiting else []
        blocks.append(replace(parts.figure(context, "periods", heading, say("chart_caption"), legend), width="wide"))
    file = parts.attachment(context, "periods") if has_too_many_periods(result) else EMPTY
    table = tables.periods_table(context, limits.PERIODS, tables.followed_metrics(context))
    return [*blocks, table, Paragraph(say("whole_table", file=file), "note")]


def _move(context: Context) -> list[Block]:
    watch, say = context.result.watch, phrases(context)
    if not watch or not watch.move or not watch.reference:
        return []
    if not watch.move.bins:
        return [Paragraph(say("not_measured", reason=context.wording.reason(watch.move.psi.why)))]
    explanation = Paragraph(joined(sentences.move(context), say("what_a_move_means")))
    return [
        KeptTogether(
            (Heading(say("move_heading")), explanation, tables.move_table(context, watch.move, watch.reference))
        )
    ]


def build(context: Context) -> Section:
    blocks = [*(_over_time(context) if context.result.periods else ()), *_move(context)]
    return Section("periods", phrases(context)("title"), tuple(blocks))


def groups(context: Context) -> Section:
    """The section `weaknesses`, where there is no truth."""
    return Section("weaknesses", context.phrases("sections/models")("groups_title"), (tables.groups_table(context),))

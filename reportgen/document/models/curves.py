"""The section `scores` for several models: a curve for each that has scores, and a point for each one's answers."""

from typing import NamedTuple

from reportgen.charts import inputs
from reportgen.document import charts, parts
from reportgen.document.context import Context
from reportgen.document.model.blocks import Figure, LegendKey, Paragraph, Section, SideBySide
from reportgen.document.model.text import EMPTY, joined
from reportgen.document.models.lineup import Lineup


class _Panel(NamedTuple):
    kind: str
    label: str


def _panels(lineup: Lineup) -> dict[str, _Panel]:
    """By the name of the chart."""
    labels = list(lineup.contest.curves)
    if len(labels) == 1:
        return {kind: _Panel(kind, labels[0]) for kind in ("roc", "precision_recall")}
    return {f"precision_recall_{number}": _Panel("precision_recall", label) for number, label in enumerate(labels, 1)}


def _curved(lineup: Lineup, label: str) -> list[str]:
    return [name for name in lineup.models if name in lineup.contest.curves[label]][: len(inputs.SERIES)]


def _points(lineup: Lineup, panel: _Panel) -> dict[str, tuple[float, float]]:
    """Of the answers that someone chose."""
    points = {}
    for name, model in lineup.models.items():
        figures = {} if model.default_cut else model.per_class.get(panel.label, {})
        across, up = (figures[axis].value if axis in figures else None for axis in charts.CURVES[panel.kind])
        if across is not None and up is not None:
            points[name] = (across, up)
    return points


def _chart(lineup: Lineup, panel: _Panel) -> inputs.Curves:
    across, up = charts.CURVES[panel.kind]
    curves = (lineup.contest.curves[panel.label][name] for name in _curved(lineup, panel.label))
    lines = [inputs.Line(getattr(curve, across), getattr(curve, up), None, curve.base_rate) for curve in curves]
    points = [(*point, str(lineup.models[name].rank)) for name, point in _points(lineup, panel).items()]
    return inputs.Curves(
        lines=lines,
        is_of_precision=up == "precision",
        is_one_question=False,
        x_name=charts.axis_name(lineup.context, across),
        y_name=charts.axis_name(lineup.context, up),
        window=charts.window(lines, charts.BEST_CORNERS[panel.kind], [point[:2] for point in points]),
        points=points,
    )


def charts_of(context: Context) -> dict[str, inputs.BareChart]:
    lineup = Lineup(context.of_rows)
    return {name: _chart(lineup, panel) for name, panel in _panels(lineup).items()}


def _figure(lineup: Lineup, name: str, panel: _Panel) -> Figure:
    context, say = lineup.context, lineup.say
    chart = _chart(lineup, panel)
    legend = list(map(LegendKey, inputs.SERIES, (lineup.row_name(one).text for one in _curved(lineup, panel.label))))
    if chart.points:
        legend.append(LegendKey("ring", say("point_key")))
    if chart.window == 1 and not chart.is_of_precision:
        legend.append(parts.key(context, "guess", "guessing"))
    zoom = context.phrases("sections/scores")("zoomed") if chart.window < 1 else EMPTY
    heading = say("curve_heading", kind=panel.kind, label=panel.label)
    return parts.figure(context, name, heading, joined(say.pick("curve_captions", panel.kind), zoom), legend)


def build(context: Context) -> Section:
    lineup = Lineup(context.of_rows)
    panels = _panels(lineup)
    figures = [_figure(lineup, name, panel) for name, panel in panels.items()]
    label = next(iter(panels.values())).label
    introduction = lineup.say(
        "curves_introduction",
        unscored=[lineup.row_name(name).text for name in lineup.models if name not in lineup.contest.curves[label]],
        drawn=len(_curved(lineup, label)),
        scored=len(lineup.contest.curves[label]),
        classes=len(lineup.contest.curves),
    )
    pairs = (SideBySide(tuple(figures[place : place + 2])) for place in range(0, len(figures), 2))
    return Section("scores", lineup.say("curves_title"), (Paragraph(introduction), *pairs))

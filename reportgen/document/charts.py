"""Which charts a report has, and all that each is drawn from."""

from reportgen.charts import inputs
from reportgen.charts.inputs import Chart
from reportgen.core.metrics.catalogue import metric_named
from reportgen.core.result import Curve, Estimate, Evaluation, Histogram, ScoreAnalysis
from reportgen.core.review import judgements
from reportgen.core.tasks.task import task_of
from reportgen.document.contents import has_too_many_classes, section_names
from reportgen.document.context import Context
from reportgen.document.words import numbers

YES_OR_NO_SKILL = ("recall", "precision", "specificity", "f1", "accuracy", "balanced_accuracy")


def charts_of(context: Context) -> dict[str, Chart]:
    """By name, for the sections that the report has."""
    by_section = {"matrix": _of_many_classes, "metrics": _skill, "scores": _of_scores, "comparison": _trend}
    charts: dict[str, Chart] = {}
    for section in section_names(context.result):
        if section in by_section:
            charts |= by_section[section](context)
    return charts


def _axis(context: Context, name: str) -> str:
    return str(context.phrases("chart_words").pick("axes", name))


def _ranged(estimate: Estimate | None) -> inputs.Ranged:
    if estimate is None:
        return inputs.Ranged(None, None, None)
    return inputs.Ranged(estimate.value, estimate.low, estimate.high)


def skill_metrics(result: Evaluation) -> list[str]:
    """Those that can share one axis: percentages of which more is better, each with a figure for no skill."""
    if not result.overall:
        return []

    def fits(metric_id: str) -> bool:
        metric = metric_named(metric_id)
        return metric.unit.is_percentage and metric.higher_is_better and result.metrics[metric_id].no_skill is not None

    wanted = YES_OR_NO_SKILL if task_of(result).is_yes_or_no else (*result.headline, "macro_precision")
    return [metric_id for metric_id in dict.fromkeys(wanted) if metric_id in result.metrics and fits(metric_id)]


def _skill(context: Context) -> dict[str, Chart]:
    estimates = {metric_id: context.result.metrics[metric_id] for metric_id in skill_metrics(context.result)}
    if not estimates:
        return {}
    chart = inputs.Skill(
        names=[str(context.metric(metric_id).title) for metric_id in estimates],
        figures=[_ranged(estimate) for estimate in estimates.values()],
        no_skill=[estimate.no_skill for estimate in estimates.values()],
        x_name=_axis(context, "higher_is_better"),
    )
    return {"skill": chart}


def _of_many_classes(context: Context) -> dict[str, Chart]:
    result = context.result
    charts: dict[str, Chart] = {}
    if result.overview:
        names = (_axis(context, "answered_class"), _axis(context, "true_class"))
        charts["overview"] = inputs.Overview(result.overview, len(result.classes), *names)
    if has_too_many_classes(result):
        names = (_axis(context, "recall"), _axis(context, "classes"))
        charts["class_spread"] = inputs.ClassSpread(judgements.class_recalls(result), bool(result.overview), *names)
    return charts


def _trend(context: Context) -> dict[str, Chart]:
    result = context.result
    if not result.trend:
        return {}
    panels = []
    for metric in map(context.metric, result.headline):
        figures = [_ranged(release.metrics.get(metric.id)) for release in result.trend]
        panels.append(inputs.TrendPanel(str(metric.title), figures, metric.is_percentage))
    return {"trend": inputs.Trend(panels, _axis(context, "release"))}


def _of_scores(context: Context) -> dict[str, Chart]:
    scores = context.result.scores
    charts: dict[str, Chart] = {}
    if scores and scores.curves:
        charts["roc"] = _curves(context, scores, "false_positive_rate", "recall")
        charts["precision_recall"] = _curves(context, scores, "recall", "precision")
    if scores and scores.histogram:
        charts["distribution"] = _distribution(context, scores.histogram)
        charts["trade_off"] = _trade_off(context, next(iter(scores.curves.values())))
        charts["gain"] = _curves(context, scores, "flagged", "recall")
    if scores and scores.calibration:
        charts["reliability"] = _reliability(context, scores)
    return charts


def _curves(context: Context, scores: ScoreAnalysis, across: str, up: str) -> inputs.Curves:
    """`across` and `up` name two of a Curve's series."""
    lines = []
    for label, curve in scores.curves.items():
        figures = context.result.per_class[label]
        working_point = (figures[across].value, figures[up].value) if across in figures else None
        lines.append(inputs.Line(getattr(curve, across), getattr(curve, up), working_point, curve.base_rate))
    return inputs.Curves(
        lines=lines,
        is_of_precision=up == "precision",
        is_one_question=context.task.is_yes_or_no,
        x_name=_axis(context, across),
        y_name=_axis(context, up),
    )


def _distribution(context: Context, histogram: Histogram) -> inputs.Distribution:
    return inputs.Distribution(
        edges=histogram.edges,
        positives=histogram.positives,
        negatives=histogram.negatives,
        threshold=context.result.threshold,
        x_name=_axis(context, "score"),
        y_name=_axis(context, "share_of_class"),
    )


def _trade_off(context: Context, curve: Curve) -> inputs.TradeOff:
    series = [curve.recall, curve.precision, curve.f1]
    return inputs.TradeOff(curve.threshold, series, context.result.threshold, _axis(context, "threshold"))


def _reliability(context: Context, scores: ScoreAnalysis) -> inputs.Reliability:
    return inputs.Reliability(
        stated=[band.said for band in scores.calibration],
        happened=[_ranged(band.happened) for band in scores.calibration],
        counts=[numbers.brief(band.cases) for band in scores.calibration],
        x_name=_axis(context, "stated"),
        y_name=_axis(context, "happened"),
    )

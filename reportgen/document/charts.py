"""Which charts a report has, and all that each is drawn from."""

from collections.abc import Sequence

from reportgen.charts import inputs
from reportgen.charts.inputs import BareChart
from reportgen.core.metrics.catalogue import metric_named
from reportgen.core.result import Automation, Change, Curve, Estimate, Evaluation, Histogram, ScoreAnalysis
from reportgen.core.review import judgements, mistake_rates
from reportgen.core.tasks.task import focus_of, task_of
from reportgen.document import limits
from reportgen.document.contents import has_too_many_classes, section_names
from reportgen.document.context import Context
from reportgen.document.words import numbers

YES_OR_NO_SKILL = ("recall", "precision", "specificity", "f1", "accuracy", "balanced_accuracy")
CURVES = {
    "roc": ("false_positive_rate", "recall"),
    "precision_recall": ("recall", "precision"),
    "gain": ("flagged", "recall"),
}
BEST_CORNERS = {"roc": (0.0, 1.0), "precision_recall": (1.0, 1.0)}


def of_one_model(context: Context) -> dict[str, BareChart]:
    by_section = {"matrix": _of_many_classes, "scores": _of_scores, "comparison": _of_releases}
    if context.is_for_experts:  # For others, the cards show the same.
        by_section["metrics"] = skill
    charts: dict[str, BareChart] = {}
    for section in section_names(context.result):
        if section in by_section:
            charts |= by_section[section](context)
    return charts


def axis_name(context: Context, name: str) -> str:
    return str(context.phrases("chart_words").pick("axes", name))


def ranged(estimate: Estimate | None) -> inputs.Ranged:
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


def skill(context: Context) -> dict[str, BareChart]:
    estimates = {metric_id: context.result.metrics[metric_id] for metric_id in skill_metrics(context.result)}
    if not estimates:
        return {}
    chart = inputs.Skill(
        names=[str(context.metric(metric_id).title) for metric_id in estimates],
        figures=[ranged(estimate) for estimate in estimates.values()],
        no_skill=[estimate.no_skill for estimate in estimates.values()],
        x_name=axis_name(context, "higher_is_better"),
    )
    return {"skill": chart}


def _of_many_classes(context: Context) -> dict[str, BareChart]:
    result = context.result
    charts: dict[str, BareChart] = {}
    if result.overview:
        names = (axis_name(context, "answered_class"), axis_name(context, "true_class"))
        charts["overview"] = inputs.Overview(result.overview, len(result.classes), *names)
    if has_too_many_classes(result):
        names = (axis_name(context, "recall"), axis_name(context, "classes"))
        charts["class_spread"] = inputs.ClassSpread(judgements.class_recalls(result), bool(result.overview), *names)
    return charts


def drawn_changes(result: Evaluation) -> dict[str, Change]:
    """Those that can share one axis: of figures that end at 1, and of which more is better."""
    changes = result.comparison.metrics if result.comparison and not result.comparison.same_input else {}
    wanted = dict.fromkeys([result.primary, *task_of(result).explained(focus_of(result)), "roc_auc"])
    fitting = [metric.id for metric in map(metric_named, wanted) if metric.higher_is_better and metric.most == 1]
    return {name: changes[name] for name in fitting if name in changes and changes[name].value is not None}


def _of_releases(context: Context) -> dict[str, BareChart]:
    changes = drawn_changes(context.result)
    chart = inputs.Changes(
        names=[str(context.metric(metric_id).title) for metric_id in changes],
        figures=[_in_points(change) for change in changes.values()],
        are_clear=[change.outcome != "unclear" for change in changes.values()],
        x_name=axis_name(context, "change"),
    )
    return ({"changes": chart} if changes else {}) | _trend(context)


def _in_points(change: Change) -> inputs.Ranged:
    return inputs.Ranged(*(None if end is None else 100 * end for end in (change.value, change.low, change.high)))


def _trend(context: Context) -> dict[str, BareChart]:
    result = context.result
    if not result.trend:
        return {}
    panels = []
    for metric in map(context.metric, result.headline):
        figures = [ranged(release.metrics.get(metric.id)) for release in result.trend]
        panels.append(inputs.TrendPanel(str(metric.title), figures, metric.is_percentage))
    return {
        "trend": inputs.Trend(panels, axis_name(context, "release"), [one.verdict == "fail" for one in result.trend])
    }


def _of_scores(context: Context) -> dict[str, BareChart]:
    context = context.of_rows
    scores = context.result.scores
    charts: dict[str, BareChart] = {}
    if scores and scores.curves:
        charts["roc"] = curves(context, scores, "roc")
        charts["precision_recall"] = curves(context, scores, "precision_recall")
    if scores and scores.histogram:
        charts["distribution"] = _distribution(context, scores.histogram)
        charts["trade_off"] = _trade_off(context, next(iter(scores.curves.values())))
        charts["gain"] = curves(context, scores, "gain")
    if scores and scores.calibration:
        charts["reliability"] = _reliability(context, scores)
    if context.result.automation:
        charts["automation"] = _automation(context, context.result.automation)
    return charts


def _lines(result: Evaluation, scores: ScoreAnalysis, across: str, up: str) -> list[inputs.Line]:
    """`across` and `up` name two of a Curve's series."""
    lines = []
    for label, curve in scores.curves.items():
        figures = result.per_class[label]
        working_point = (figures[across].value, figures[up].value) if across in figures else None
        lines.append(inputs.Line(getattr(curve, across), getattr(curve, up), working_point, curve.base_rate))
    return lines


def window(lines: list[inputs.Line], best: tuple[float, float], more: Sequence[tuple[float, float]] = ()) -> float:
    """The smallest square in the best corner that shows each curve's bend and working point, with room around them."""

    def distance(across: float | None, up: float | None) -> float:
        return 0.0 if across is None or up is None else max(abs(across - best[0]), abs(up - best[1]))

    bends = [2 * min(map(distance, line.across, line.up)) for line in lines]
    points = [distance(*line.working_point) for line in lines if line.working_point]
    points += [distance(*point) for point in more]
    return next((side for side in limits.CHART_WINDOWS if side >= max(bends + points)), 1.0)


def curves(context: Context, scores: ScoreAnalysis, name: str) -> inputs.Curves:
    result = context.result
    across, up = CURVES[name]
    lines = _lines(result, scores, across, up)
    old_curve = result.comparison.old_curve if result.comparison and name == "roc" else None
    old = inputs.Line(old_curve.false_positive_rate, old_curve.recall, None, old_curve.base_rate) if old_curve else None
    best = BEST_CORNERS.get(name)
    return inputs.Curves(
        lines=lines,
        is_of_precision=up == "precision",
        is_one_question=context.task.is_yes_or_no,
        x_name=axis_name(context, across),
        y_name=axis_name(context, up),
        old=old,
        window=window([*lines, old] if old else lines, best) if best else 1.0,
    )


def _distribution(context: Context, histogram: Histogram) -> inputs.Distribution:
    return inputs.Distribution(
        edges=histogram.edges,
        positives=histogram.positives,
        negatives=histogram.negatives,
        threshold=mistake_rates.threshold_in_use(context.result),
        x_name=axis_name(context, "score"),
        y_name=axis_name(context, "share_of_class"),
    )


def _trade_off(context: Context, curve: Curve) -> inputs.TradeOff:
    series = [curve.recall, curve.precision, curve.f1]
    return inputs.TradeOff(
        curve.threshold, series, mistake_rates.threshold_in_use(context.result), axis_name(context, "threshold")
    )


def _reliability(context: Context, scores: ScoreAnalysis) -> inputs.Reliability:
    return inputs.Reliability(
        stated=[band.said for band in scores.calibration],
        happened=[ranged(band.happened) for band in scores.calibration],
        counts=[numbers.brief(band.cases) for band in scores.calibration],
        x_name=axis_name(context, "stated"),
        y_name=axis_name(context, "happened"),
    )


def _automation(context: Context, automation: Automation) -> inputs.Automation:
    cuts = [
        (cut.handled / automation.total, 1 - cut.right / cut.handled, numbers.confidence(cut.confidence))
        for cut in automation.cuts
        if cut.handled
    ]
    names = (axis_name(context, "handled"), axis_name(context, "wrong_when_handled"))
    return inputs.Automation(automation.shares_handled, automation.shares_wrong, cuts, *names)

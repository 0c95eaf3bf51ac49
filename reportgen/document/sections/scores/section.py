"""Scores and thresholds: the curves, calibration, thresholds to consider, costs, and figures at another prevalence."""

from reportgen.charts.inputs import SERIES
from reportgen.core.metrics.catalogue import metric_named
from reportgen.core.result import Costs, ScoreAnalysis, Tenth, Threshold
from reportgen.core.review import judgements, mistake_rates
from reportgen.document import charts, controls, limits, parts
from reportgen.document.context import Context
from reportgen.document.model.blocks import (
    Block,
    Figure,
    Heading,
    KeptTogether,
    LegendKey,
    Paragraph,
    Section,
    SideBySide,
)
from reportgen.document.model.tables import Column, Fill, Number, Row, RowName, Table, Words
from reportgen.document.model.text import EMPTY, Text, joined, literal
from reportgen.document.sections.scores import automation
from reportgen.document.words import numbers
from reportgen.document.words.phrasebook import Phrasebook


def build(context: Context) -> Section:
    result = context.result
    say = context.phrases("sections/scores")
    scores = result.scores
    blocks: list[Block] = []
    if scores and scores.curves:
        curves = _yes_or_no_curves if context.task.is_yes_or_no else _curves_by_class
        blocks += curves(context, say, scores)
    if scores:
        blocks += _gain_and_calibration(context, say, scores)
    if scores and len(scores.tenths) > 1 and scores.cases >= limits.FEWEST_FOR_TENTHS:
        blocks.append(_tenths(say, scores.tenths))
    if scores and scores.thresholds:
        blocks += [_thresholds(context, say, scores.thresholds), *controls.slider(context, scores.stops)]
    if result.automation:
        blocks += automation.blocks(context, result.automation)
    if result.costs:
        blocks.append(_costs(context, result.costs))
    if result.prevalence:
        blocks.append(_at_prevalence(context, result.prevalence))
    return Section("scores", say("title", has_scores=bool(scores)), tuple(blocks))


def _curve_figure(
    context: Context, scores: ScoreAnalysis, name: str, heading: Text, caption: Text, lines: list[LegendKey]
) -> Figure:
    chart = charts.curves(context, scores, name)
    legend = [*lines]
    if chart.old:
        legend.append(parts.key(context, "old", "last_release"))
    if any(line.working_point for line in chart.lines):
        legend.append(parts.key(context, "dot", "working_point", threshold=context.result.threshold))
    if chart.window == 1 and (chart.is_one_question or not chart.is_of_precision):
        legend.append(parts.key(context, "guess", "guessing"))
    zoom = context.phrases("sections/scores")("zoomed") if chart.window < 1 else EMPTY
    return parts.figure(context, name, heading, joined(caption, zoom), legend)


def _threshold_key(context: Context) -> list[LegendKey]:
    threshold = mistake_rates.threshold_in_use(context.result)
    return [] if threshold is None else [parts.key(context, "threshold", "threshold", threshold=threshold)]


def _yes_or_no_curves(context: Context, say: Phrasebook, scores: ScoreAnalysis) -> list[Block]:
    result = context.result
    model = [parts.key(context, "model", "this_model")]
    by_purpose = {threshold.purpose: threshold for threshold in scores.thresholds}
    roc_heading = say("roc_heading", share_in_order=result.metrics["roc_auc"].value)
    roc = _curve_figure(context, scores, "roc", roc_heading, say("roc_caption"), model)
    precision_heading = say("precision_heading", cut=by_purpose["recall"])
    precision = _curve_figure(context, scores, "precision_recall", precision_heading, say("precision_caption"), model)
    distribution = parts.figure(
        context,
        "distribution",
        say("distribution_heading", tendency=judgements.score_tendency(result)),
        say("distribution_caption"),
        [LegendKey("model", say("positives")), LegendKey("fill", say("negatives")), *_threshold_key(context)],
    )
    names = (context.metric(metric_id).title for metric_id in ("recall", "precision", "f1"))
    legend = [*map(LegendKey, SERIES, names), *_threshold_key(context)]
    trade_off_heading = say("trade_off_heading", best=by_purpose["best_f1"])
    trade_off = parts.figure(context, "trade_off", trade_off_heading, say("trade_off_caption"), legend)
    introduction = say("introduction", scored=scores.cases, some_lack_scores=judgements.unscored_cases(result) > 0)
    return [Paragraph(introduction), SideBySide((roc, precision)), SideBySide((distribution, trade_off))]


def _curves_by_class(context: Context, say: Phrasebook, scores: ScoreAnalysis) -> list[Block]:
    result = context.result
    names = [context.wording.common("name", class_id=label) for label in scores.curves]
    lines = list(map(LegendKey, SERIES, names))
    roc_heading = say("class_roc_heading", share_in_order=result.metrics["roc_auc"].value)
    precision_heading = say("class_precision_heading", average=result.metrics["average_precision"].value)
    figures = (
        _curve_figure(context, scores, "roc", roc_heading, say("roc_caption"), lines),
        _curve_figure(context, scores, "precision_recall", precision_heading, say("precision_caption"), lines),
    )
    introduction = say("class_introduction", drawn=len(lines), has_every_class=len(lines) == len(result.classes))
    return [Paragraph(introduction), SideBySide(figures)]


def _gain_and_calibration(context: Context, say: Phrasebook, scores: ScoreAnalysis) -> list[Block]:
    figures = []
    if scores.histogram:
        heading = say("gain_heading", share_found=scores.top_tenth_finds)
        model = [parts.key(context, "model", "this_model")]
        figures.append(_curve_figure(context, scores, "gain", heading, say("gain_caption"), model))
    if scores.calibration:
        figures.append(_reliability(context, say))
    return [SideBySide(tuple(figures), anchor="calibration")] if figures else []


def _reliability(context: Context, say: Phrasebook) -> Figure:
    calibration = judgements.calibration(context.result)
    error = context.metric("ece").difference(context.result.metrics["ece"].value or 0)
    heading = say("reliability_heading", error=error, is_clearly_off=calibration == "clearly_off")
    caption = say("reliability_caption", could_be_chance=calibration == "within_chance")
    legend = [parts.key(context, "dot", "this_model"), parts.key(context, "guess", "perfect")]
    return parts.figure(context, "reliability", heading, caption, legend)


def _tenths(say: Phrasebook, tenths: list[Tenth]) -> KeptTogether:
    def row(tenth: Tenth) -> Row:
        shares = [tenth.observed, tenth.found_so_far]
        if tenth.predicted is not None:
            shares.insert(0, tenth.predicted)
        scores = say("score_span", ends=sorted({tenth.first, tenth.last}))
        counts = map(parts.count_cell, (tenth.cases, tenth.positives))
        lift = Number(literal(numbers.score(tenth.lift, 2)))
        return Row((RowName(scores), *counts, *map(parts.share_cell, shares), lift))

    shares = [*(["predicted"] if tenths[0].predicted is not None else []), "observed", "found_so_far", "lift"]
    columns: tuple[Column, ...] = (
        say.column("scores"),
        say.column("tested", "number"),
        Column(say("really_positive"), "number"),
    )
    columns += say.columns(*shares, kind="number")
    sizes = [tenth.cases for tenth in tenths]
    note = say("tenths_note", top=tenths[0], are_uneven=len(sizes) < 10 or max(sizes) > min(sizes) + 1)
    return KeptTogether((Table(say("tenths_title"), columns, tuple(map(row, tenths)), "periods", note),))


def _thresholds(context: Context, say: Phrasebook, thresholds: list[Threshold]) -> KeptTogether:
    has_costs = bool(context.result.costs)

    def row(threshold: Threshold) -> Row:
        cells = [
            Number(say("threshold", value=threshold.threshold, is_current=threshold.purpose == "current")),
            *map(parts.count_cell, (threshold.found, threshold.missed, threshold.false_alarms)),
            *map(parts.share_cell, (threshold.recall, threshold.precision, threshold.f1)),
        ]
        if has_costs:
            cells.append(parts.count_cell(threshold.cost or 0))
        return Row((RowName(say("aim", purpose=threshold.purpose, target=threshold.target)), *cells))

    columns = [*say.columns("aim"), *say.columns("threshold", "found", "missed", "false_alarms", kind="number")]
    columns += [Column(context.metric(metric_id).title, "number") for metric_id in ("recall", "precision", "f1")]
    if has_costs:
        columns += say.columns("cost", kind="number")
    reaches_precision = any(threshold.purpose == "precision" for threshold in thresholds)
    note = say("thresholds_note", reaches_precision=reaches_precision)
    return KeptTogether((Table(say("thresholds_title"), tuple(columns), tuple(map(row, thresholds)), note=note),))


def _costs(context: Context, costs: Costs) -> KeptTogether:
    result = context.result
    say = context.phrases("sections/costs")
    dearest = max(costs.total, *costs.always.values()) or 1

    def row(policy: Text, cost: float) -> Row:
        return Row((RowName(policy), parts.count_cell(cost), Fill(cost / dearest)))

    rows = [row(say("this_model"), costs.total)]
    rows += [row(say("fixed_policy", label=label), cost) for label, cost in costs.always.items()]
    columns = (*say.columns("policy"), *say.columns("cost", kind="number"), Column(EMPTY, "wide_plot", say("scale")))
    cheapest = judgements.cheapest_fixed_answer(costs)
    heading = say("title", total=costs.total, fixed_total=costs.always[cheapest], fixed_answer=cheapest)
    has_unanswered = bool(result.overall and result.overall.unanswered)
    explanation = say(
        "explanation", prices=_prices(context, say, costs), has_unanswered=has_unanswered, each=costs.per_case
    )
    return KeptTogether((Heading(heading), Paragraph(explanation), Table(say("caption"), columns, tuple(rows))))


def _prices(context: Context, say: Phrasebook, costs: Costs) -> Text:
    if costs.miss is None or context.result.positive is None:
        return say("prices_from_settings")
    counts = context.result.counts[context.result.positive]
    return say("two_prices", costs=costs, misses=counts.fn, false_alarms=counts.fp + counts.others_unanswered)


def _at_prevalence(context: Context, prevalence: float) -> KeptTogether:
    result = context.result
    say = context.phrases("sections/costs")
    assert result.overall and result.positive is not None

    def row(base_id: str, restated_id: str) -> Row:
        cells = (parts.estimate_cell(context, result.metrics[name], name) for name in (base_id, restated_id))
        return Row((Words(say("prevalence_row", metric=context.metric(base_id))), *cells))

    metrics = map(metric_named, result.metrics)
    rows = tuple(row(metric.base.id, metric.id) for metric in metrics if metric.base and not metric.average)
    share = numbers.exact_percent(prevalence)
    columns = (
        *say.columns("question"),
        *say.columns("in_test", kind="number"),
        Column(say("at", share=share), "number"),
    )
    share_in_test = result.counts[result.positive].actual / result.overall.total
    return KeptTogether(
        (
            Heading(say("prevalence_title", share=share)),
            Paragraph(say("prevalence_introduction", share_in_test=share_in_test)),
            Table(say("prevalence_caption"), columns, rows),
        )
    )

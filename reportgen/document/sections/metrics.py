"""What each number means: a card for each main figure and a line for each other. For experts, one table."""

from msgspec.structs import replace

from reportgen.core.metrics.catalogue import metric_named
from reportgen.core.result import Estimate, Metrics
from reportgen.core.review import judgements
from reportgen.core.tasks.task import HEADLINE_OF_SCORES, focus_of
from reportgen.document import parts
from reportgen.document.charts import skill_metrics
from reportgen.document.context import Context
from reportgen.document.model.blocks import Block, Card, Figure, KeyCell, Paragraph, Section, Workings
from reportgen.document.model.tables import Explanation, Row, RowName, Table
from reportgen.document.model.text import EMPTY, Text, joined
from reportgen.document.words.metrics import MetricWords
from reportgen.document.words.phrasebook import Phrasebook

KEY_LAYOUT = (("TP", "FN"), ("FP", "TN"))


def build(context: Context) -> Section:
    result = context.result
    say = context.phrases("sections/metrics")
    main = _main_metrics(context)
    others = [name for name in result.metrics if name not in main and _belongs_in_table(context, name)]
    blocks: list[Block]
    if context.is_for_experts:
        blocks = [*_for_experts(context, say, main + others), *skill_figure(context)]
    else:
        blocks = [Paragraph(say("introduction", has_answers=bool(result.overall)))]
        blocks += [*(_card(context, say, metric_id) for metric_id in main), *_other_figures(context, say, others)]
    return Section("metrics", say("title"), tuple(blocks))


def _main_metrics(context: Context) -> list[str]:
    result = context.result
    of_scores = () if context.task.is_of_entities else ("roc_auc",)
    usual = (*context.task.explained(focus_of(result)), *of_scores) if result.overall else HEADLINE_OF_SCORES
    wanted = dict.fromkeys([*judgements.pinned(result), *usual, result.primary])
    return [metric_id for metric_id in wanted if metric_id in result.metrics]


def _belongs_in_table(context: Context, metric_id: str) -> bool:
    """Averages, restated figures and moves have tables of their own, and a rate of no answers is news only above 0."""
    left_out = [] if context.result.metrics[metric_id].value else ["no_answer_rate"]
    explained_nowhere_else = [] if context.task.is_yes_or_no else ["macro_f_beta"]
    metric = metric_named(metric_id)
    is_derived = metric.base is not None or metric.describes_cases
    return metric_id in explained_nowhere_else or not (is_derived or metric_id in left_out)


def _card(context: Context, say: Phrasebook, metric_id: str) -> Card:
    metric = context.metric(metric_id)
    estimate = context.result.metrics[metric_id]
    if estimate.value is None:
        answer = say("no_figure", reason=context.wording.reason(estimate.why))
        workings = None
    else:
        answer = joined(metric.say("answer"), _no_skill(say, metric, estimate))
        workings = _workings(context, say, metric, estimate)
    return Card(
        title=metric.title,
        other_name=say("also_called", name=metric.optional("other_name")),
        question=metric.question,
        answer=answer,
        advice=metric.say("advice"),
        workings=workings,
    )


def _no_skill(say: Phrasebook, metric: MetricWords, estimate: Estimate) -> Text:
    if estimate.no_skill is None:
        return EMPTY
    return metric.optional("no_skill") or say("no_skill", figure=metric.figure(estimate.no_skill))


def _workings(context: Context, say: Phrasebook, metric: MetricWords, estimate: Estimate) -> Workings:
    fraction = metric.fraction()
    has_key = metric.has("key") and not context.task.picks_one_of_many
    return Workings(
        value=metric.figure(estimate.value),
        likely_range=say("likely", span=metric.likely_range(estimate), reason=context.wording.reason(estimate.why)),
        bar=parts.bar(estimate, metric.id, marks_no_skill=True),
        key=_key(say, metric) if has_key else (),
        fraction=fraction,
        formula=EMPTY if fraction else metric.say("formula"),
    )


def _key(say: Phrasebook, metric: MetricWords) -> tuple[tuple[KeyCell, ...], ...]:
    roles = metric.entry("key")
    return tuple(tuple(KeyCell(say.pick("boxes", box), roles.get(box, "")) for box in row) for row in KEY_LAYOUT)


def _other_figures(context: Context, say: Phrasebook, metric_ids: list[str]) -> list[Block]:
    def row(metric_id: str, estimate: Estimate) -> Row:
        metric = context.metric(metric_id)
        figures = parts.estimate_cell(context, estimate, metric_id), parts.figure_cell(estimate.no_skill, metric_id)
        return Row((RowName(metric.title), Explanation(metric.question, metric.say("answer")), *figures))

    rows = tuple(row(*figure) for figure in _with_values(context, metric_ids).items())
    columns = (*say.columns("figure", "meaning"), *say.columns("result", "no_skill", kind="number"))
    tables: list[Block] = [Table(say("others_title"), columns, rows, "rows")] if rows else []
    return tables + _missing_figures(context, say, metric_ids)


def _for_experts(context: Context, say: Phrasebook, metric_ids: list[str]) -> list[Block]:
    def row(metric_id: str, estimate: Estimate) -> Row:
        metric = context.metric(metric_id)
        figures = (metric.n_of_n(), metric.figure(estimate.value), metric.likely_range(estimate))
        no_skill = parts.figure_cell(estimate.no_skill, metric_id)
        return Row((RowName(metric.title), *map(parts.number_cell, figures), no_skill))

    rows = tuple(row(*figure) for figure in _with_values(context, metric_ids).items())
    columns = (*say.columns("figure"), *say.columns("n_of_n", "result", "likely_range", "no_skill", kind="number"))
    return [Table(say("all_title"), columns, rows), *_missing_figures(context, say, metric_ids)]


def _with_values(context: Context, metric_ids: list[str]) -> Metrics:
    estimates = context.result.metrics
    return {metric_id: estimates[metric_id] for metric_id in metric_ids if estimates[metric_id].value is not None}


def _missing_figures(context: Context, say: Phrasebook, metric_ids: list[str]) -> list[Block]:
    estimates = context.result.metrics
    missing = [
        (context.metric(metric_id).term, context.wording.reason(estimates[metric_id].why))
        for metric_id in metric_ids
        if estimates[metric_id].value is None
    ]
    return [Paragraph(say("missing_figures", missing=missing), "note")] if missing else []


def skill_figure(context: Context) -> list[Figure]:
    result = context.result
    say = context.phrases("sections/metrics")
    drawn = skill_metrics(result)
    if not drawn:
        return []
    if len(drawn) == 1 or judgements.has_finding(result, "no_skill"):
        heading = say("skill_heading")
    else:
        ahead = sum(judgements.is_clearly_ahead_of_no_skill(result.metrics[metric_id]) for metric_id in drawn)
        heading = say("ahead_heading", ahead=ahead, total=len(drawn))
    legend = [parts.key(context, "dot", "this_model"), parts.key(context, "threshold", "no_skill")]
    return [replace(parts.figure(context, "skill", heading, say("skill_caption"), legend), width="medium")]

"""The metrics that page one names: those that the author pinned and, for experts, the usual ones too."""

from reportgen.core.review import judgements
from reportgen.core.tasks.task import focus_of
from reportgen.document import parts
from reportgen.document.context import Context
from reportgen.document.model.tables import Cell, Row, RowName, Table, Words
from reportgen.document.summary import outcome

ALSO_FOR_EXPERTS = ("npv", "roc_auc")


def named_figures(context: Context) -> Table | None:
    result = context.result
    say = context.phrases("summary/tables")
    wanted = judgements.pinned(result)
    headings = ["value", "likely_range"]
    if context.is_for_experts:
        gated = [gate.metric for gate in result.gates]
        wanted = [*gated, *wanted, *context.task.explained(focus_of(result)), *ALSO_FOR_EXPERTS]
        headings.insert(0, "n_of_n")
    rows = tuple(_row(context, metric_id) for metric_id in dict.fromkeys(wanted) if metric_id in result.metrics)
    columns = (*say.columns("figure"), *say.columns(*headings, kind="number"))
    if result.comparison:
        columns += say.columns("since_last")
    return Table(say("figures_title"), columns, rows, "summary") if rows else None


def _row(context: Context, metric_id: str) -> Row:
    metric = context.metric(metric_id)
    estimate = context.result.metrics[metric_id]
    say = context.phrases("summary/tables")
    why = say("why_none", reason=context.wording.reason(estimate.why), has_value=estimate.value is not None)
    cells: list[Cell] = [RowName(say("figure", metric=metric).capitalized, why)]
    if context.is_for_experts:
        cells.append(parts.number_cell(metric.n_of_n()))
    cells += map(parts.number_cell, (metric.figure(estimate.value), metric.likely_range(estimate)))
    if context.result.comparison:
        cells.append(_change(context, metric_id))
    return Row(tuple(cells))


def _change(context: Context, metric_id: str) -> Cell:
    change = judgements.change_in(context.result, metric_id)
    if change is None or change.value is None:
        return parts.NO_NUMBER
    return Words(context.metric(metric_id).change(change.value), badges=(outcome.change_badge(context, change),))

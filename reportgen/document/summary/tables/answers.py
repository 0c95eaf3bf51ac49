"""For a yes-or-no question: how far each of its two answers can be trusted."""

from reportgen.core.result import Mistakes
from reportgen.core.review import mistake_rates
from reportgen.document import parts
from reportgen.document.context import Context
from reportgen.document.model.tables import Row, RowName, Table
from reportgen.document.summary.tables.cells import share_cells, share_columns


def answers_table(context: Context) -> Table | None:
    result = context.result
    figures = mistake_rates.answers_of(result)
    if not context.task.is_yes_or_no or not figures.overall or result.positive is None or context.is_for_experts:
        return None
    say = context.phrases("summary/tables")
    counts = figures.counts[result.positive]

    def row(answer: str, metric_id: str, mistakes: Mistakes) -> Row:
        rate = mistake_rates.rate_of("wrong_answer", figures.metrics.get(metric_id), mistakes)
        sizes = map(parts.count_cell, (mistakes.among, mistakes.wrong))
        return Row((RowName(say(answer)), *sizes, *share_cells(context, rate)))

    rows = [
        row("flagged", "precision", Mistakes(counts.fp, counts.predicted)),
        row("not_flagged", "npv", Mistakes(counts.wrongly_cleared, counts.wrongly_cleared + counts.tn)),
    ]
    if in_use := mistake_rates.rate_of("wrong_answer", result.metrics.get("precision_at_prevalence"), None):
        name = RowName(say("in_use", prevalence=result.prevalence))
        rows.append(Row((name, parts.NO_NUMBER, parts.NO_NUMBER, *share_cells(context, in_use))))
    columns = (
        *say.columns("answer"),
        *say.columns("times", "wrong", kind="number"),
        *share_columns(context, say.pick("headings", "share_wrong")),
    )
    return Table(say("answers_title"), columns, tuple(rows), "summary")

"""This release beside the last, by kind of mistake."""

from reportgen.core.result import Mistakes
from reportgen.core.review import mistake_rates
from reportgen.core.review.mistake_rates import RateChange
from reportgen.document import parts
from reportgen.document.context import Context
from reportgen.document.model.tables import Badge, Number, Row, RowName, Table, Words
from reportgen.document.model.text import EMPTY
from reportgen.document.summary.tables.cells import count_and_share


def releases_table(context: Context) -> Table | None:
    comparison = context.result.comparison
    if not comparison or comparison.same_input:
        return None
    say = context.phrases("summary/tables")
    rows = tuple(_row(context, change) for change in mistake_rates.rate_changes(context.result, comparison))
    columns = (*say.columns("mistake"), *say.columns("old", "new", kind="number"), *say.columns("change"))
    title = say("releases_title", is_paired=comparison.paired)
    return Table(title, columns, rows, "summary") if rows else None


def _row(context: Context, rate: RateChange) -> Row:
    say = context.phrases("summary/tables")
    verdict = "untested" if rate.change.p is None else rate.change.outcome
    return Row(
        (
            RowName(context.wording.common("mistakes_of_kind", kind=rate.kind).capitalized),
            _cell(context, rate.old, rate.old_share, rate.new_share),
            _cell(context, rate.new, rate.new_share, rate.old_share),
            Words(EMPTY, badges=(Badge(rate.change.outcome, say.pick("change_verdicts", verdict)),)),
        )
    )


def _cell(context: Context, mistakes: Mistakes | None, share: float | None, other_share: float | None) -> Number:
    return parts.NO_NUMBER if share is None else count_and_share(context, mistakes, share, other_share or 0)

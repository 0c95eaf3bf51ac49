"""This release beside the last, by kind of mistake."""

from reportgen.core.result import Comparison, Mistakes
from reportgen.core.review import mistake_rates
from reportgen.core.review.mistake_rates import RateChange
from reportgen.document import parts
from reportgen.document.context import Context
from reportgen.document.model.tables import Badge, Number, Row, RowName, Table, Words
from reportgen.document.model.text import EMPTY, Text, literal
from reportgen.document.words import numbers


def releases_table(context: Context) -> Table | None:
    comparison = context.result.comparison
    if not comparison or comparison.same_input:
        return None
    say = context.phrases("summary/tables")
    rows = tuple(_row(context, change) for change in mistake_rates.rate_changes(context.result, comparison))
    columns = (*say.columns("mistake"), *say.columns("old", "new", kind="number"), *say.columns("change"))
    title = say("releases_title", is_paired=comparison.paired)
    return Table(title, columns, rows, "summary", _with_as_many_flags(context, comparison)) if rows else None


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
    if share is None:
        return parts.NO_NUMBER
    percent = numbers.rough_percent(share, other_share or 0)
    if mistakes is None:
        return Number(literal(percent))
    return Number(context.phrases("summary/tables")("count_and_share", mistakes=mistakes, share=percent))


def _with_as_many_flags(context: Context, comparison: Comparison) -> Text:
    trade = comparison.trade
    if trade is None or trade.old_found_with_as_many_flags is None:
        return EMPTY
    old_found = round(trade.old_found_with_as_many_flags)
    return context.phrases("summary/tables")("as_many_flags", old_found=old_found, found=trade.found)

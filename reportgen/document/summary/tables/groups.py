"""The groups side by side, with each kind of mistake."""

from reportgen.core.measurement.mistake_kinds import KINDS
from reportgen.core.result import Evaluation
from reportgen.core.review import mistake_rates
from reportgen.core.review.conclusion import named_weaknesses
from reportgen.document import limits, parts
from reportgen.document.context import Context
from reportgen.document.model.tables import Badge, Row, RowName, Table
from reportgen.document.summary.tables.cells import share_cells, share_columns


def groups_table(context: Context) -> Table | None:
    result = context.result
    if not any(result.slices.values()):
        return None
    say = context.phrases("summary/tables")
    kinds = mistake_rates.kinds_in_groups(result)
    shown = _shown(result)

    def row(column: str, value: str) -> Row:
        group = result.slices[column][value]
        badges = (Badge("note", say("small_group")),) if group.small else ()
        name = say("group", column=column, value=context.names.of_group(column, value))
        rates = (mistake_rates.rate_of(kind, group.metrics.get(KINDS[kind].metric), None) for kind in kinds)
        shares = (cell for rate in rates for cell in share_cells(context, rate))
        return Row((RowName(name, badges=badges), parts.count_cell(group.cases), *shares))

    shares = (column for kind in kinds for column in share_columns(context, say.pick("shares", kind)))
    columns = (*say.columns("group"), *say.columns("size", kind="number"), *shares)
    total = sum(map(len, result.slices.values()))
    note = say("groups_note", shown=len(shown), total=total, is_by_mistake=len(kinds) > 1)
    return Table(say("groups_title"), columns, tuple(row(*group) for group in shown), "summary", note)


def _shown(result: Evaluation) -> list[tuple[str, str]]:
    """All, if they fit. Otherwise the weak ones that page one names, and the largest in the same columns."""
    every = [(column, value) for column, groups in result.slices.items() for value in groups]
    if len(every) <= limits.GROUPS_ON_PAGE_ONE:
        return every
    named = [condition for weakness in named_weaknesses(result) for condition in weakness.conditions.items()]
    columns = [column for column, _ in named] or [every[0][0]]
    beside = [group for group in every if group[0] in columns]
    beside.sort(key=lambda group: (group not in named, -result.slices[group[0]][group[1]].cases))
    return [group for group in every if group in beside[: limits.GROUPS_ON_PAGE_ONE]]

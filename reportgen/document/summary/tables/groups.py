"""The groups side by side, with each kind of mistake."""

from reportgen.core.measurement.mistake_kinds import KINDS
from reportgen.core.result import Evaluation, Group
from reportgen.core.review import mistake_rates
from reportgen.core.review.conclusion import named_weaknesses
from reportgen.core.tasks.task import MistakeKind
from reportgen.document import limits
from reportgen.document.context import Context
from reportgen.document.model.tables import Badge, Cell, Row, RowName, Table
from reportgen.document.summary.tables.cells import count_and_share, share_cells, share_columns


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
        shares = (cell for kind in kinds for cell in _cells(context, group, kind))
        return Row((RowName(name, badges=badges), *shares))

    shares = (column for kind in kinds for column in share_columns(context, say.pick("shares", kind)))
    columns = (*say.columns("group"), *shares)
    total = sum(map(len, result.slices.values()))
    note = say("groups_note", shown=len(shown), total=total)
    return Table(say("groups_title"), columns, tuple(row(*group) for group in shown), "summary", note)


def _cells(context: Context, group: Group, kind: MistakeKind) -> tuple[Cell, ...]:
    rate = mistake_rates.rate_of(kind, group.metrics.get(KINDS[kind].metric), group.mistakes.get(kind))
    share, *rest = share_cells(context, rate)
    return (count_and_share(context, rate.mistakes, rate.share) if rate else share), *rest


def _shown(result: Evaluation) -> list[tuple[str, str]]:
    """All, if they fit. Otherwise the weak ones that page one names, and the largest in the same columns."""
    every = [(column, value) for column, groups in result.slices.items() for value in groups]
    if len(every) <= limits.GROUPS_ON_PAGE_ONE:
        return every
    weaknesses = [weakness for peers in named_weaknesses(result) for weakness in peers]
    named = [condition for weakness in weaknesses for condition in weakness.conditions.items()]
    columns = [column for column, _ in named] or [every[0][0]]
    beside = [group for group in every if group[0] in columns]
    beside.sort(key=lambda group: (group not in named, -result.slices[group[0]][group[1]].cases))
    return [group for group in every if group in beside[: limits.GROUPS_ON_PAGE_ONE]]

"""The sections `classes` and `weaknesses` for several models: where the order changes by class or by group."""

from reportgen.core.result import Reversal
from reportgen.document import limits, parts
from reportgen.document.contents import class_table, has_too_many_classes, has_too_many_groups
from reportgen.document.context import Context
from reportgen.document.model.blocks import Block, Bullets, Paragraph, Section
from reportgen.document.model.tables import Badge, GroupHeading, Row, RowName, Table
from reportgen.document.model.text import EMPTY, Text, joined
from reportgen.document.models.lineup import Lineup
from reportgen.document.words.names import short


def _row_name(lineup: Lineup, name: Text, is_reversed: bool) -> RowName:
    return RowName(name, badges=(Badge("caution", lineup.say("reversed")),) if is_reversed else ())


def _blocks(lineup: Lineup, reversals: list[Reversal], are_groups: bool, table: Table, file: Text) -> tuple[Block, ...]:
    say = lineup.say
    best = next(iter(lineup.models))
    entries = tuple(
        say("reversal", reversal=reversal, best=best, metric=lineup.context.metric(reversal.metric))
        for reversal in reversals[: limits.MOVERS]
    )
    opening = Paragraph(
        say("order_by_part", best=best, count=len(reversals), shown=len(entries), are_groups=are_groups)
    )
    note = Paragraph(joined(say("grid_note"), lineup.note_on_columns(), say("whole_table", file=file)), "note")
    return (opening, Bullets(entries), table, note) if entries else (opening, table, note)


def classes(context: Context) -> Section:
    lineup = Lineup(context)
    result, say = context.result, lineup.say
    metric = context.metric(lineup.contest.class_metric)
    reversals = [reversal for reversal in lineup.contest.reversals if reversal.column is None]
    reversed_labels = [reversal.value for reversal in reversals]
    labels = [label for label in dict.fromkeys(reversed_labels + result.weakest) if label in result.counts]
    per_class = {name: model.measured().per_class for name, model in lineup.models.items()}
    rows = []
    for label in [label for label in labels if result.counts[label].actual][: limits.CLASSES]:
        name = _row_name(lineup, context.names.of_class(label), label in reversed_labels)
        cells = lineup.cells({model: own.get(label, {}) for model, own in per_class.items()}, metric.id)
        rows.append(Row((name, parts.count_cell(result.counts[label].actual), *cells)))
    columns = (say.column("class"), say.column("size", "number"), *lineup.columns())
    table = Table(say("classes_caption", metric=metric), columns, tuple(rows), "abreast")
    file = parts.attachment(context, class_table(result)) if has_too_many_classes(result) else EMPTY
    return Section(
        "classes", context.phrases("sections/classes")("title"), _blocks(lineup, reversals, False, table, file)
    )


def _group_rows(lineup: Lineup, column: str, reversed_values: list[str]) -> list[Row | GroupHeading]:
    """Where there are too many, those with another order and then the largest."""
    groups = lineup.result.slices[column]
    largest = sorted(groups, key=lambda value: -groups[value].cases)
    shown = list(dict.fromkeys(reversed_values + largest))[: limits.groups_a_column(len(lineup.result.slices))]
    rows: list[Row | GroupHeading] = [GroupHeading(short(column), EMPTY)]
    for value in filter(shown.__contains__, groups):
        own = {name: model.slices.get(column, {}).get(value) for name, model in lineup.models.items()}
        cells = lineup.cells({name: group.metrics for name, group in own.items() if group}, lineup.metric.id)
        name = _row_name(lineup, lineup.context.names.of_group(column, value), value in reversed_values)
        rows.append(Row((name, parts.count_cell(groups[value].cases), *cells)))
    return rows


def groups(context: Context) -> Section:
    lineup = Lineup(context)
    result, say = context.result, lineup.say
    reversals = [reversal for reversal in lineup.contest.reversals if reversal.column is not None]
    rows: list[Row | GroupHeading] = []
    for column in list(result.slices)[: limits.GROUP_COLUMNS]:
        rows += _group_rows(lineup, column, [reversal.value for reversal in reversals if reversal.column == column])
    columns = (say.column("group"), say.column("size", "number"), *lineup.columns())
    table = Table(say("groups_caption", metric=lineup.metric), columns, tuple(rows), "abreast")
    file = parts.attachment(context, "slices") if has_too_many_groups(result) else EMPTY
    return Section("weaknesses", say("groups_title"), _blocks(lineup, reversals, True, table, file))

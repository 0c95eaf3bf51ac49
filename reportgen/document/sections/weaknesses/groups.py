"""The figures of each group and the groups that do worse, for the section `weaknesses`."""

from collections.abc import Iterable

from reportgen.core.result import Evaluation, Group, Weakness
from reportgen.document import controls, limits, parts
from reportgen.document.contents import has_too_many_groups
from reportgen.document.context import Context
from reportgen.document.model.blocks import Block, Bullets, Heading, KeptTogether, Paragraph
from reportgen.document.model.tables import Badge, Cell, Column, GroupHeading, Plot, Row, RowName, Table
from reportgen.document.model.text import EMPTY
from reportgen.document.words.names import short
from reportgen.document.words.phrasebook import Phrasebook

RATES = ("base_rate", "selection_rate")
MISTAKES = ("false_negative_rate", "false_positive_rate")


def _phrases(context: Context) -> Phrasebook:
    return context.phrases("groups")


def _is_by_mistake(context: Context) -> bool:
    return context.task.is_yes_or_no and context.result.overall is not None


def group_blocks(context: Context) -> list[Block]:
    say = _phrases(context)
    is_by_mistake = _is_by_mistake(context)
    file = parts.attachment(context, "slices") if has_too_many_groups(context.result) else EMPTY
    return [
        Paragraph(say("introduction", is_by_mistake=is_by_mistake)),
        _table(context),
        Paragraph(say("note", is_by_mistake=is_by_mistake, file=file), "note"),
        *controls.whole_groups(context, (*RATES, *MISTAKES) if is_by_mistake else context.result.headline),
        *_weak_groups(context),
        *_segments(context),
    ]


def _zoomed_scale(result: Evaluation, metric_id: str) -> float:
    """The shortest scale that holds the range of every group but the small ones."""
    groups = [group for by_value in result.slices.values() for group in by_value.values() if not group.small]
    highest = max((group.metrics[metric_id].high or 0 for group in groups if metric_id in group.metrics), default=0)
    if highest <= limits.LEAST_RATE_TO_ZOOM_ON:
        return 1.0
    return next((scale for scale in limits.GROUP_SCALES if scale >= highest), 1.0)


def _table(context: Context) -> Table:
    result = context.result
    say = _phrases(context)
    columns = [*say.columns("group"), *say.columns("size", kind="number")]
    if _is_by_mistake(context):
        columns += [Column(say("really_positive"), "number"), *say.columns("flagged", kind="number")]
        scales = {metric_id: _zoomed_scale(result, metric_id) for metric_id in MISTAKES}
    else:
        scales = dict.fromkeys(result.headline[: limits.GROUP_METRICS], 1.0)
    for metric_id, scale in scales.items():
        columns.append(Column(context.metric(metric_id).title, "number"))
        if parts.has_bar(metric_id):
            columns.append(Column(EMPTY, "plot", context.wording.common("scale", top=scale)))
    rows: list[Row | GroupHeading] = []
    for column in list(result.slices)[: limits.GROUP_COLUMNS]:
        rows += _rows_of_column(context, column, scales)
    return Table(say("caption"), tuple(columns), tuple(rows), "slices")


def _rows_of_column(context: Context, column: str, scales: dict[str, float]) -> list[Row | GroupHeading]:
    """Where there are too many, the weaker groups and then the largest."""
    result = context.result
    groups = result.slices[column]
    most = limits.groups_a_column(len(result.slices))
    weaker = [weakness.conditions[column] for weakness in result.weak_groups if column in weakness.conditions]
    largest = sorted(groups, key=lambda value: -groups[value].cases)
    shown = list(dict.fromkeys(weaker + largest))[:most]
    note = _phrases(context)("some_groups", shown=most, total=len(groups)) if len(groups) > most else EMPTY
    rows: list[Row | GroupHeading] = [GroupHeading(short(column), note)]
    for value, group in groups.items():
        if value in shown:
            name = RowName(context.names.of_group(column, value), badges=_badges(context, group, value in weaker))
            rows.append(Row((name, *_figures(context, group, scales))))
    return rows


def _badges(context: Context, group: Group, is_weaker: bool) -> tuple[Badge, ...]:
    say = _phrases(context)
    badges = []
    if is_weaker:
        badges.append(Badge("worse", say("weaker")))
    if group.small:
        badges.append(Badge("note", say("small")))
    return tuple(badges)


def _figures(context: Context, group: Group, scales: dict[str, float]) -> list[Cell]:
    cells: list[Cell] = [parts.count_cell(group.cases)]
    if _is_by_mistake(context):
        cells += [parts.share_cell(group.metrics[rate].value) for rate in RATES]
    for metric_id, scale in scales.items():
        estimate = group.metrics.get(metric_id)
        cells.append(parts.estimate_cell(context, estimate, metric_id))
        if parts.has_bar(metric_id):
            cells.append(Plot(parts.bar(estimate, metric_id, scale)))
    return cells


def _listed(context: Context, weaknesses: Iterable[Weakness]) -> Bullets:
    say = _phrases(context)
    wording = context.wording
    entries = (
        say("entry", where=wording.conditions(weak), evidence=wording.weakness(weak), weak=weak) for weak in weaknesses
    )
    return Bullets(tuple(entries))


def _weak_groups(context: Context) -> list[Block]:
    say = _phrases(context)
    weak_groups = context.result.weak_groups
    if not weak_groups:
        return []
    blocks: list[Block] = [Heading(say("weak_groups_title")), _listed(context, weak_groups[: limits.WEAK_GROUPS])]
    if len(weak_groups) > limits.WEAK_GROUPS:
        blocks.append(Paragraph(say("more_weak_groups", more=len(weak_groups) - limits.WEAK_GROUPS), "note"))
    return blocks


def _segments(context: Context) -> list[Block]:
    result = context.result
    say = _phrases(context)
    if result.segments:
        heading = Heading(say("segments_title"), Badge("note", context.wording.common("exploratory")))
        return [KeptTogether((heading, _listed(context, result.segments), Paragraph(say("segments_note"), "note")))]
    was_searched = result.overall and len(result.slices) > 1
    return [Paragraph(say("no_segments"), "note")] if was_searched else []

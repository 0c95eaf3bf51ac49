"""The tables of periods, of a move from the reference, and of the share flagged in each group."""

from reportgen.core.metrics.catalogue import metric_named
from reportgen.core.result import Move, Period, Reference
from reportgen.document import limits, parts
from reportgen.document.context import Context
from reportgen.document.model.tables import Badge, Cell, Column, Fill, GroupHeading, Plot, Row, RowName, Table
from reportgen.document.model.text import EMPTY, Text
from reportgen.document.watch.sentences import mistake_behind, phrases
from reportgen.document.words.names import short


def followed_metrics(context: Context) -> list[str]:
    """Those that some period has, in the order that they are shown."""
    result = context.result
    fallen = [finding.facts["metric"] for finding in result.findings if finding.id == "decline"]
    gated = [gate.metric for gate in result.gates if not (gate.label or gate.column)][: limits.GATED_BY_PERIOD]
    judging = [*result.headline, result.primary, *fallen, *gated] if result.has_truth else []
    wanted = dict.fromkeys(["selection_rate", "psi", "base_rate", *judging])
    figures = [period.metrics for period in result.periods.values()]
    return [name for name in wanted if any(name in own and own[name].value is not None for own in figures)]


def periods_table(context: Context, most: int, metric_ids: list[str], as_mistakes: bool = False) -> Table:
    """Of the latest. Figures that need a truth stand only for complete periods.

    `as_mistakes` is for page one, which gives the share wrong where a figure has such a rest.
    """
    result, say = context.result, phrases(context)
    periods = list(result.periods.values())
    shows_truths = any(period.judged for period in periods) and not all(one.judged == one.cases for one in periods)

    kinds = {name: kind for name in metric_ids if as_mistakes and (kind := mistake_behind(context, name))}

    def heading(metric_id: str) -> Text:
        if metric_id in kinds:
            return context.wording.common("mistakes_of_kind", kind=kinds[metric_id]).capitalized
        return context.metric(metric_id).title

    def figure(period: Period, metric_id: str) -> Cell:
        estimate = period.metrics.get(metric_id)
        if not estimate or estimate.value is None or (metric_named(metric_id).needs_truth and not period.is_complete):
            return parts.NO_NUMBER
        return (
            parts.share_cell(1 - estimate.value) if metric_id in kinds else parts.figure_cell(estimate.value, metric_id)
        )

    def row(period: Period) -> Row:
        badges = (Badge("note", say("incomplete")),) if shows_truths and not period.is_complete else ()
        counts = [period.cases, period.judged] if shows_truths else [period.cases]
        name = RowName(say("in_table", start=period.start), badges=badges)
        return Row((name, *map(parts.count_cell, counts), *(figure(period, name) for name in metric_ids)))

    columns = (say.column("period"), *say.columns("cases", *(["judged"] if shows_truths else []), kind="number"))
    columns += tuple(Column(heading(name), "number") for name in metric_ids)
    caption = say("periods_title", shown=min(most, len(periods)), total=len(periods))
    return Table(caption, columns, tuple(map(row, periods[-most:])), "periods")


def _bin_name(context: Context, move: Move, place: int) -> Text:
    say, name = phrases(context), move.bins[place][0]
    if not move.of_scores:
        return say("no_answer") if name is None else context.of_rows.wording.common("name", class_id=name)
    return say("band", edge=name, before=move.bins[place - 1][0] if place else None)


def move_table(context: Context, move: Move, reference: Reference) -> Table:
    say = phrases(context)
    largest = max(share for _, *shares in move.bins for share in shares)

    def row(place: int) -> Row:
        cells: list[Cell] = [RowName(_bin_name(context, move, place))]
        for share in move.bins[place][1:]:
            cells += [parts.share_cell(share), Fill(share / largest)]
        return Row(tuple(cells))

    sides = (context.wording.common("reference", start=reference.period), say("now", start=move.period))
    columns = [say.column("score" if move.of_scores else "answer")]
    for side in sides:
        columns += [Column(side.capitalized, "number"), Column(EMPTY, "plot")]
    caption = say("move_title", of_scores=move.of_scores)
    before = reference.profile.cases - (reference.profile.unscored if move.of_scores else 0)
    note = say("move_note", of_scores=move.of_scores, sizes=(before, move.cases))
    return Table(caption, tuple(columns), tuple(map(row, range(len(move.bins)))), "periods", note)


def groups_table(context: Context) -> Table:
    """Without a truth, only the share flagged."""
    result, say = context.result, context.phrases("groups")
    rows: list[Row | GroupHeading] = []
    for column, groups in list(result.slices.items())[: limits.GROUP_COLUMNS]:
        largest = sorted(groups, key=lambda value: -groups[value].cases)[: limits.groups_a_column(len(result.slices))]
        note = phrases(context)("largest_groups", shown=len(largest), total=len(groups))
        rows.append(GroupHeading(short(column), note))
        for value in filter(largest.__contains__, groups):
            flagged = groups[value].metrics.get("selection_rate")
            figures = (
                parts.estimate_cell(context, flagged, "selection_rate"),
                Plot(parts.bar(flagged, "selection_rate")),
            )
            rows.append(
                Row((RowName(context.names.of_group(column, value)), parts.count_cell(groups[value].cases), *figures))
            )
    columns = (say.column("group"), *say.columns("size", "flagged", kind="number"))
    columns += (Column(EMPTY, "wide_plot", context.wording.common("scale", top=1)),)
    return Table(phrases(context)("groups_title"), columns, tuple(rows), "slices")

"""Against the last release, and over all the releases."""

from collections.abc import Iterable

from msgspec.structs import replace

from reportgen.core.result import Change, Comparison, Release
from reportgen.core.review import judgements
from reportgen.document import limits, parts
from reportgen.document.charts import drawn_changes
from reportgen.document.context import Context
from reportgen.document.model.blocks import Block, KeptTogether, Paragraph, Section
from reportgen.document.model.tables import Badge, Band, Bar, Column, Number, Plot, Row, RowName, Table, Words
from reportgen.document.model.text import EMPTY, Text, joined, literal
from reportgen.document.summary import outcome
from reportgen.document.summary.tables.choice import unless_on_page_one
from reportgen.document.summary.tables.releases import releases_table
from reportgen.document.words import numbers
from reportgen.document.words.names import short
from reportgen.document.words.phrasebook import Phrasebook

ALWAYS_COMPARED = ("accuracy", "balanced_accuracy", "mcc", "hamming_loss", "roc_auc", "average_precision", "log_loss")
NamedChange = tuple[Text, Change]


def _phrases(context: Context) -> Phrasebook:
    return context.phrases("sections/comparison")


def build(context: Context) -> Section:
    result = context.result
    say = _phrases(context)
    comparison = result.comparison
    blocks: list[Block] = []
    if comparison:
        blocks += [
            Paragraph(_introduction(context, comparison)),
            *unless_on_page_one(context, releases_table(context)),
            *_changes_chart(context),
            _overall_changes(context, comparison),
            *_class_shares(context, comparison),
            *_class_movers(context, comparison),
            *_group_movers(context, comparison),
        ]
    unreadable = [note for note in result.reading.notes if note.id == "history_unreadable"]
    blocks += [Paragraph(context.wording.note(note), "note") for note in unreadable]
    if result.trend:
        blocks.append(_trend(context))
    return Section("comparison", say("title", has_baseline=bool(comparison)), tuple(blocks))


def _introduction(context: Context, comparison: Comparison) -> Text:
    result = context.result
    say = _phrases(context)
    term = context.metric(result.primary).term
    sentences = [say("outcome", call=outcome.call(context, comparison), baseline=comparison.name, term=term)]
    sentences.append(_why_that_figure(context, comparison))
    if comparison.doubt:
        has_gained = comparison.metrics[result.primary].outcome == "better"
        sentences.append(say("doubted", has_gained=has_gained, doubt=outcome.doubt(context, comparison)))
    if comparison.paired:
        is_better_with_more_mistakes = judgements.is_better_with_more_mistakes(comparison)
        sentences += [
            say("paired", cases=comparison.cases, basis=comparison.basis, unmatched=result.cases - comparison.cases),
            say("fixed", fixed=comparison.fixed, broken=comparison.broken, needs_excuse=is_better_with_more_mistakes),
        ]
    else:
        sentences.append(say("unpaired", comparison=comparison))
    if comparison.trade and comparison.trade.old_found_with_as_many_flags is not None:
        sentences.append(say("as_many_flags", trade=comparison.trade))
    sentences.append(
        say("differences", is_restated=comparison.restated, added=comparison.added, removed=comparison.removed)
    )
    return joined(*sentences)


def _why_that_figure(context: Context, comparison: Comparison) -> Text:
    say = _phrases(context)
    if not comparison.replaced:
        return say("answers_do_not_decide") if comparison.default_cut else EMPTY
    metric = context.metric(comparison.replaced)
    change = comparison.metrics.get(comparison.replaced)
    if change is None or change.value is None:
        return say("replaces_unlike", term=metric.term)
    reason = context.wording.reason(change.why)
    return say("replaces_untestable", term=metric.term, movement=metric.movement(change), reason=reason)


def _changes_chart(context: Context) -> list[Block]:
    say = _phrases(context)
    outcomes = [change.outcome for change in drawn_changes(context.result).values()]
    if not outcomes:
        return []
    heading = say("chart_heading", better=outcomes.count("better"), worse=outcomes.count("worse"), total=len(outcomes))
    legend = [parts.key(context, "dot", "clear_change"), parts.key(context, "ring", "unclear_change")]
    return [replace(parts.figure(context, "changes", heading, say("chart_caption"), legend), width="medium")]


def _change_row(context: Context, name: Text, change: Change, metric_id: str, clear_under: float) -> Row:
    size = "" if change.value is None else numbers.signed(change.value, metric_id)
    p_value = "" if change.p is None else numbers.p_value(change.p)
    why = judgements.why_not_clear(change, clear_under)
    note = _phrases(context).pick("why_not_clear", why) if why else EMPTY
    return Row(
        (
            RowName(name),
            parts.figure_cell(change.old, metric_id),
            parts.figure_cell(change.new, metric_id),
            parts.number_cell(literal(size)),
            parts.number_cell(context.metric(metric_id).change_range(change)),
            parts.number_cell(literal(p_value)),
            Words(EMPTY, note, (outcome.change_badge(context, change),)),
        )
    )


def _change_table(say: Phrasebook, caption: Text, subject: str, rows: Iterable[Row]) -> Table:
    figures = say.columns("old", "new", "change", "likely_range", "p_value", kind="number")
    return Table(caption, (*say.columns(subject), *figures, *say.columns("verdict")), tuple(rows))


def _overall_changes(context: Context, comparison: Comparison) -> Table:
    result = context.result
    say = _phrases(context)
    wanted = [result.primary, comparison.replaced, *drawn_changes(result), *judgements.pinned(result), *ALWAYS_COMPARED]
    if comparison.old_blank or (result.overall and result.overall.unanswered):
        wanted.append("no_answer_rate")
    rows = []
    for metric_id in dict.fromkeys(wanted):
        if metric_id in comparison.metrics:
            name = say("figure_name", title=context.metric(metric_id).title, decides=metric_id == result.primary)
            rows.append(_change_row(context, name, comparison.metrics[metric_id], metric_id, judgements.USUAL_LEVEL))
    return replace(_change_table(say, say("changes_caption"), "figure", rows), note=say("about_changes"))


def _class_shares(context: Context, comparison: Comparison) -> list[Block]:
    if not comparison.class_shares:
        return []
    say = _phrases(context)
    columns = (
        *say.columns("share_of_test"),
        Column(say("old_test", cases=comparison.old_cases), "number"),
        Column(say("new_test", cases=comparison.cases), "number"),
    )
    rows = tuple(
        Row((RowName(context.names.of_class(label)), parts.share_cell(before), parts.share_cell(now)))
        for label, (now, before) in comparison.class_shares.items()
    )
    return [KeptTogether((Table(say("shares_title"), columns, rows),))]


def _class_movers(context: Context, comparison: Comparison) -> list[Block]:
    by_class = judgements.class_changes(context.result, comparison)
    changes = [(context.names.of_class(label), change) for label, change in by_class.items()]
    return _movers(context, comparison, "classes", changes, comparison.class_metric)


def _group_movers(context: Context, comparison: Comparison) -> list[Block]:
    say = _phrases(context)
    primary = context.result.primary
    changes = []
    for column, groups in comparison.slices.items():
        for value, by_metric in groups.items():
            if primary in by_metric:
                name = say(
                    "group", column=short(column, limits.COLUMN_NAME), value=context.names.of_group(column, value)
                )
                changes.append((name, by_metric[primary]))
    return _movers(context, comparison, "groups", changes, primary)


def _movers(
    context: Context, comparison: Comparison, subject: str, changes: list[NamedChange], metric_id: str
) -> list[Block]:
    """Clear changes first, then the least likely to be chance."""
    outcomes = ("worse", "better", "unclear")
    tested = [(name, change) for name, change in changes if change.p is not None]
    tested.sort(key=lambda named: (outcomes.index(named[1].outcome), named[1].p))
    shown = tested[: limits.MOVERS]
    if not shown:
        return []
    say = _phrases(context)
    term = context.metric(metric_id).term
    clear = sum(change.outcome != "unclear" for _, change in tested)
    heading = say("movers_title", subject=subject, term=term, clear=clear, total=len(changes))
    note = say("movers_note", shown=len(shown), is_all=len(shown) == len(changes), clear_under=comparison.clear_under)
    reach = max(abs(end or 0) for _, change in shown for end in (change.low, change.high)) or 1
    rows = []
    for name, change in shown:
        row = _change_row(context, name, change, metric_id, comparison.clear_under)
        rows.append(Row((*row.cells, Plot(_change_bar(change, reach)))))
    table = _change_table(say, heading, subject, rows)
    columns = (*table.columns, Column(EMPTY, "plot", say("movers_scale")))
    return [KeptTogether((replace(table, columns=columns, note=note),))]


def _change_bar(change: Change, reach: float) -> Bar:
    """No change is in the middle."""
    dot, low, high = (0.5 + (end or 0) / reach / 2 for end in (change.value, change.low, change.high))
    return Bar(dot, Band(low, high - low), no_skill=0.5, is_off_scale=False)


def _trend(context: Context) -> KeptTogether:
    result = context.result
    say = _phrases(context)
    metric = context.metric(result.primary)
    first, last = (metric.figure(_value(release, metric.id)) for release in (result.trend[0], result.trend[-1]))
    heading = say("trend_heading", releases=len(result.trend), term=metric.term, first=first, last=last)
    has_misses = any(release.verdict == "fail" for release in result.trend)
    legend = [parts.key(context, "cross", "missed_gates")] if has_misses else []
    chart = replace(parts.figure(context, "trend", heading, say("trend_caption"), legend), width="wide")
    columns = (
        *say.columns("release", "date"),
        *say.columns("tested_on", kind="number"),
        *(Column(context.metric(metric_id).title, "number") for metric_id in result.headline),
    )
    rows = tuple(_release_row(context, place, release) for place, release in enumerate(result.trend, 1))
    return KeptTogether((chart, Table(say("releases_caption"), columns, rows)))


def _value(release: Release, metric_id: str) -> float | None:
    return release.metrics[metric_id].value if metric_id in release.metrics else None


def _release_row(context: Context, place: int, release: Release) -> Row:
    version = short(release.version or "", limits.VERSION)
    name = _phrases(context)("release", place=place, version=version, is_current=release.current)
    figures: list[Number] = [parts.figure_cell(_value(release, name), name) for name in context.result.headline]
    date = Words(context.wording.common("day", date=release.date))
    badges = (Badge("worse", context.phrases("chart_words")("missed_gates")),) if release.verdict == "fail" else ()
    return Row((RowName(name, badges=badges), date, parts.count_cell(release.cases), *figures))

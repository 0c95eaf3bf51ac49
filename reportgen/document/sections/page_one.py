"""Page one: as much of the Summary as there is room for, the headline tiles, and the lines to sign on."""

from msgspec.structs import replace

from reportgen.core.review import judgements
from reportgen.document import limits, parts
from reportgen.document.context import Context
from reportgen.document.limits import Room
from reportgen.document.model.blocks import Block, Heading, Paragraph, Section
from reportgen.document.model.summary import Findings, Recommendation, SignOff, Summary, Tile, Tiles
from reportgen.document.model.tables import Badge, Fill, Row, RowName, Table
from reportgen.document.model.text import EMPTY
from reportgen.document.summary import gates, outcome
from reportgen.document.words.names import short
from reportgen.document.words.phrasebook import Phrasebook


def _phrases(context: Context) -> Phrasebook:
    return context.phrases("sections/page_one")


def build(context: Context, summary: Summary, room: Room) -> Section:
    say = _phrases(context)
    blocks: list[Block | None] = [
        summary.masthead,
        summary.verdict,
        _recommendation(context, summary.recommendation, room),
        Paragraph(summary.lead, "lead"),
        summary.outcome,
        _tiles(context),
        Paragraph(say("about_ranges", has_changes=bool(summary.outcome)), "note"),
        *_findings(context, summary, room),
        *_criteria(context, summary, room),
        _pointer_to_next_page(context, summary, room),
        *_glance(context, room),
        *(SignOff((short(role), say("date"), say("signature"))) for role in context.result.about.sign_off),
    ]
    return Section("summary", say("title"), tuple(filter(None, blocks)), room.is_tight, shows_title=False)


def fits(recommendation: Recommendation, room: Room) -> bool:
    breaks = recommendation.markdown.count("\n\n")
    return len(recommendation.markdown) + limits.CHARACTERS_A_PARAGRAPH_BREAK * breaks <= room.recommendation_characters


def _recommendation(context: Context, recommendation: Recommendation | None, room: Room) -> Recommendation | None:
    if recommendation is None or fits(recommendation, room):
        return recommendation
    return replace(recommendation, stand_in=_phrases(context)("recommendation_moved"))


def _tiles(context: Context) -> Tiles:
    tiles = [_metric_tile(context, metric_id) for metric_id in context.result.headline]
    longest = max((len(str(tile.question)) for tile in tiles), default=0)
    line_ends = (limits.QUESTION_CHARACTERS_IN_TWO_LINES, limits.QUESTION_CHARACTERS_IN_THREE_LINES)
    lines = 2 + sum(longest > end for end in line_ends)
    weakest = judgements.weakest_class(context.result)
    if weakest is not None and len(tiles) < limits.TILES:
        tiles.append(_weakest_class_tile(context, weakest))
    return Tiles(tuple(tiles), lines)


def _metric_tile(context: Context, metric_id: str) -> Tile:
    say = _phrases(context)
    metric = context.metric(metric_id)
    estimate = context.result.metrics[metric_id]
    if estimate.value is None:
        answer = say("no_figure")
        under_answer = say("because", reason=context.wording.reason(estimate.why))
    else:
        answer = metric.figure(estimate.value)
        under_answer = metric.likely_range(estimate) or say("no_range")
    has_reference = estimate.value is not None and estimate.no_skill is not None
    return Tile(
        question=metric.short_question,
        answer=answer,
        is_missing=estimate.value is None,
        under_answer=under_answer,
        bar=parts.bar(estimate, metric_id),
        title=metric.title,
        note=metric.optional("tile_note") if has_reference else EMPTY,
        change=_tile_change(context, metric_id),
    )


def _tile_change(context: Context, metric_id: str) -> Badge | None:
    change = judgements.change_in(context.result, metric_id)
    if change is None or change.value is None:
        return None
    text = _phrases(context)(
        "change",
        rose=change.value > 0,
        fell=change.value < 0,
        size=context.metric(metric_id).difference(abs(change.value)),
        verdict=outcome.change_badge(context, change).text,
    )
    return Badge(change.outcome, text)


def _weakest_class_tile(context: Context, label: str) -> Tile:
    say = _phrases(context)
    name = context.names.of_class(label)
    counts = context.result.counts[label]
    f1 = context.result.per_class[label]["f1"]
    return Tile(
        question=say("weakest_question"),
        answer=name,
        is_long=len(str(name)) > limits.LARGE_ANSWER_CHARACTERS,
        under_answer=say("weakest_found", found=counts.tp, actual=counts.actual),
        bar=parts.bar(f1, "f1"),
        title=say("weakest_score", f1=f1.value),
    )


def _findings(context: Context, summary: Summary, room: Room) -> list[Block]:
    say = _phrases(context)
    heading = Heading(say("findings_title"), level=2)
    if not summary.findings:
        return [heading, Paragraph(say("no_findings"))]
    detailed = summary.findings[: room.detailed_findings]
    brief = [replace(finding, detail=EMPTY) for finding in summary.findings[room.detailed_findings : room.findings]]
    return [heading, Findings((*detailed, *brief))]


def _criteria(context: Context, summary: Summary, room: Room) -> list[Block]:
    shown = gates.failed_first(summary.criteria)[: room.criteria]
    if not shown:
        return []
    table = gates.criteria_table(context, shown)
    return [Heading(table.caption, level=2), table]


def _pointer_to_next_page(context: Context, summary: Summary, room: Room) -> Paragraph | None:
    has_details = len(summary.findings) > room.detailed_findings
    more_criteria = len(summary.criteria[room.criteria :])
    if not has_details and not more_criteria:
        return None
    more_findings = len(summary.findings[room.findings :])
    text = _phrases(context)("next_page", findings=more_findings, has_details=has_details, criteria=more_criteria)
    return Paragraph(text, "note")


def _glance(context: Context, room: Room) -> list[Block]:
    """Right and wrong by class, where the page has little else on it."""
    result = context.result
    say = _phrases(context)
    is_busy = max(len(result.gates), len(result.findings)) > limits.FINDINGS_OR_CRITERIA_BESIDE_GLANCE
    if not result.overall or result.comparison or room.is_tight or is_busy:
        return []
    if context.task.is_yes_or_no:
        labels = sorted(result.classes, key=lambda label: label != result.positive)
    else:
        labels = judgements.classes_by_share_found(result)[: limits.GLANCE_CLASSES]
    columns = (
        *say.columns("truth"),
        *say.columns("right", "wrong", kind="number"),
        *say.columns("split", kind="wide_plot"),
    )
    rows = tuple(_glance_row(context, label) for label in labels if result.counts[label].actual)
    heading = say("glance_title", has_every_class=len(labels) == len(result.classes))
    return [Heading(heading, level=2), Table(say("glance_caption"), columns, rows, "glance")]


def _glance_row(context: Context, label: str) -> Row:
    counts = context.result.counts[label]
    split = Fill(counts.tp / counts.actual, is_split=True)
    return Row(
        (RowName(context.names.of_class(label)), parts.count_cell(counts.tp), parts.count_cell(counts.fn), split)
    )

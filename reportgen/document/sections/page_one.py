"""Page one: as much of the Summary as there is room for, and the lines to sign on."""

from msgspec.structs import replace

from reportgen.document import limits
from reportgen.document.context import Context
from reportgen.document.limits import Room
from reportgen.document.model.blocks import Block, Heading, Paragraph, Section
from reportgen.document.model.summary import Findings, Recommendation, SignOff, Summary
from reportgen.document.model.tables import Table
from reportgen.document.model.text import EMPTY
from reportgen.document.summary import gates
from reportgen.document.words.names import short
from reportgen.document.words.phrasebook import Phrasebook


def _phrases(context: Context) -> Phrasebook:
    return context.phrases("sections/page_one")


def build(context: Context, summary: Summary, room: Room) -> Section:
    say = _phrases(context)
    blocks: list[Block | None] = [
        summary.masthead,
        summary.conclusion,
        _recommendation(context, summary.recommendation, room),
        Paragraph(summary.setting) if summary.setting else None,
        summary.ranking,
        summary.pictures,
        *map(Paragraph, summary.remarks),
        _criteria(context, summary, room),
        summary.named_figures,
        summary.table if room.has_table else None,
        *_findings(context, summary, room),
        _pointer_to_next_page(context, summary, room),
        Paragraph(say("small_print"), "note"),
        *(SignOff((short(role), say("date"), say("signature"))) for role in context.result.about.sign_off),
    ]
    return Section("summary", say("title"), tuple(filter(None, blocks)), room.size, shows_title=False)


def fits(recommendation: Recommendation, room: Room) -> bool:
    breaks = recommendation.markdown.count("\n\n")
    return len(recommendation.markdown) + limits.CHARACTERS_A_PARAGRAPH_BREAK * breaks <= room.recommendation_characters


def _recommendation(context: Context, recommendation: Recommendation | None, room: Room) -> Recommendation | None:
    if recommendation is None or fits(recommendation, room):
        return recommendation
    return replace(recommendation, stand_in=_phrases(context)("recommendation_moved"))


def _findings(context: Context, summary: Summary, room: Room) -> list[Block]:
    if not summary.findings:
        return []
    heading = Heading(_phrases(context)("findings_title"), level=2)
    detailed = summary.findings[: room.detailed_findings]
    brief = [replace(finding, detail=EMPTY) for finding in summary.findings[room.detailed_findings : room.findings]]
    return [heading, Findings((*detailed, *brief))]


def _criteria(context: Context, summary: Summary, room: Room) -> Table | None:
    shown = gates.failed_first(summary.criteria)[: room.criteria]
    return gates.criteria_table(context, shown) if shown else None


def _pointer_to_next_page(context: Context, summary: Summary, room: Room) -> Paragraph | None:
    has_details = len(summary.findings) > room.detailed_findings
    more_criteria = len(summary.criteria[room.criteria :])
    if not has_details and not more_criteria:
        return None
    more_findings = len(summary.findings[room.findings :])
    text = _phrases(context)("next_page", findings=more_findings, has_details=has_details, criteria=more_criteria)
    return Paragraph(text, "note")

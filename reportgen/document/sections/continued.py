"""What page one has no room for."""

from msgspec.structs import replace

from reportgen.document.context import Context
from reportgen.document.limits import Room
from reportgen.document.model.blocks import Block, Heading, Prose, Section
from reportgen.document.model.summary import Findings, Summary
from reportgen.document.sections.page_one import fits
from reportgen.document.summary import gates


def build(context: Context, summary: Summary, room: Room) -> Section | None:
    say = context.phrases("sections/page_one")
    findings = summary.findings[room.detailed_findings :]
    criteria = gates.failed_first(summary.criteria)[room.criteria :]
    blocks: list[Block] = []
    if summary.recommendation and not fits(summary.recommendation, room):
        blocks += [Heading(summary.recommendation.heading), Prose(summary.recommendation.markdown)]
    if findings:
        blocks.append(Findings(findings))
    if criteria:
        blocks.append(replace(gates.criteria_table(context, criteria), caption=say("more_criteria")))
    return Section("continued", say("continued_title"), tuple(blocks)) if blocks else None

"""Handing the unsure cases to people: a part of the section `scores`, and a sentence for page one."""

from msgspec.structs import replace

from reportgen.core.metrics.of_confidence import AUTOMATED_ACCURACY
from reportgen.core.result import Automation, ConfidenceCut
from reportgen.document import parts
from reportgen.document.context import Context
from reportgen.document.model.blocks import Block, Heading, KeptTogether, LegendKey, Paragraph
from reportgen.document.model.tables import Badge, Row, RowName, Table
from reportgen.document.model.text import EMPTY, Text, joined
from reportgen.document.words.phrasebook import Phrasebook

TELLING_SHARE = 0.75
"""Where the user names no cut, the example that handles about this share is put into words."""


def _phrases(context: Context) -> Phrasebook:
    return context.phrases("sections/automation")


def blocks(context: Context, automation: Automation) -> list[Block]:
    say = _phrases(context)
    heading = say("chart_heading", least=automation.shares_wrong[0], most=automation.shares_wrong[-1])
    figure = parts.figure(context, "automation", heading, say("chart_caption"), [LegendKey("dot", say("cut_key"))])
    lead = joined(say("introduction"), asked_for(context) or _example(context, automation))
    opening = KeptTogether((Heading(say("title")), Paragraph(lead), replace(figure, width="medium")), "automation")
    return [opening, KeptTogether((_table(context, automation),))] if automation.cuts else [opening]


def asked_for(context: Context) -> Text:
    """About the cuts that the settings fix or look for. Empty if they name none."""
    automation = context.result.automation
    if automation is None:
        return EMPTY
    say = _phrases(context)
    sentences = []
    if fixed := automation.cut("fixed"):
        likely_range = context.metric(AUTOMATED_ACCURACY.id).likely_range(context.result.metrics[AUTOMATED_ACCURACY.id])
        sentences.append(say("at_cut", cut=fixed, total=automation.total, likely_range=likely_range))
    if automation.target is not None:
        sentences.append(
            say("on_target", target=automation.target, cut=automation.cut("target"), total=automation.total)
        )
    return joined(*sentences)


def _example(context: Context, automation: Automation) -> Text:
    cut = min(automation.cuts, key=lambda cut: abs(cut.handled / automation.total - TELLING_SHARE))
    return _phrases(context)("at_cut", cut=cut, total=automation.total, likely_range=EMPTY)


def _table(context: Context, automation: Automation) -> Table:
    say = _phrases(context)
    shows_misses = context.task.is_yes_or_no

    def row(cut: ConfidenceCut) -> Row:
        badges = () if cut.purpose == "example" else (Badge("note", say.pick("purposes", cut.purpose)),)
        cells = [
            parts.count_cell(cut.handled),
            parts.share_cell(cut.handled / automation.total),
            parts.share_cell(cut.right / cut.handled if cut.handled else None),
            parts.count_cell(cut.handled - cut.right),
            *([parts.count_cell(cut.missed)] if shows_misses else []),
            parts.count_cell(automation.total - cut.handled),
        ]
        return Row((RowName(say("cut", confidence=cut.confidence), badges=badges), *cells))

    figures = ["handled", "share", "right", "wrong", *(["missed"] if shows_misses else []), "people"]
    columns = (*say.columns("confidence"), *say.columns(*figures, kind="number"))
    return Table(say("table_title"), columns, tuple(map(row, automation.cuts)), note=say("table_note"))

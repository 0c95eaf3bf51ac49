"""Puts the sections together into a Document."""

from reportgen.document import limits
from reportgen.document.contents import section_names
from reportgen.document.context import Context
from reportgen.document.model.blocks import Document, Section
from reportgen.document.model.summary import Summary
from reportgen.document.model.text import literal
from reportgen.document.sections import (
    about,
    appendix,
    classes,
    comparison,
    continued,
    matrix,
    metrics,
    page_one,
    scores,
    weaknesses,
)
from reportgen.document.words.names import short

BUILDERS = {
    "matrix": matrix.build,
    "metrics": metrics.build,
    "classes": classes.build,
    "scores": scores.build,
    "comparison": comparison.build,
    "weaknesses": weaknesses.build,
    "about": about.build,
    "appendix": appendix.build,
}


def whole_document(context: Context, summary: Summary, room: limits.Room) -> Document:
    sections = tuple(BUILDERS[name](context) for name in section_names(context.result))
    return _document(context, summary, room, continued.build(context, summary, room), sections)


def page_one_alone(context: Context, summary: Summary, room: limits.Room) -> Document:
    """For a format with pages, to try whether page one fits."""
    return _document(context, summary, room, None, ())


def _document(
    context: Context, summary: Summary, room: limits.Room, overflow: Section | None, sections: tuple[Section, ...]
) -> Document:
    say = context.wording.common
    title = summary.masthead.title
    footer = context.result.style.footer
    if footer:
        page_footer = short(footer, limits.FOOTER)
    else:
        page_footer = say("page_footer", title=str(title)[: limits.TITLE_IN_FOOTER])
    return Document(
        language=say("language"),
        title=say("document_title", title=title),
        date=context.result.about.date,
        contents_title=say("contents"),
        page_footer=page_footer,
        footer=literal(footer or ""),
        page_one=page_one.build(context, summary, room),
        continued=overflow,
        sections=sections,
    )

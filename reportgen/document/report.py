"""Puts the sections together into a Document."""

from collections.abc import Callable

from msgspec.structs import replace

from reportgen.charts.inputs import BareChart
from reportgen.document import charts, limits
from reportgen.document.contents import section_names
from reportgen.document.context import Context
from reportgen.document.model.blocks import Document, Paragraph, Section
from reportgen.document.model.summary import Findings, Summary
from reportgen.document.model.text import literal
from reportgen.document.numbering import Numbering
from reportgen.document.sections import (
    about,
    appendix,
    classes,
    comparison,
    continued,
    matrix,
    metrics,
    page_one,
)
from reportgen.document.sections.scores import section as scores
from reportgen.document.sections.weaknesses import section as weaknesses
from reportgen.document.summary import overview
from reportgen.document.watch import section as periods
from reportgen.document.watch import summary as without_truth
from reportgen.document.words.names import short

BUILDERS: dict[str, Callable[[Context], Section]] = {
    "matrix": matrix.build,
    "metrics": metrics.build,
    "classes": classes.build,
    "scores": lambda context: scores.build(context.of_rows),
    "comparison": comparison.build,
    "periods": periods.build,
    "weaknesses": weaknesses.build,
    "about": about.build,
    "appendix": appendix.build,
}


def _builder(context: Context, name: str) -> Callable[[Context], Section]:
    if name == "weaknesses" and not context.result.has_truth:
        return periods.groups
    if not context.result.models:
        return BUILDERS[name]
    from reportgen.document.models import by_part, curves, overall

    of_models = {"comparison": overall.build, "classes": by_part.classes, "weaknesses": by_part.groups}
    return (BUILDERS | of_models | {"scores": curves.build})[name]


def summary_of(context: Context) -> Summary:
    if not context.result.has_truth:
        return without_truth.summarise(context)
    if not context.result.models:
        return overview.summarise(context)
    from reportgen.document.models.summary import summarise

    return summarise(context)


def charts_of(context: Context) -> dict[str, BareChart]:
    """By name, for the sections that the report has."""
    if not context.result.models:
        over_time = periods.charts_of(context) if "periods" in section_names(context.result) else {}
        return charts.of_one_model(context) | over_time
    from reportgen.document.models import curves

    return curves.charts_of(context) if "scores" in section_names(context.result) else {}


def whole_document(context: Context, summary: Summary, room: limits.Room) -> Document:
    sections = tuple(_section(context, summary, name) for name in section_names(context.result))
    return _document(context, summary, room, continued.build(context, summary, room), sections)


def _section(context: Context, summary: Summary, name: str) -> Section:
    """It opens with any finding that page one leaves to it."""
    section = _builder(context, name)(context)
    findings = tuple(replace(finding, link=None) for finding in summary.lesser_findings if finding.section == name)
    # A tutorial's paragraphs have no words for experts.
    blocks = tuple(block for block in section.blocks if not isinstance(block, Paragraph) or block.text)
    return replace(section, blocks=(Findings(findings), *blocks) if findings else blocks)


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
    numbering = Numbering(context)
    return Document(
        language=say("language"),
        title=say("document_title", title=title),
        date=context.result.about.date,
        contents_title=say("contents"),
        page_footer=page_footer,
        footer=literal(footer or ""),
        page_one=numbering.section(page_one.build(context, summary, room)),
        continued=numbering.section(overflow) if overflow else None,
        sections=tuple(map(numbering.section, sections)),
    )

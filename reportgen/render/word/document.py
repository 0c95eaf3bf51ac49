"""Fills the Word layouts, and puts them into a package."""

import re
from collections.abc import Mapping
from typing import Any

from docx.oxml import parse_xml
from lxml.etree import XMLSyntaxError

from reportgen.document.model.blocks import Document
from reportgen.errors import InputError
from reportgen.render.templating.layouts import Layouts
from reportgen.render.word import package
from reportgen.render.word.pictures import Pictures
from reportgen.render.word.prose import paragraphs
from reportgen.render.word.widths import column_widths


def _around_its_number(label: object) -> list[str]:
    """'Table 3' as its words before, the number that Word keeps up to date, and its words after."""
    return re.split(r"(\d+)", str(label), maxsplit=1)


def word_file(layouts: Layouts, document: Document, charts: Mapping[str, bytes], reference: bytes | None) -> bytes:
    def filled(name: str, **model: object) -> Any:
        try:
            return parse_xml(layouts.fill(f"word/{name}.xml", document=document, **model).strip())
        except XMLSyntaxError as error:
            raise InputError(f"The template word/{name}.xml, or one that it imports, is not XML: {error}.") from None

    file = package.emptied(reference) if reference is not None else package.blank(layouts.result.style.paper)
    bullets = package.add_list(file, filled("bullets"))
    styles = package.add_styles(file, filled("styles", bullets=bullets))
    width = package.text_width(file)
    body = filled(
        "body",
        styles=styles,
        width=width,
        charts=charts,
        pictures=Pictures(file.part, layouts.result.style.accent),
        paragraphs=paragraphs,
        column_widths=column_widths,
        around_its_number=_around_its_number,
    )
    package.set_body(file, body)
    package.add_footer(file, filled("footer", styles=styles, width=width))
    return package.saved(file, str(document.title), document.date)

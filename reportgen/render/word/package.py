"""The parts of a Word file around its body: ours, or those of the team's reference document."""

import datetime
import io
import zipfile
from collections.abc import Callable
from typing import Any

import docx
from docx.document import Document as WordFile
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.parts.numbering import NumberingPart
from docx.shared import Mm
from lxml.etree import XMLSyntaxError

from reportgen.errors import InputError

PAPERS = {"a4": (Mm(210), Mm(297)), "letter": (Mm(215.9), Mm(279.4))}
MARGIN = Mm(18)
KEPT_PARTS = ("styles", "numbering", "settings", "theme", "fontTable", "header", "footer")
"""The rest of a reference document, such as its pictures and comments, must not travel with a report."""
MAX_TITLE = 255


def _rezipped(content: bytes, edit: Callable[[str, bytes], bytes] = lambda name, part: part) -> bytes:
    """Without dates, so that the same result gives the same bytes."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(copy, "w") as target:
        for name in source.namelist():
            target.writestr(zipfile.ZipInfo(name), edit(name, source.read(name)), zipfile.ZIP_DEFLATED)
    return copy.getvalue()


def _as_a_document(name: str, part: bytes) -> bytes:
    """A .dotx differs only in this word, and python-docx refuses it."""
    return part.replace(b".template.main+xml", b".document.main+xml") if name == "[Content_Types].xml" else part


def _remove(element: Any, path: str) -> None:
    for found in element.xpath(path):
        found.getparent().remove(found)


def _empty(file: WordFile) -> WordFile:
    """The last section's page stays, with the headers and footers that it inherits."""
    body = file.element.body
    page = body.get_or_add_sectPr()
    for reference in reversed(body.xpath("w:p//w:headerReference | w:p//w:footerReference")):
        if not any(own.tag == reference.tag and own.get(qn("w:type")) == reference.get(qn("w:type")) for own in page):
            page.insert(0, reference)
    body.clear_content()
    _remove(file.settings.element, "w:footnotePr | w:endnotePr | w:attachedTemplate | w:mailMerge")
    shown = page.xpath("*/@r:id")
    for key, link in list(file.part.rels.items()):
        kind = link.reltype.rpartition("/")[2]
        if kind not in KEPT_PARTS or (kind in ("header", "footer") and key not in shown):
            del file.part.rels[key]
    outer = file.part.package.rels
    for key in [
        key for key, link in outer.items() if not link.reltype.endswith(("/officeDocument", "/custom-properties"))
    ]:
        del outer[key]
    return file


def emptied(reference: bytes) -> WordFile:
    try:
        return _empty(docx.Document(io.BytesIO(_rezipped(reference, _as_a_document))))
    except (zipfile.BadZipFile, KeyError, ValueError, XMLSyntaxError):
        raise InputError("--reference-doc needs a Word file without macros or a password: .docx or .dotx.") from None


def blank(paper: str) -> WordFile:
    file = _empty(docx.Document())
    _remove(file.styles.element, "*")
    _remove(file.part.numbering_part.element, "*")
    for setting in file.settings.element.xpath("w:compat/w:compatSetting[@w:name='compatibilityMode']"):
        setting.set(qn("w:val"), "15")  # Otherwise Word opens it as a file of 2010.
    page = file.sections[0]
    page.page_width, page.page_height = PAPERS[paper]
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = MARGIN
    page.footer_distance = Mm(10)
    return file


def text_width(file: WordFile) -> int:
    """In twips, which are twentieths of a point. A file may leave its page unsaid."""
    page = file.sections[0]
    margins = (MARGIN if margin is None else margin for margin in (page.left_margin, page.right_margin))
    return round(((page.page_width or PAPERS["a4"][0]) - sum(margins)) / 635)


def add_list(file: WordFile, definition: Any) -> int:
    """Returns the number by which a paragraph joins it."""
    if not any(link.reltype == RELATIONSHIP_TYPE.NUMBERING for link in file.part.rels.values()):
        element: Any = OxmlElement("w:numbering")
        part = NumberingPart(PackURI("/word/numbering.xml"), CONTENT_TYPE.WML_NUMBERING, element, file.part.package)
        file.part.relate_to(part, RELATIONSHIP_TYPE.NUMBERING)
    lists: Any = file.part.numbering_part.element
    number = max(map(int, lists.xpath("w:abstractNum/@w:abstractNumId")), default=0) + 1
    definition.set(qn("w:abstractNumId"), str(number))
    lists.insert_element_before(definition, "w:num", "w:numIdMacAtCleanup")
    return int(lists.add_num(number).numId)


def add_styles(file: WordFile, ours: Any) -> dict[str, str]:
    """Adds those that the file lacks. Returns the id that each of ours has there, as ids differ by language."""
    styles = file.styles.element
    theirs = {(style.name_val or "").casefold(): style.styleId for style in styles.style_lst}
    ids = {style.styleId: theirs.get(style.name_val.casefold(), style.styleId) for style in ours.style_lst}
    if not theirs:
        styles[:] = ours[:]
        return ids
    for style in ours.style_lst:
        if style.name_val.casefold() not in theirs:
            for link in style.xpath("w:basedOn | w:next"):
                link.set(qn("w:val"), ids[link.get(qn("w:val"))])
            styles.append(style)
    return ids


def set_body(file: WordFile, body: Any) -> None:
    file.element.body[:0] = body[:]
    for kind in ("wp:docPr", "w:bookmarkStart", "w:bookmarkEnd"):
        attribute = "id" if kind == "wp:docPr" else qn("w:id")
        # From 1,000, clear of any in the team's header.
        for number, element in enumerate(file.element.body.iter(qn(kind)), 1000):
            element.set(attribute, str(number))


def add_footer(file: WordFile, paragraph: Any) -> None:
    """Unless the team has its own."""
    footer = file.sections[0].footer
    if footer.is_linked_to_previous:
        footer.part.element[:] = [paragraph]


def saved(file: WordFile, title: str, date: datetime.date) -> bytes:
    properties = file.core_properties
    properties.title, properties.last_modified_by = title[:MAX_TITLE], "reportgen"
    properties.created = properties.modified = datetime.datetime.combine(date, datetime.time())
    content = io.BytesIO()
    file.save(content)
    return _rezipped(content.getvalue())

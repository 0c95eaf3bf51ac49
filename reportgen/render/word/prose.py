"""The author's Markdown as plain paragraphs and tables, for the Word layouts."""

from collections.abc import Iterator

from markdown_it.tree import SyntaxTreeNode
from msgspec import Struct
from msgspec.structs import replace

from reportgen.render.templating.filters import markdown_parser


class Span(Struct, frozen=True):
    text: str = ""
    marks: tuple[str, ...] = ()
    """Any of strong, em and code."""
    address: str = ""


class Passage(Struct, frozen=True):
    """A paragraph or, if it has rows, a table."""

    spans: tuple[Span, ...] = ()
    depth: int = 0
    marker: str = ""
    """'bullet', or an item's number."""
    rows: tuple[tuple[tuple[Span, ...], ...], ...] = ()


def _spans(node: SyntaxTreeNode, look: Span) -> Iterator[Span]:
    if node.type in ("strong", "heading", "th"):
        look = replace(look, marks=(*look.marks, "strong"))
    elif node.type == "em":
        look = replace(look, marks=(*look.marks, "em"))
    elif node.type == "link":
        look = replace(look, address=str(node.attrs["href"]))

    if node.type in ("code_inline", "code_block", "fence"):
        yield replace(look, text=node.content.rstrip("\n"), marks=(*look.marks, "code"))
    elif node.type in ("text", "softbreak", "hardbreak"):
        yield replace(look, text={"softbreak": " ", "hardbreak": "\n"}.get(node.type, node.content))
    for child in node.children:
        yield from _spans(child, look)


def _passages(node: SyntaxTreeNode, depth: int) -> Iterator[Passage]:
    if node.type == "table":
        rows = (row for part in node.children for row in part.children)
        yield Passage(rows=tuple(tuple(tuple(_spans(cell, Span())) for cell in row.children) for row in rows))
    elif node.type in ("bullet_list", "ordered_list"):
        for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
            first, *rest = [one for child in item.children for one in _passages(child, depth + 1)] or [Passage()]
            yield replace(first, depth=depth + 1, marker="bullet" if node.type == "bullet_list" else f"{number}.")
            yield from rest
    elif node.type in ("root", "blockquote"):
        for child in node.children:
            yield from _passages(child, depth + (node.type == "blockquote"))
    else:
        yield Passage(tuple(_spans(node, Span())), depth)


def paragraphs(users_markdown: str) -> list[Passage]:
    return list(_passages(SyntaxTreeNode(markdown_parser().parse(users_markdown)), 0))

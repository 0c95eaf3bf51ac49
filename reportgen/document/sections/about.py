"""About the model, in the author's own words."""

from reportgen.document.context import Context
from reportgen.document.model.blocks import Block, Heading, Paragraph, Prose, Section

TEXTS = ("owner", "intended_use", "test_data", "limitations")


def build(context: Context) -> Section:
    say = context.phrases("sections/about")
    texts = context.result.about.texts
    blocks: list[Block] = [Paragraph(say("introduction"), "note")]
    for name in TEXTS:
        if name in texts:
            blocks += [Heading(say.pick("headings", name)), Prose(texts[name])]
    return Section("about", say("title"), tuple(blocks))

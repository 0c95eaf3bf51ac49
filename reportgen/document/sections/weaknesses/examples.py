"""The table of example mistakes."""

from collections.abc import Callable

from reportgen.core.result import Example
from reportgen.document import limits, parts
from reportgen.document.contents import has_too_many_examples
from reportgen.document.context import Context
from reportgen.document.model.blocks import Block, Paragraph
from reportgen.document.model.tables import Badge, Cell, Column, Number, Row, Table, Thumbnail, Words
from reportgen.document.model.text import EMPTY, Text, literal
from reportgen.document.words import numbers
from reportgen.document.words.names import short
from reportgen.document.words.phrasebook import Phrasebook

Filled = tuple[Column, Callable[[Example], Cell]]
"""A column, and how an example fills it."""


def example_blocks(context: Context) -> list[Block]:
    say = context.phrases("sections/weaknesses")
    every = context.result.examples
    examples = every[: limits.EXAMPLES]
    filled = [*_telling_the_case(say, examples), *_telling_the_mistake(context, say, examples)]
    rows = tuple(Row(tuple(fill(example) for _, fill in filled)) for example in examples)
    note = say(
        "examples_note",
        has_scores=any(example.confidence is not None for example in examples),
        has_broken=any(example.newly_broken for example in examples),
        has_rows=examples[0].row is not None,
        total=len(every),
        file=parts.attachment(context, "examples") if has_too_many_examples(context.result) else EMPTY,
    )
    table = Table(say("examples_title"), tuple(column for column, _ in filled), rows, "examples")
    return [table, Paragraph(note, "note")]


def _telling_the_case(say: Phrasebook, examples: list[Example]) -> list[Filled]:
    def picture(example: Example) -> Cell:
        # A stored result can be edited, and its pictures must not point outside the report.
        if example.image and example.image.startswith("data:image/"):
            return Thumbnail(example.image, say("picture"))
        return Words(EMPTY, say("no_picture"))

    first = examples[0]
    filled: list[Filled] = []
    if first.row is not None:
        filled.append((say.column("row"), lambda example: Words(literal(numbers.count(example.row or 0)))))
    if first.image is not None:
        filled.append((say.column("picture"), picture))
    longest = {name: max(len(example.shown[name]) for example in examples) for name in first.shown}
    long = [name for name in longest if longest[name] > limits.NARROW_EXAMPLE_CELL]
    width = min(limits.EXAMPLE_ROW // max(len(long), 1), limits.EXAMPLE_CELL)
    return filled + [_shown(name, name in long, width) for name in first.shown]


def _shown(name: str, is_long: bool, width: int) -> Filled:
    column = Column(short(name, limits.COLUMN_NAME), "long_words" if is_long else "words")
    return column, lambda example: Words(short(example.shown[name], width))


def _telling_the_mistake(context: Context, say: Phrasebook, examples: list[Example]) -> list[Filled]:
    def classes(labels: list[str], is_unanswered: bool = False) -> Text:
        shown = [context.names.of_class(label) for label in labels[: limits.CLASSES_IN_AN_EXAMPLE]]
        return say("example_classes", shown=shown, has_more=len(shown) < len(labels), is_unanswered=is_unanswered)

    def answer(example: Example) -> Cell:
        badges = (Badge("worse", say("newly_broken")),) if example.newly_broken else ()
        return Words(classes(example.prediction, example.unanswered), badges=badges)

    def score(example: Example) -> Cell:
        return parts.NO_NUMBER if example.confidence is None else Number(literal(numbers.score(example.confidence)))

    filled: list[Filled] = [
        (say.column("truth"), lambda example: Words(classes(example.truth))),
        (say.column("answer"), answer),
    ]
    if any(example.confidence is not None for example in examples):
        filled.append((say.column("score", kind="number"), score))
    return filled

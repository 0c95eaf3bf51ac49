"""Where it is weaker: groups, training beside held-out data, the spread over folds, and example mistakes."""

from reportgen.core.result import Change, Example, Folds, Spread, Training
from reportgen.core.review import judgements
from reportgen.document import limits, parts
from reportgen.document.contents import has_too_many_examples
from reportgen.document.context import Context
from reportgen.document.model.blocks import Block, Heading, KeptTogether, Paragraph, Section
from reportgen.document.model.tables import Cell, Column, Number, Row, RowName, Table, Words
from reportgen.document.model.text import EMPTY, literal
from reportgen.document.sections.groups import group_blocks
from reportgen.document.words import numbers
from reportgen.document.words.names import short
from reportgen.document.words.phrasebook import Phrasebook


def build(context: Context) -> Section:
    result = context.result
    say = context.phrases("sections/weaknesses")
    blocks: list[Block] = []
    if result.slices:
        blocks += group_blocks(context)
    if result.training:
        blocks.append(_training(context, say, result.training))
    if result.folds and result.folds.spread:
        blocks.append(_folds(context, say, result.folds))
    if result.examples:
        blocks += _examples(context, say)
    return Section("weaknesses", say("title"), tuple(blocks))


def _training(context: Context, say: Phrasebook, training: Training) -> KeptTogether:
    def row(metric_id: str, gap: Change, size: float) -> Row:
        metric = context.metric(metric_id)
        figures = (metric.figure(gap.new), metric.figure(gap.old), metric.change(size), metric.change_range(gap))
        return Row((RowName(metric.title), *map(parts.number_cell, figures)))

    rows = tuple(row(metric_id, gap, gap.value) for metric_id, gap in training.gaps.items() if gap.value is not None)
    columns = (*say.columns("figure"), *say.columns("training", "held_out", "gap", "likely_range", kind="number"))
    blocks = (
        Heading(say("training_title", is_overfitted=judgements.has_finding(context.result, "overfitting"))),
        Paragraph(say("training_introduction", cases=training.cases)),
        Table(say("training_caption"), columns, rows),
    )
    return KeptTogether(blocks, anchor="training")


def _folds(context: Context, say: Phrasebook, folds: Folds) -> KeptTogether:
    def row(metric_id: str, spread: Spread) -> Row:
        metric = context.metric(metric_id)
        figures = (
            metric.figure(context.result.metrics[metric_id].value),
            metric.figure(spread.mean),
            metric.difference(spread.deviation),
            metric.figure(spread.least),
            metric.figure(spread.most),
        )
        return Row((RowName(metric.title), *map(parts.number_cell, figures)))

    columns = (*say.columns("figure"), *say.columns("pooled", "mean", "deviation", "least", "most", kind="number"))
    table = Table(say("folds_caption"), columns, tuple(row(*spread) for spread in folds.spread.items()))
    return KeptTogether(
        (Heading(say("folds_title", folds=len(folds.groups))), Paragraph(say("folds_introduction")), table)
    )


def _examples(context: Context, say: Phrasebook) -> list[Block]:
    examples = context.result.examples
    has_scores = any(example.confidence is not None for example in examples)
    columns = [Column(short(name, limits.COLUMN_NAME)) for name in examples[0].shown]
    columns += say.columns("truth", "answer")
    if has_scores:
        columns += say.columns("score", kind="number")
    rows = tuple(_example_row(context, say, example, has_scores) for example in examples[: limits.EXAMPLES])
    file = parts.attachment(context, "examples") if has_too_many_examples(context.result) else EMPTY
    return [
        Table(say("examples_title", has_scores=has_scores), tuple(columns), rows, "examples"),
        Paragraph(say("examples_note", total=len(examples), file=file), "note"),
    ]


def _example_row(context: Context, say: Phrasebook, example: Example, has_scores: bool) -> Row:
    def classes(labels: list[str], is_unanswered: bool = False) -> Words:
        shown = [context.names.of_class(label) for label in labels[: limits.CLASSES_IN_AN_EXAMPLE]]
        return Words(
            say("example_classes", shown=shown, has_more=len(shown) < len(labels), is_unanswered=is_unanswered)
        )

    width = min(limits.EXAMPLE_ROW // max(len(example.shown), 1), limits.EXAMPLE_CELL)
    cells: list[Cell] = [Words(short(cell, width)) for cell in example.shown.values()]
    cells += [classes(example.truth), classes(example.prediction, example.unanswered)]
    if has_scores:
        score = example.confidence
        cells.append(parts.NO_NUMBER if score is None else Number(literal(numbers.score(score))))
    return Row(tuple(cells))

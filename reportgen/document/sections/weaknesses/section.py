"""Where it is weaker: groups, training beside held-out data, the spread over folds, and example mistakes."""

from reportgen.core.result import Change, Folds, Spread, Training
from reportgen.core.review import judgements
from reportgen.document import parts
from reportgen.document.context import Context
from reportgen.document.model.blocks import Block, Heading, KeptTogether, Paragraph, Section
from reportgen.document.model.tables import Row, RowName, Table
from reportgen.document.sections.weaknesses.examples import example_blocks
from reportgen.document.sections.weaknesses.groups import group_blocks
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
        blocks += example_blocks(context)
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

"""Right and wrong answers: the confusion matrix in the shape that suits the task, and the commonest mistakes."""

import heapq

from reportgen.core.result import Counts, Overall
from reportgen.core.review import judgements
from reportgen.document import limits, parts
from reportgen.document.contents import has_too_many_classes
from reportgen.document.context import Context
from reportgen.document.model.blocks import Block, Heading, Paragraph, Section, SideBySide
from reportgen.document.model.matrices import Box, Boxes, BoxRow
from reportgen.document.model.tables import Row, Table, Words
from reportgen.document.model.text import literal
from reportgen.document.sections.grid import density_of, grid
from reportgen.document.summary.tables.choice import unless_on_page_one
from reportgen.document.summary.tables.kinds import entities_table, offsets_table
from reportgen.document.words import numbers
from reportgen.document.words.phrasebook import Phrasebook


def build(context: Context) -> Section:
    overall = context.result.overall
    say = context.phrases("sections/matrix")
    assert overall
    if context.task.is_of_entities:
        return Section("matrix", say("title"), tuple(_entities(context, say, overall)))
    shapes = {"boxes": _yes_or_no, "label_boxes": _label_sets, "grid": _one_of_many}
    matrix = shapes[context.task.matrix](context, say, overall)
    matrix += unless_on_page_one(context, offsets_table(context))
    blocks = (*matrix, *_charts_of_many_classes(context, say, overall), *_confusions(context, say, overall))
    return Section("matrix", say("title"), blocks)


def _boxes(say: Phrasebook, counts: Counts, has_unanswered: bool) -> Boxes:
    def box(outcome: str, count: float, row_total: float, is_right: bool = False) -> Box:
        meaning = say("box", outcome=outcome, share=count / row_total if row_total else None)
        return Box(is_right, literal(numbers.count(count)), meaning, say.pick("box_terms", outcome))

    headings = [say("said_yes", count=counts.predicted), say("said_no", count=counts.wrongly_cleared + counts.tn)]
    positives = [
        box("found", counts.tp, counts.actual, is_right=True),
        box("missed", counts.wrongly_cleared, counts.actual),
    ]
    negatives = [box("false_alarm", counts.fp, counts.others), box("cleared", counts.tn, counts.others, is_right=True)]
    if has_unanswered:
        headings.append(say("said_nothing", count=counts.unanswered + counts.others_unanswered))
        positives.append(box("unanswered_positive", counts.unanswered, counts.actual))
        negatives.append(box("unanswered_negative", counts.others_unanswered, counts.others))
    rows = (
        BoxRow(say("really_yes", count=counts.actual), tuple(positives)),
        BoxRow(say("really_no", count=counts.others), tuple(negatives)),
    )
    return Boxes(say("caption"), say("boxes_corner"), tuple(headings), rows)


def _yes_or_no(context: Context, say: Phrasebook, overall: Overall) -> list[Block]:
    assert context.result.positive is not None
    counts = context.result.counts[context.result.positive]
    total = overall.total
    balance = say("two_class_balance", positives=counts.actual / total, negatives=counts.others / total, total=total)
    return [
        Paragraph(say("yes_or_no", overall=overall)),
        _boxes(say, counts, bool(overall.unanswered)),
        Paragraph(balance, "note"),
    ]


def _label_sets(context: Context, say: Phrasebook, overall: Overall) -> list[Block]:
    result = context.result
    labels = len(result.classes)
    blocks: list[Block] = [
        Paragraph(
            say("label_sets", overall=overall, labels=labels, decisions=judgements.decisions_judged(result, overall))
        ),
        _boxes(say, judgements.label_decisions(result, overall), bool(overall.unanswered)),
    ]
    if result.label_pairs:
        rows = (Row((Words(say("label_pair", pair=pair)), parts.count_cell(pair.cases))) for pair in result.label_pairs)
        columns = (*say.columns("pair"), *say.columns("how_often", kind="number"))
        blocks.append(Table(say("pairs_title"), columns, tuple(rows)))
    return blocks


def _entities(context: Context, say: Phrasebook, overall: Overall) -> list[Block]:
    blocks: list[Block] = [Paragraph(say("entities", overall=overall))]
    blocks += unless_on_page_one(context, entities_table(context, limits.CLASSES))
    tokens = context.of_rows
    assert tokens.result.overall
    blocks += [Heading(say("tokens_title")), Paragraph(say("tokens"))]
    if not has_too_many_classes(tokens.result):
        blocks += _one_of_many(tokens, tokens.phrases("sections/matrix"), tokens.result.overall)
    return blocks


def _one_of_many(context: Context, say: Phrasebook, overall: Overall) -> list[Block]:
    result = context.result
    if has_too_many_classes(result):
        file = parts.attachment(context, "matrix")
        too_large = say("grid_too_large", overall=overall, classes=len(result.classes), file=file)
        return [Paragraph(too_large), _class_balance(context, say, overall)]
    introduction = say("grid", overall=overall, is_roomy=density_of(result) == "roomy")
    return [Paragraph(introduction), grid(context, say, overall), _class_balance(context, say, overall)]


def _class_balance(context: Context, say: Phrasebook, overall: Overall) -> Paragraph:
    by_size = judgements.classes_by_size(context.result)
    most, fewest = (context.result.counts[label].actual for label in (by_size[0], by_size[-1]))
    if most == fewest:
        return Paragraph(say("even_balance", size=most), "note")
    smallest = {"label": by_size[-1], "size": fewest, "share": fewest / overall.total}
    largest = {"label": by_size[0], "size": most, "share": most / overall.total}
    return Paragraph(say("uneven_balance", smallest=smallest, largest=largest), "note")


def _charts_of_many_classes(context: Context, say: Phrasebook, overall: Overall) -> list[Block]:
    result = context.result
    figures = []
    if not has_too_many_classes(result):
        return []
    if result.overview:
        heading = say("overview_heading", share_right=overall.right / overall.total)
        caption = say("overview_caption", shares_squares=len(result.classes) > len(result.overview))
        figures.append(parts.figure(context, "overview", heading, caption))
    mostly_missed = judgements.classes_mostly_missed(result)
    heading = say("spread_heading", mostly_missed=mostly_missed, classes=len(judgements.class_recalls(result)))
    figures.append(parts.figure(context, "class_spread", heading, say("spread_caption")))
    return [SideBySide(tuple(figures))]


def _confusions(context: Context, say: Phrasebook, overall: Overall) -> list[Block]:
    result = context.result
    is_plain_from_grid = len(result.classes) <= limits.CLASSES_WITHOUT_CONFUSION_LIST
    if not context.task.picks_one_of_many or is_plain_from_grid or overall.wrong <= overall.unanswered:
        return []

    def row(truth: str, answer: str, count: float) -> Row:
        names = (Words(context.names.of_class(truth)), Words(context.names.of_class(answer)))
        shares = (count / result.counts[truth].actual, count / overall.wrong)
        return Row((*names, parts.count_cell(count), *map(parts.share_cell, shares)))

    most = limits.CONFUSIONS_WITHOUT_GRID if has_too_many_classes(result) else limits.CONFUSIONS
    commonest = heapq.nlargest(most, judgements.confusions(result), key=lambda confusion: confusion.cases)
    columns = (*say.columns("truth", "answer"), *say.columns("how_often", "of_class", "of_mistakes", kind="number"))
    return [Table(say("confusions_title"), columns, tuple(row(*confusion) for confusion in commonest))]

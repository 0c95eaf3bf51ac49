"""Where the mistakes are: by class, in rows that add up to all of them."""

import heapq
import math

from reportgen.core.result import Evaluation
from reportgen.core.review import judgements, mistake_rates
from reportgen.core.review.mistake_rates import Rate
from reportgen.core.tasks.task import task_of
from reportgen.document import limits, parts
from reportgen.document.context import Context
from reportgen.document.model.tables import Cell, ColumnKind, Row, RowName, Table, Words
from reportgen.document.model.text import EMPTY, Text
from reportgen.document.summary.tables.cells import share_cells, share_columns, without_empty_columns


def classes_table(context: Context) -> Table | None:
    result = context.result
    if context.task.is_yes_or_no or not result.overall or not result.overall.wrong:
        return None
    say = context.phrases("summary/tables")
    ranked = _ranked(result)
    named = _holding_most_mistakes(result, ranked)
    rows = _named_rows(context, ranked, named) if named else _band_rows(context, ranked)
    kind: ColumnKind = "number" if context.task.has_label_sets else "words"
    columns = (
        *say.columns("class"),
        *say.columns("tested", "not_found", kind="number"),
        *share_columns(context, say.pick("headings", "share_not_found")),
        *say.columns("other_side", kind=kind),
    )
    title = say("classes_title", overall=result.overall)
    return without_empty_columns(Table(title, columns, tuple(rows), "summary"))


def _mistakes(result: Evaluation) -> dict[str, float]:
    """With several labels a case, a label that is wrongly added is a mistake apart from any that is missed."""
    is_apart = task_of(result).has_label_sets
    return {label: counts.fn + counts.fp * is_apart for label, counts in result.counts.items()}


def _ranked(result: Evaluation) -> list[str]:
    """Every class that holds a case or a mistake, from the most often missed."""
    mistakes = _mistakes(result)
    labels = [label for label, counts in result.counts.items() if counts.actual or mistakes[label]]
    return sorted(labels, key=lambda label: -result.counts[label].fn / (result.counts[label].actual or 1))


def _holding_most_mistakes(result: Evaluation, ranked: list[str]) -> list[str]:
    """The few with the most mistakes, and the one that is pictured. None, unless they hold half."""
    if len(ranked) <= limits.CLASSES_ON_PAGE_ONE:
        return ranked
    mistakes = _mistakes(result)
    weakest = judgements.weakest_class(result)
    most_first = sorted(ranked, key=lambda label: (label != weakest, -mistakes[label]))
    few = {label for label in most_first[: limits.CLASSES_ON_PAGE_ONE - 1] if mistakes[label]}
    holds_half = 2 * sum(mistakes[label] for label in few) >= sum(mistakes.values())
    return [label for label in ranked if label in few] if holds_half else []


def _named_rows(context: Context, ranked: list[str], named: list[str]) -> list[Row]:
    say = context.phrases("summary/tables")
    rows = [_row(context, context.wording.common("name", class_id=label), [label]) for label in named]
    others = [label for label in ranked if label not in named]
    return [*rows, _row(context, say("other_classes", number=len(others)), others)] if others else rows


def _band_rows(context: Context, ranked: list[str]) -> list[Row]:
    say = context.phrases("summary/tables")
    # The conclusion counts the classes that are mostly missed, so they make a band of their own.
    mostly_missed = judgements.classes_mostly_missed(context.result)
    first = mostly_missed if 1 < mostly_missed < len(ranked) - 1 else math.ceil(limits.WEAKEST_BAND * len(ranked))
    middle = (first + len(ranked)) // 2
    bands = (ranked[:first], ranked[first:middle], ranked[middle:])
    return [_row(context, say("band", place=place, labels=band), band) for place, band in enumerate(bands)]


def _row(context: Context, name: Text, labels: list[str]) -> Row:
    result = context.result
    counts = [result.counts[label] for label in labels]
    tested, missed = sum(one.actual for one in counts), sum(one.fn for one in counts)
    if len(labels) == 1:
        rate = mistake_rates.class_rate(result, labels[0])
    else:
        rate = Rate("class", missed / tested, None, None, None) if tested else None
    sizes = map(parts.count_cell, (tested, missed))
    return Row((RowName(name), *sizes, *share_cells(context, rate), _other_side(context, labels)))


def _other_side(context: Context, labels: list[str]) -> Cell:
    """How often these labels were wrongly added or, for one class of many, what it is most often taken for."""
    result = context.result
    if context.task.has_label_sets:
        return parts.count_cell(sum(result.counts[label].fp for label in labels))
    if len(labels) > 1:
        return Words(EMPTY)
    cells = result.matrix.cells
    answers = {answer: cases for truth, answer, cases in cells if truth == labels[0] != answer}
    usual = heapq.nlargest(1, answers, key=answers.__getitem__)
    return Words(context.phrases("summary/tables")("usual_answer", answers=usual))

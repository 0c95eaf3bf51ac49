"""The confusion matrix of several classes, for the section `matrix`."""

import math
from collections.abc import Callable
from string import ascii_uppercase

from reportgen.core.result import Evaluation, Overall
from reportgen.core.review.grades import distance
from reportgen.document import limits
from reportgen.document.context import Context
from reportgen.document.model.matrices import Density, Grid, GridRow, Square
from reportgen.document.model.text import EMPTY, Text, literal
from reportgen.document.words import numbers
from reportgen.document.words.phrasebook import Phrasebook


def density_of(result: Evaluation) -> Density:
    if len(result.classes) <= limits.ROOMY_GRID_CLASSES:
        return "roomy"
    return "medium" if len(result.classes) <= limits.MEDIUM_GRID_CLASSES else "dense"


def _count_format(result: Evaluation, overall: Overall) -> Callable[[float], Text]:
    too_long = next(total for classes, total in limits.WHOLE_COUNT_IN_GRID.items() if len(result.classes) <= classes)
    written = numbers.brief if overall.total >= too_long else numbers.count
    return lambda count: literal(written(count))


def _letters(result: Evaluation) -> dict[str, str]:
    """A letter for each class, where names are too long to stand above the columns."""
    longest = max(map(len, [*result.classes, *result.about.names.values()]))
    if longest <= limits.GRID_HEADING_CHARACTERS // len(result.classes):
        return {}
    return dict(zip(result.classes, ascii_uppercase, strict=False))


def _share_text(share: float, density: Density) -> Text:
    if density == "dense" and share < limits.SMALLEST_SHARE_IN_DENSE_GRID:
        return literal("<" + numbers.exact_percent(limits.SMALLEST_SHARE_IN_DENSE_GRID))
    return literal(numbers.percent(share, 1 if density == "roomy" else 0))


def _shade(result: Evaluation, truth: str, answer: str | None, share: float) -> int:
    """By its share of the row or, for a wrong grade, by how far off it is."""
    if not result.grades or truth == answer:
        return 1 + sum(share > step for step in limits.SHADE_ABOVE_SHARE)
    darkest = 1 + len(limits.SHADE_ABOVE_SHARE)
    return darkest if answer is None else min(math.ceil(abs(distance(result, truth, answer))), darkest)


def _headings(context: Context, say: Phrasebook, overall: Overall) -> tuple[Text, ...]:
    result = context.result
    letters = _letters(context.result)
    headings = [literal(letters[label]) if letters else context.names.of_class(label) for label in result.classes]
    if overall.unanswered:
        headings.append(say("unanswered_column", is_roomy=density_of(result) == "roomy"))
    return (*headings, say("total_column"))


def grid(context: Context, say: Phrasebook, overall: Overall) -> Grid:
    result = context.result
    density = density_of(result)
    letters = _letters(result)
    count_text = _count_format(result, overall)
    counts = {(truth, answer): count for truth, answer, count in result.matrix.cells}
    answers: list[str | None] = [*result.classes]
    answer_totals = [result.counts[label].predicted for label in result.classes]
    if overall.unanswered:
        answers.append(None)
        answer_totals.append(overall.unanswered)

    def square(truth: str, answer: str | None) -> Square:
        if (truth, answer) not in counts:
            return Square(truth == answer, count_text(0), EMPTY, shade=0)
        share = counts[truth, answer] / result.counts[truth].actual
        shade = _shade(result, truth, answer, share)
        return Square(truth == answer, count_text(counts[truth, answer]), _share_text(share, density), shade)

    def row(truth: str) -> GridRow:
        heading = say("grid_row", name=context.names.of_class(truth), letter=letters.get(truth))
        squares = tuple(square(truth, answer) for answer in answers)
        return GridRow(heading, squares, (count_text(result.counts[truth].actual),))

    total_row = GridRow(say("total_row"), (), tuple(map(count_text, [*answer_totals, overall.total])))
    rows = (*map(row, result.classes), total_row)
    return Grid(say("caption"), say("grid_corner"), _headings(context, say, overall), rows, density)

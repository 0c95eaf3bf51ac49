"""The Scores of cases with one label each: a score for each class, a confidence, or a lone score."""

from reportgen.core.data.cases import Cases, Scores
from reportgen.core.data.tally import Floats
from reportgen.errors import InputError, listed, quoted
from reportgen.load.meaning.labels.classes import class_numbers
from reportgen.load.meaning.scores import scales
from reportgen.load.meaning.scores.placing import Placed, leave_out, left_out_note
from reportgen.load.notes import NO_NOTES, Notes, note_for_either_release
from reportgen.load.plan.read_plan import Answers, column_of
from reportgen.load.plan.vocabulary import is_the_models, says_confidence, words
from reportgen.load.scan.rows import Rows


def is_named_as_confidence(answers: Answers) -> bool:
    column = answers.numbers[0]
    return says_confidence(column) and (answers.scores.is_told or is_the_models(column, column_of(answers.prediction)))


def _is_confidence(answers: Answers, scored_class: str | None) -> bool:
    return answers.confidence is not None or (scored_class is None and is_named_as_confidence(answers))


def _is_named_for_the_positive(column: str) -> bool:
    return column == "y_score" or not {"pos", "positive"}.isdisjoint(words(column))


def _lone_score(
    cases: Cases, positive: int, values: Floats, answers: Answers, scored_class: str | None
) -> tuple[Scores | None, Notes]:
    column = answers.numbers[0]
    if scored_class is None:
        if answers.can_spare_scores and not _is_named_for_the_positive(column):
            return None, left_out_note([column], "direction")
        if cases.positive_is_assumed:
            raise InputError(
                f"Nothing says which class a high {quoted(column)} points to. Name it with --positive: "
                f"{listed(cases.classes)}."
            )
        scored_class = cases.classes[positive]
    scores, notes = scales.from_lone_score(values, cases.classes.index(scored_class), positive, column)
    return scores, note_for_either_release("lone_score", column=column, label=scored_class) + notes


def read_low_score(cases: Cases, rows: Rows, answers: Answers) -> tuple[Scores, Notes]:
    """Points, of which few mean the positive class."""
    is_lone = len(answers.numbers) == 1 and not answers.scores.vector_length and not answers.confidence
    if not is_lone or not cases.task.is_yes_or_no or cases.positive is None:
        raise InputError("--score-direction low needs two classes and one column of scores. Name it with --score.")
    column = answers.numbers[0]
    if cases.positive_is_assumed:
        raise InputError(f"Say which class a low {quoted(column)} points to with --positive: {listed(cases.classes)}.")
    scores = Scores(0.0 - scales.score_values(rows, [column]), (cases.positive,), "other", is_negated=True)
    return scores, note_for_either_release("low_score", column=column, label=cases.classes[cases.positive])


def read_scores(
    cases: Cases, rows: Rows, placed: Placed, scored_class: str | None, is_cut: bool
) -> tuple[Scores | None, Notes]:
    """`scored_class` is the one that a lone score is known to be for."""
    answers = placed.answers
    if not answers.numbers:
        return None, NO_NOTES
    values = scales.score_values(rows, answers.numbers)
    column = answers.numbers[0]
    positive = cases.positive if cases.task.is_yes_or_no else None
    if len(values) > 1:
        numbers = class_numbers(cases.classes)
        return scales.from_class_scores(values, [numbers[label] for label in placed.labels], positive, is_cut)
    if cases.prediction is not None and _is_confidence(answers, scored_class):
        is_told = answers.confidence is not None or answers.scores.is_told
        scores = scales.from_confidence(values, cases.prediction, positive, column, is_told)
        return scores, note_for_either_release("confidence", column=column)
    if positive is None:
        return None, leave_out(answers, [column], "lone")
    return _lone_score(cases, positive, values, answers, scored_class)

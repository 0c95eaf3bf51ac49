"""Rows with one label each, as Cases. Negative codes mark a missing truth, and a missing or invalid prediction."""

import numpy as np
from msgspec.structs import replace

from reportgen.core.data.cases import Cases, Scores
from reportgen.core.tasks.task import BINARY, MULTICLASS
from reportgen.errors import ColumnError, quoted
from reportgen.load.meaning.labels.classes import class_list, in_order, named_class
from reportgen.load.meaning.labels.columns import Labels
from reportgen.load.meaning.labels.positive import Positive, choose_positive
from reportgen.load.meaning.scores.agreement import concordance, lifted_class
from reportgen.load.meaning.scores.cutting import with_predictions
from reportgen.load.meaning.scores.placing import Placed, place_scores
from reportgen.load.meaning.scores.reading import read_low_score, read_scores
from reportgen.load.notes import NO_NOTES, Notes
from reportgen.load.plan.read_plan import Answers, LabelRules, Question, ReadPlan, Role
from reportgen.load.scan.rows import Rows, sample_places
from reportgen.load.texts import counterpart


def _refuse_without_answers(truth: Role, answers: Answers, is_one_of_several: bool) -> None:
    if not answers.prediction and (not answers.numbers or answers.confidence):
        or_truth = " If this file is the truth for the others, give it with --truth-file." if is_one_of_several else ""
        raise ColumnError(
            f"There is a truth ({quoted(truth.column)}) but no column named like a prediction or a score. "
            f"Name one with --prediction or --score.{or_truth} "
            "A confusion matrix needs its row labels first, and counts alone after."
        )


def _scored_class(placed: Placed, labels: Labels, classes: list[str], rows: Rows) -> str | None:
    """The class that a lone score is for: the one in its name, or else the one whose predictions it lifts."""
    if placed.labels:
        return placed.labels[0] if len(placed.labels) == 1 else None
    answers = placed.answers
    if len(classes) != 2 or labels.prediction is None or len(answers.numbers) != 1 or answers.confidence:
        return None
    lifted = lifted_class(rows.numbers[answers.numbers[0]].ravel(), labels.prediction.codes(classes))
    return None if lifted is None else classes[lifted]


def _with_second_class(classes: list[str], positive: Positive | None, has_predictions: bool) -> list[str]:
    """A test of one class gains the positive one that it lacks, or a negative one for scores to be cut into."""
    if positive is None or len(classes) != 1:
        return classes
    if positive.label not in classes:
        return in_order([*classes, positive.label])
    if has_predictions:
        return classes
    return in_order([*classes, counterpart(positive.label) or f"not {positive.label}"])


def _background(classes: list[str], rules: LabelRules) -> int | None:
    if not rules.background:
        return None
    label = named_class(rules.background, classes, "--background", rules)
    return classes.index(label) if label in classes and len(classes) > 1 else None


def _points_low(cases: Cases, rows: Rows, answers: Answers, question: Question) -> bool:
    """Another model, such as the baseline, may give probabilities where this one gives points. Its truth shows that."""
    if question.is_for_the_input and not question.is_one_of_several:
        return True
    if len(answers.numbers) != 1 or answers.scores.vector_length or not cases.task.is_yes_or_no:
        return False
    places = sample_places(rows.mass.size)
    values = rows.numbers[answers.numbers[0]][places]
    is_usable = ~np.isnan(values) & (cases.truth[places] >= 0)
    values, is_positive = values[is_usable], (cases.truth[places] == cases.positive)[is_usable]
    if is_positive.all() or not is_positive.any():
        return True
    return concordance(-values, is_positive) >= concordance(values, is_positive)


def _scores(
    cases: Cases, rows: Rows, placed: Placed, scored_class: str | None, question: Question
) -> tuple[Scores | None, Notes]:
    if question.low_is_positive and _points_low(cases, rows, placed.answers, question):
        return read_low_score(cases, rows, placed.answers)
    return read_scores(cases, rows, placed, scored_class, is_cut=question.threshold is not None)


def single_label_cases(rows: Rows, plan: ReadPlan, labels: Labels) -> tuple[Cases, Positive | None, Notes]:
    placed = place_scores(plan.roles.answers, labels, plan.labels, rows)
    _refuse_without_answers(plan.roles.truth, placed.answers, plan.question.is_one_of_several)

    classes = class_list({*labels.occurring, *placed.labels}, plan.labels)
    scored_class = _scored_class(placed, labels, classes, rows)
    positive = choose_positive(classes, labels.support, None if plan.question.low_is_positive else scored_class, plan)
    classes = _with_second_class(classes, positive, has_predictions=labels.prediction is not None)
    cases = Cases(
        task=BINARY if len(classes) <= 2 else MULTICLASS,
        classes=classes,
        truth=labels.truth.codes(classes),
        prediction=labels.prediction.codes(classes) if labels.prediction else None,
        mass=rows.mass,
        positive=classes.index(positive.label) if positive else None,
        positive_is_assumed=positive is not None and positive.is_assumed,
        background=_background(classes, plan.labels),
    )

    scores, score_notes = _scores(cases, rows, placed, scored_class, plan.question)
    cases, cut_notes = with_predictions(replace(cases, scores=scores), plan.question.threshold, len(placed.labels))
    positive_notes = positive.notes if positive else NO_NOTES
    return cases, positive, labels.notes + placed.notes + positive_notes + score_notes + cut_notes

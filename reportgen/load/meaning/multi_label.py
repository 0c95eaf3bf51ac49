"""Rows with a set of labels each, as Cases."""

from msgspec import Struct
from msgspec.structs import replace

from reportgen.core.data.cases import Cases, Scores
from reportgen.core.tasks.task import MULTILABEL
from reportgen.errors import InputError, listed, quoted
from reportgen.load.meaning.labels.classes import class_list, class_numbers
from reportgen.load.meaning.labels.lists import ListColumn, labels_of_marks, refuse_sequences
from reportgen.load.meaning.labels.meanings import Meanings, find_meanings
from reportgen.load.meaning.labels.sets import SetNumbering
from reportgen.load.meaning.scores.cutting import derived_note, kept_note, threshold_for
from reportgen.load.meaning.scores.placing import Placed, left_out_note, score_labels
from reportgen.load.meaning.scores.scales import as_given, score_values
from reportgen.load.notes import Notes
from reportgen.load.plan.read_plan import PREDICTED_LABELS, TRUE_LABELS, Answers, Indicators, ReadPlan
from reportgen.load.scan.rows import Rows


class _LabelLists(Struct, frozen=True):
    truth: ListColumn
    prediction: ListColumn | None
    indicated: list[str]
    """Where the labels come as indicators, all of them in their order, also those never marked."""


def _indicator_labels(indicators: Indicators) -> list[str]:
    true_labels = list(indicators.get(TRUE_LABELS, ()))
    one_sided = set(true_labels) ^ set(indicators.get(PREDICTED_LABELS, true_labels))
    if one_sided:
        raise InputError(
            f"These labels have an indicator column for only one of truth and prediction: {listed(sorted(one_sided))}."
        )
    return true_labels


def _read_lists(rows: Rows, plan: ReadPlan) -> _LabelLists:
    columns = [ListColumn.of(rows.texts[name], plan.labels.separator) for name in plan.roles.label_columns]
    indicated = _indicator_labels(plan.roles.indicators)
    if not indicated:
        indicated = labels_of_marks(columns, plan.labels)
        if indicated:
            columns = [column.as_marked(indicated, plan.labels.absent) for column in columns]
        elif len(columns) == 2:
            refuse_sequences(*columns)
    return _LabelLists(columns[0], columns[1] if len(columns) == 2 else None, indicated)


def _meanings(lists: _LabelLists, plan: ReadPlan) -> Meanings:
    true_texts = {*lists.truth.distinct_items(), *lists.indicated}
    predicted_texts = lists.prediction.distinct_items() if lists.prediction else set()
    # Among indicators, a missing value is a cell's mark, such as 0, and not the label at that position.
    missing = tuple(text for text in plan.labels.missing if text not in lists.indicated)
    return find_meanings(true_texts, predicted_texts, replace(plan, labels=replace(plan.labels, missing=missing)))


def _place_scores(plan: ReadPlan, meanings: Meanings, indicated: list[str]) -> Placed:
    answers = plan.roles.answers
    if not answers.numbers:
        return Placed(answers)
    scored = score_labels(answers.scores, sorted(meanings.labels), plan.labels)
    if scored is None and len(indicated) == answers.scores.vector_length:
        scored = [meanings.truth[label] or label for label in indicated]
    if scored and meanings.labels <= set(scored):
        return Placed(answers, scored)
    if not answers.can_spare_scores:
        raise InputError(
            f"{listed(answers.numbers, 6)} cannot give every label a score. Name one column for each label with "
            "--score, or give the labels of a vector, in order, with --classes."
        )
    return Placed(Answers(answers.prediction), notes=left_out_note(answers.numbers, "incomplete"))


def _scores(rows: Rows, placed: Placed, classes: list[str]) -> Scores | None:
    if not placed.labels:
        return None
    numbers = class_numbers(classes)
    columns = placed.answers.numbers
    return as_given(score_values(rows, columns), [numbers[label] for label in placed.labels], columns[0])


def _scores_to_cut(scores: Scores | None, told_threshold: float | None) -> tuple[Scores, float]:
    threshold = threshold_for(scores, told_threshold) if scores else None
    if scores is None or threshold is None:
        raise InputError("There are no predicted labels. Name them with --prediction, or give --score and --threshold.")
    return scores, threshold


def multi_label_cases(rows: Rows, plan: ReadPlan) -> tuple[Cases, Notes]:
    # A baseline inherits these from a release with one label a case, and is refused for that difference.
    is_baseline = bool(plan.question.earlier_classes)
    if not is_baseline and (plan.question.positive is not None or plan.labels.background is not None):
        raise InputError(
            "--positive and --background do not apply where cases have several labels: each label is its own question."
        )
    lists = _read_lists(rows, plan)
    meanings = _meanings(lists, plan)
    placed = _place_scores(plan, meanings, lists.indicated)
    classes = class_list({*meanings.labels, *placed.labels}, plan.labels)
    if not classes:
        raise InputError(f"No row has any label in {quoted(plan.roles.truth.column)}.")
    scores = _scores(rows, placed, classes)

    # A list has a way of its own to say "no labels". Labels with a separator have only the blank.
    numbering = SetNumbering(classes, blank_is_empty=bool(plan.labels.separator))
    truth = numbering.of_truth(lists.truth, meanings.truth)
    told_threshold = plan.question.threshold
    if lists.prediction:
        threshold = None
        prediction = numbering.of_prediction(lists.prediction, meanings.prediction)
        cut_notes = kept_note(told_threshold)
    else:
        scores, threshold = _scores_to_cut(scores, told_threshold)
        prediction = numbering.of_scores(scores, threshold)
        cut_notes = derived_note(threshold)
    sets, renumbered = numbering.in_sorted_order()
    cases = Cases(
        task=MULTILABEL,
        classes=classes,
        truth=renumbered[truth],
        prediction=renumbered[prediction],
        mass=rows.mass,
        scores=scores,
        threshold=threshold,
        default_cut=lists.prediction is None and told_threshold is None,
        sets=sets,
    )
    return cases, meanings.notes + placed.notes + cut_notes

"""Which class each score is for, and what happens to scores that cannot be placed."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reportgen.errors import ColumnError, flag, listed
from reportgen.load.meaning.labels.classes import find_class, in_order
from reportgen.load.meaning.labels.columns import LabelColumn, Labels
from reportgen.load.notes import NO_NOTES, Notes, note_for_either_release
from reportgen.load.plan.read_plan import Answers, LabelRules, ScoreColumns
from reportgen.load.scan.rows import Rows, sample_places

_PROBLEMS = {
    "several": "may hold the score, but that is not clear. "
    "Choose with --score, and give --classes if they are not named after their classes",
    "positions": "holds vectors whose positions match no classes. Give their classes, in order, with --classes",
    "incomplete": "cannot give every class a score. Name one column for each class with --score",
    "lone": "is one score, and there are more than two classes. Give one column for each class with --score, "
    "or name the predicted labels with --prediction and this column with --confidence",
}
_PROBLEMS_WITH_CLASSES = {
    "several": "may hold the score, but that is not clear. Choose with --score",
    "positions": "holds vectors that do not have one position for each of the listed classes",
}


class Placed(Struct, frozen=True):
    answers: Answers
    """Without the scores that were left out."""
    labels: Sequence[str] = ()
    """The class of each score, where names or positions tell."""
    notes: Notes = NO_NOTES


def left_out_note(columns: Sequence[str], why: str) -> Notes:
    return note_for_either_release("scores_left_out", columns=list(columns[:6]), why=why)


def leave_out(answers: Answers, columns: Sequence[str], why: str, has_classes: bool = False) -> Notes:
    """Refuses where the scores cannot be spared. `has_classes` says that the user has listed them."""
    if answers.can_spare_scores:
        return left_out_note(columns, why)
    problem = _PROBLEMS[why]
    if why == "several" and len(columns) == 1:
        problem = f"may be a feature. If it is the model's score, add {flag('score', columns[0])}"
    elif has_classes:
        problem = _PROBLEMS_WITH_CLASSES[why]
    raise ColumnError(f"{listed(columns, 6)} {problem}.")


def _in_the_models_coding(labels: Sequence[str], rules: LabelRules) -> Sequence[str]:
    """Scores are renamed with the predictions, unless one is named for a class that only the truth's coding has."""
    renames = rules.prediction_renames
    if (set(renames.values()) - renames.keys()).intersection(labels):
        return labels
    return [renames.get(label, label) for label in labels]


def score_labels(scores: ScoreColumns, classes: Sequence[str], rules: LabelRules) -> list[str] | None:
    """The class of each score, as far as names and positions tell. None where a vector's positions match no classes."""

    def as_class(label: str) -> str:
        return find_class(label, classes, rules) or rules.renamed(label)

    if scores.vector_length <= 1:
        named = _in_the_models_coding([label for label in scores.labels.values() if label is not None], rules)
        return [label if label in classes else as_class(label) for label in named]
    positions = [str(place) for place in range(scores.vector_length)]
    labels = list(map(as_class, rules.declared or _in_the_models_coding(positions, rules)))
    return labels if len(labels) == scores.vector_length and set(classes) <= set(labels) else None


def _lift(scored: list[str], answers: Answers, prediction: LabelColumn, rows: Rows) -> float:
    """How far the scores lie above their means in the rows where their classes are predicted."""
    places = sample_places(rows.mass.size)
    values = np.column_stack([rows.numbers[name][places] for name in answers.numbers])
    values = np.nan_to_num(values, posinf=0, neginf=0)
    is_predicted = prediction.codes(scored)[places, None] == np.arange(len(scored))
    return float((values - values.mean(0))[is_predicted].sum())


def _scored_classes(answers: Answers, labels: Labels, rules: LabelRules, rows: Rows) -> list[str] | None:
    """Where renaming swaps labels, names cannot tell which coding the scores are in, but the predictions can."""
    renamed = score_labels(answers.scores, labels.occurring, rules)
    as_written = score_labels(answers.scores, labels.occurring, replace(rules, rename_prediction={}))
    if not renamed or not as_written or renamed == as_written or labels.prediction is None:
        return renamed
    is_lifted_more = _lift(as_written, answers, labels.prediction, rows) > _lift(
        renamed, answers, labels.prediction, rows
    )
    return as_written if is_lifted_more and set(as_written) <= set(labels.occurring) else renamed


def _refuse_other_numbering(scored: list[str], true_classes: set[str], answers: Answers) -> None:
    """As where the scores are counted from 0 and the classes from 1."""
    are_numbers = all(map(str.isdecimal, [*scored, *true_classes]))
    if are_numbers and len(scored) == len(true_classes) and not answers.can_spare_scores:
        pairs = zip(in_order(scored), in_order(true_classes), strict=True)
        hint = " ".join(flag("rename-prediction", f"{old}={new}") for old, new in pairs)
        raise ColumnError(
            f"{listed(answers.numbers, 6)} are numbered unlike the classes, {listed(in_order(true_classes), 6)}. "
            f"If they are in the same order, add {hint}."
        )


def place_scores(answers: Answers, labels: Labels, rules: LabelRules, rows: Rows) -> Placed:
    """For cases with one label each."""
    if answers.scores.unused:
        return Placed(answers, notes=leave_out(answers, answers.scores.unused, "several", bool(rules.classes)))
    if answers.confidence:
        return Placed(answers)
    scored = _scored_classes(answers, labels, rules, rows)
    if scored is None:
        return Placed(
            Answers(answers.prediction), notes=leave_out(answers, answers.numbers, "positions", bool(rules.classes))
        )
    true_classes = {label for label, weight in labels.support.items() if weight}
    if len(scored) > 1 and not true_classes <= set(scored):
        if not rules.rename_prediction:
            _refuse_other_numbering(scored, true_classes, answers)
        return Placed(Answers(answers.prediction), notes=leave_out(answers, answers.numbers, "incomplete"))
    return Placed(answers, scored)

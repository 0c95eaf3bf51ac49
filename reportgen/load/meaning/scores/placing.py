"""Which class each score is for, and what happens to scores that cannot be placed."""

from collections.abc import Sequence
from dataclasses import dataclass

from reportgen.core.data.tally import Codes, Floats, chunks
from reportgen.errors import InputError, listed
from reportgen.load.meaning.labels.classes import find_class
from reportgen.load.meaning.labels.columns import Labels
from reportgen.load.meaning.scores.scales import extremes
from reportgen.load.notes import NO_NOTES, Notes, note_for_either_release
from reportgen.load.plan.read_plan import Answers, LabelRules, ScoreColumns

_PROBLEMS = {
    "several": "may hold the score, but that is not clear. "
    "Choose with --score, and give --classes if they are not named after their classes",
    "positions": "holds vectors whose positions match no classes. Give their classes, in order, with --classes",
    "incomplete": "cannot give every class a score. Name one column for each class with --score",
    "lone": "is one score, and there are more than two classes. Give one column for each class with --score, "
    "or name the predicted labels with --prediction and this column with --confidence",
}


@dataclass(frozen=True)
class Placed:
    answers: Answers
    """Without the scores that were left out."""
    labels: Sequence[str] = ()
    """The class of each score, where names or positions tell."""
    notes: Notes = NO_NOTES


def left_out_note(columns: Sequence[str], why: str) -> Notes:
    return note_for_either_release("scores_left_out", columns=list(columns[:6]), why=why)


def leave_out(answers: Answers, columns: Sequence[str], why: str) -> Notes:
    """Refuses where the scores cannot be spared."""
    if not answers.can_spare_scores:
        raise InputError(f"{listed(columns, 6)} {_PROBLEMS[why]}.")
    return left_out_note(columns, why)


def score_labels(scores: ScoreColumns, classes: Sequence[str], rules: LabelRules) -> list[str] | None:
    """The class of each score, as far as names and positions tell. None where a vector's positions match no classes."""

    def as_class(label: str) -> str:
        return find_class(label, classes, rules) or rules.renamed(label)

    if scores.vector_length <= 1:
        named = [label for label in scores.labels.values() if label is not None]
        return [label if label in classes else as_class(label) for label in named]
    labels = list(map(as_class, rules.declared or map(str, range(scores.vector_length))))
    return labels if len(labels) == scores.vector_length and set(classes) <= set(labels) else None


def place_scores(answers: Answers, labels: Labels, rules: LabelRules) -> Placed:
    """For cases with one label each."""
    if answers.scores.unused:
        return Placed(answers, notes=leave_out(answers, answers.scores.unused, "several"))
    if answers.confidence:
        return Placed(answers)
    scored = score_labels(answers.scores, labels.occurring, rules)
    if scored is None:
        return Placed(Answers(answers.prediction), notes=leave_out(answers, answers.numbers, "positions"))
    true_classes = {label for label, weight in labels.support.items() if weight}
    if len(scored) > 1 and not true_classes <= set(scored):
        return Placed(Answers(answers.prediction), notes=leave_out(answers, answers.numbers, "incomplete"))
    return Placed(answers, scored)


def _span(values: Floats, prediction: Codes, label: int) -> tuple[float, float]:
    spans = [extremes(values[rows].compress(prediction[rows] == label)) for rows in chunks(len(values), 1 << 16)]
    return min(least for least, _ in spans), max(most for _, most in spans)


def separated_class(values: Floats, prediction: Codes) -> int | None:
    """The one of two classes whose predictions all have scores at least as high as the other's."""
    spans = [_span(values, prediction, label) for label in (0, 1)]
    if any(least > most for least, most in spans):
        return None  # One class is never predicted.
    for label in (1, 0):
        least, most = spans[label]
        other_least, other_most = spans[1 - label]
        if least >= other_most and most > other_least:
            return label
    return None

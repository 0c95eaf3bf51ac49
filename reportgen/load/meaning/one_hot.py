"""One label a case, written as lists or indicators: a one-hot truth beside softmax scores or one-hot predictions."""

import numpy as np
from msgspec.structs import replace

from reportgen.core.data.cases import Coded
from reportgen.core.data.tally import Floats, narrow, recode
from reportgen.core.tasks.task import Task
from reportgen.load.meaning.labels.lists import ListColumn, labels_of_marks
from reportgen.load.meaning.scores.scales import within_unit
from reportgen.load.plan.read_plan import TRUE_LABELS, Answers, ReadPlan, columns_of
from reportgen.load.scan.rows import Rows

SAMPLE_ROWS = 100_000
"""Scores that add up to 1 in so many rows, spread over the file, do not do so by chance."""


def _label_lists(texts: Coded, plan: ReadPlan) -> ListColumn:
    column = ListColumn.of(texts, None)
    positions = labels_of_marks([column], plan.labels)
    return column.as_marked(positions, plan.labels.absent) if positions else column


def _label_counts(column: ListColumn) -> set[int]:
    """How many labels the cells hold. A blank cell says nothing, where an empty list says none."""
    cells = zip(column.texts.values, column.lists, strict=True)
    return {sum(map(bool, labels)) for text, labels in cells if text.strip(" ")}


def _add_up_to_one(values: Floats) -> bool:
    sums = values[np.isfinite(values).all(1)].sum(1)
    rounding = min(0.005 * values.shape[1], 0.05) + 1e-6
    return len(sums) > 0 and bool(np.all(np.abs(sums - 1) <= rounding))


def _scores_compete(rows: Rows, answers: Answers, is_cut: bool) -> bool:
    """Probabilities say so by their sum. Logits and percentages do unless the user cuts each at a threshold."""
    if not answers.numbers:
        return False
    step = 1 + rows.mass.size // SAMPLE_ROWS
    values = np.column_stack([rows.numbers[name][::step] for name in answers.numbers])
    return values.shape[1] > 1 and (_add_up_to_one(values) or not (is_cut or within_unit(values)))


def _picks_one_label(
    rows: Rows, answers: Answers, lists: dict[str, ListColumn], is_expected: bool, is_cut: bool
) -> bool:
    counts = _label_counts(lists[answers.prediction.column]) if answers.prediction else set()
    if counts == {1}:
        return True
    if counts == {0} and not is_expected:
        return False
    # Softmax scores that were cut at 0.5 leave some cases without an answer.
    return counts <= {0, 1} and (is_expected or _scores_compete(rows, answers, is_cut))


def _only_labels(column: ListColumn) -> Coded:
    places: dict[str, int] = {}
    lookup = [places.setdefault("".join(labels), len(places)) for labels in column.lists]
    return Coded(recode(column.texts.codes, narrow(lookup, len(places))), list(places))


def _single_label_plan(plan: ReadPlan) -> ReadPlan:
    """A vector of scores is in the order of the truth's indicator columns."""
    rules = plan.labels
    if plan.roles.answers.scores.vector_length and not rules.classes:
        rules = replace(rules, classes=tuple(map(rules.renamed, plan.roles.indicators.get(TRUE_LABELS, ()))))
    return replace(plan, labels=rules, is_multi_label=False)


def decode_one_hot(rows: Rows, plan: ReadPlan, earlier_task: Task | None) -> tuple[Rows, ReadPlan]:
    """As they were given, unless every case has one label and the model picks one. A baseline follows its release."""
    if not plan.is_multi_label or plan.labels.separator or (earlier_task and earlier_task.has_label_sets):
        return rows, plan
    roles = plan.roles
    truth = _label_lists(rows.texts[roles.truth.column], plan)
    if _label_counts(truth) != {1} or any(truth.unknown):
        return rows, plan
    releases = [roles.answers, roles.baseline] if roles.baseline else [roles.answers]
    predictions = columns_of(*(answers.prediction for answers in releases))
    lists = {roles.truth.column: truth} | {name: _label_lists(rows.texts[name], plan) for name in predictions}
    is_cut = plan.question.threshold is not None
    if not all(_picks_one_label(rows, answers, lists, earlier_task is not None, is_cut) for answers in releases):
        return rows, plan
    decoded = {name: _only_labels(column) for name, column in lists.items()}
    return replace(rows, texts=rows.texts | decoded), _single_label_plan(plan)

"""Gives each role its column, in an order in which every guess narrows the next."""

import re
from collections.abc import Collection

from reportgen.errors import InputError
from reportgen.load.notes import NO_NOTES, Notes, assumption, note
from reportgen.load.plan.read_plan import Answers, Evidence, Role, Roles, ScoreColumns, column_of, columns_of
from reportgen.load.plan.request import Request
from reportgen.load.plan.roles.case_columns import (
    id_of_sentences,
    infer_cluster,
    infer_count,
    infer_id,
    infer_split,
    sentence_column,
)
from reportgen.load.plan.roles.label_columns import LabelColumns, find_label_columns
from reportgen.load.plan.roles.score_columns import infer_scores, match_scores
from reportgen.load.plan.roles.told import Told, told_columns, without
from reportgen.load.plan.samples import holds_scores
from reportgen.load.plan.vocabulary import phrase
from reportgen.load.sources.source import Source


def _twins(source: Source) -> dict[str, str]:
    """Repeated columns that begin alike, each with its original."""
    twins = {}
    for column, cells in source.sample.items():
        original = re.sub(r"\.\d+\Z", "", column)
        if original != column and source.sample.get(original) == cells:
            twins[column] = original
    return twins


def _scores(source: Source, request: Request, told: Told, label_columns: LabelColumns) -> ScoreColumns:
    labels = label_columns.labels
    prediction = label_columns.told_as_prediction
    if prediction:
        return match_scores(source, [prediction.column], labels, request.labels.classes, prediction.evidence)
    if request.score or told.confidence:
        return match_scores(source, told.scores, labels, request.labels.classes)
    return infer_scores(
        source, label_columns.free, label_columns.named_as_prediction, labels, column_of(label_columns.prediction)
    )


def _baseline(source: Source, request: Request, told: Told, labels: Collection[str]) -> Answers | None:
    if not request.baseline_prediction and not request.baseline_score:
        return None
    prediction = told.baseline_prediction
    columns = told.baseline_scores
    if prediction and not columns and holds_scores(source, prediction.column, labels, request.labels.declared):
        columns = [prediction.column]
        prediction = None
    scores = match_scores(source, columns, labels, request.labels.classes)
    is_one_bare_number = list(scores.labels.values()) == [None] and not scores.vector_length
    # Where this release gives a confidence, the last one's bare number is a confidence too.
    if request.confidence and prediction and is_one_bare_number:
        return Answers(prediction, scores, Role(columns[0], Evidence.TOLD))
    return Answers(prediction, scores)


def _inferred_cluster(source: Source, free: list[str], told: Told, sentence: str | None) -> Role | None:
    """A truth file with a row for each patient is joined by the very column that is the cluster."""
    join_key = [told.id.column] if told.id and not told.id.is_told else []
    cluster = infer_cluster(source, [*free, *join_key])
    if cluster is None and sentence in free:
        return Role(sentence, Evidence.NAME)
    return cluster


def _inferred_id(source: Source, free: list[str], cluster: Role | None) -> Role | None:
    """A column such as patient_id is the id only if there is no other, and as long as its values do not repeat."""
    return infer_id(source, without(free, columns_of(cluster))) or infer_id(source, free)


def _shown(source: Source, request: Request, case_id: Role | None) -> list[str]:
    """The columns that stand beside a mistake."""
    if not request.lists_mistakes:
        return []
    shown = columns_of(case_id) + [source.column(name, "--show") for name in request.show]
    return list(dict.fromkeys(shown))


def _notes(truth: Role, scores: ScoreColumns, weight: Role | None, free: list[str]) -> Notes:
    notes = NO_NOTES
    if truth.evidence is Evidence.VALUES:
        notes += assumption("truth_by_values", column=truth.column)
    if scores.passed_over:
        notes += note("scores_left_out", columns=list(scores.passed_over[:6]), why="other")
    weight_like = [column for column in free if phrase(column) in ("weight", "sample weight")]
    if weight_like and weight is None:
        notes += note("weight_unused", column=weight_like[0])
    return notes


def assign_roles(source: Source, request: Request, later_labels: Collection[str] = ()) -> Roles:
    """`later_labels` are those beyond the first rows, which may give more score columns a class."""
    told = told_columns(source, request)
    twins = _twins(source)
    free = without(source.sample, [*told.columns, *twins])
    label_columns = find_label_columns(source, request, told, free, later_labels)
    truth = label_columns.truth
    prediction = label_columns.prediction
    scores = _scores(source, request, told, label_columns)
    baseline = _baseline(source, request, told, label_columns.labels)

    free = without(label_columns.free, scores.labels)
    sentence = sentence_column(source) or id_of_sentences(source, free, truth.column)
    cluster = _inferred_cluster(source, free, told, sentence) if request.cluster is None else told.cluster
    case_id = _inferred_id(source, free, cluster) if request.id is None and source.has_rows else told.id
    count = infer_count(source, free, truth.column, column_of(prediction)) if request.count is None else told.count
    # Slicing by the split column does not make its training rows a test.
    may_be_split = [*free, *told.slices, *columns_of(told.fold)]
    split = infer_split(source, may_be_split) if request.split is None else told.split
    _refuse_single_rows_of_engine(source, case_id, request)

    answer_columns = {*columns_of(truth, prediction), *scores.labels}
    return Roles(
        truth=truth,
        answers=Answers(prediction, scores, told.confidence),
        baseline=baseline,
        indicators=label_columns.indicators,
        id=case_id,
        count=count,
        weight=told.weight,
        split=split,
        fold=told.fold,
        cluster=cluster,
        sentence=sentence,
        time=column_of(told.time),
        slices=told.slices,
        shown=_shown(source, request, case_id),
        image=source.column(request.image, "--image") if request.image and request.lists_mistakes else None,
        twins={twin: original for twin, original in twins.items() if original in answer_columns},
        notes=_notes(truth, scores, told.weight, free),
    )


def _refuse_single_rows_of_engine(source: Source, case_id: Role | None, request: Request) -> None:
    if not source.has_rows and (case_id or request.lists_mistakes):
        raise InputError("Ids and lists of mistakes need single rows, and only tallies come back from this frame.")

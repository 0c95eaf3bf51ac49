"""Which columns a truth file adds to the predictions, and what is then asked of the joined table."""

from msgspec import Struct
from msgspec.structs import replace

from reportgen.errors import InputError, listed
from reportgen.load.plan.join_keys import JoinKey
from reportgen.load.plan.marks import are_marks
from reportgen.load.plan.read_plan import Evidence
from reportgen.load.plan.request import Request
from reportgen.load.plan.roles.case_columns import sentence_column
from reportgen.load.plan.roles.label_columns import truth_by_name
from reportgen.load.plan.samples import has_fractions, is_numeric
from reportgen.load.plan.tags import are_tags
from reportgen.load.plan.vocabulary import affixed, cluster_noun, is_index, role_of
from reportgen.load.sources.source import Source
from reportgen.settings import NONE

OF_THE_TRUTH_FILE = " (truth file)"
"""Ends the joined column's name, since the predictions may have one of the same name."""


class JoinPlan(Struct, frozen=True, kw_only=True):
    """Both mappings give each column the name that it takes in the joined table."""

    key: JoinKey | None
    """None for a join by position."""
    answer_columns: dict[str, str]
    truth_columns: dict[str, str]
    """The truth's column, or its indicator columns."""
    other_columns: list[str]
    """Slices, weights and the like that only the truth file has."""
    in_truths_order: bool
    keeps_unmatched: bool
    """Predictions without a truth stay, with a blank one."""
    request: Request


def _data_columns(source: Source, key: str | None) -> list[str]:
    return [column for column in source.sample if column != key and not is_index(column)] or list(source.sample)


def _indicator_columns(answers: Source, truths: Source, candidates: list[str], request: Request) -> dict[str, str]:
    """Those for a label that some column of the predictions names too."""
    answer_stems = {reading.stem for column in answers.sample for reading in affixed(column)}
    columns = {}
    for column in candidates:
        labels = [reading.stem for reading in affixed(column) if reading.stem in answer_stems]
        if labels and are_marks(truths.sample[column], request.labels.absent):
            columns[column] = f"true_{labels[0]}"
    return columns


def _truth_column(answers: Source, truths: Source, free: list[str], request: Request) -> str:
    if request.truth:
        return truths.column(request.truth, "--truth")
    by_name = truth_by_name(truths, free)
    if by_name:
        return by_name.column
    for candidates in (free, [column for column in free if column in answers.sample]):
        if len(candidates) == 1:
            return candidates[0]
    raise InputError(
        f"{truths.name} has no column named like the truth. Its columns are {listed(truths.sample)}. "
        "Name one with --truth."
    )


def _truth_columns(answers: Source, truths: Source, key: JoinKey | None, request: Request) -> dict[str, str]:
    free = _data_columns(truths, key.in_truths if key else None)
    named_like_truth = sum(role_of(column) in ("truth", "label") for column in free)
    if request.truth is None and named_like_truth != 1:
        indicators = _indicator_columns(
            answers, truths, [column for column in free if column not in request.slices], request
        )
        if len(indicators) > 1:
            return indicators
    column = _truth_column(answers, truths, free, request)
    shown_name = "truth" if column.startswith("Unnamed: ") else column
    return {column: shown_name + OF_THE_TRUTH_FILE}


def _is_in_the_answers(name: str, answers: Source, truths: Source) -> bool:
    """The exact name in either file wins over another letter case."""
    if name in answers.sample or name in truths.sample:
        return name in answers.sample
    return name.casefold() in map(str.casefold, answers.sample)


def _other_columns(answers: Source, truths: Source, request: Request) -> list[str]:
    names: tuple[str | None, ...] = (request.weight, request.split, request.fold, request.cluster, request.image)
    names += (request.time, *request.slices, *request.show)
    return [
        truths.column(name, "neither have the predictions")
        for name in names
        if name and name != NONE and not _is_in_the_answers(name, answers, truths)
    ]


def _unit_columns(answers: Source, truths: Source, truth_columns: dict[str, str]) -> list[str]:
    """Which patient or sentence a case is of is more often kept with the truth than with the answers."""
    free = [column for column in truths.sample if column not in truth_columns]
    return [column for column in free if cluster_noun(column) and not _is_in_the_answers(column, answers, truths)]


def _follows_the_truths_order(answers: Source, truths: Source, truth_columns: dict[str, str]) -> bool:
    """Tags make entities only in the order of the text, which the file with the sentences has."""
    has_text = sentence_column(truths) is not None or sentence_column(answers) is None
    return has_text and all(are_tags(set(truths.sample[column])) for column in truth_columns)


def _answer_columns(answers: Source, truth_columns: dict[str, str]) -> dict[str, str]:
    """Columns with the very names of the truth's indicators get a prefix that says what they are."""
    names = {column: column for column in answers.sample}
    if len(truth_columns) == 1:
        return names
    namesakes = [column for column in truth_columns if column in names]
    prefix = "score" if any(has_fractions(answers, column) for column in namesakes) else "pred"
    return names | {column: f"{prefix}_{column}" for column in namesakes}


def _is_named_as_answer(answers: Source, column: str) -> bool:
    role = role_of(column)
    return role in ("prediction", "label") or (role == "score" and is_numeric(answers, column))


def _unmarked_prediction(answers: Source, key: JoinKey | None, truth: str) -> str | None:
    """The prediction where no name marks one. A submission file often names it after the target."""
    free = _data_columns(answers, key.in_answers if key else None)
    if any(_is_named_as_answer(answers, column) for column in free):
        return None
    if len(free) == 1:
        return free[0]
    return truth if truth in free else None


def _joined_request(answers: Source, key: JoinKey | None, truth_columns: dict[str, str], request: Request) -> Request:
    case_id = key.in_answers if key else request.id
    truth = request.truth
    prediction = request.prediction
    if len(truth_columns) == 1:
        [(name_in_file, truth)] = truth_columns.items()
        if not prediction and not request.score:
            prediction = _unmarked_prediction(answers, key, name_in_file)
    told = {"id": request.id, "truth": request.truth, "prediction": request.prediction}
    guessed = {role: Evidence.JOIN for role, name in told.items() if name is None}
    return replace(request, id=case_id, truth=truth, prediction=prediction, guessed={**request.guessed, **guessed})


def plan_join(answers: Source, truths: Source, key: JoinKey | None, request: Request) -> JoinPlan:
    truth_columns = _truth_columns(answers, truths, key, request)
    other_columns = _other_columns(answers, truths, request)
    in_truths_order = _follows_the_truths_order(answers, truths, truth_columns)
    # A blank would be an empty set of labels, or a blank weight or split.
    can_be_blank = len(truth_columns) == 1 and not request.labels.separator and not in_truths_order
    can_be_blank &= {request.weight, request.split}.isdisjoint(other_columns)
    return JoinPlan(
        key=key,
        answer_columns=_answer_columns(answers, truth_columns),
        truth_columns=truth_columns,
        other_columns=other_columns + _unit_columns(answers, truths, truth_columns),
        in_truths_order=in_truths_order,
        keeps_unmatched=request.timing.follows_output and can_be_blank,
        request=_joined_request(answers, key, truth_columns, request),
    )

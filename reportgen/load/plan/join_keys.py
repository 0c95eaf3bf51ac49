"""Which columns match the rows of predictions to those of a truth file."""

from typing import NamedTuple

from reportgen.errors import InputError, listed, quoted
from reportgen.load.plan.request import Request
from reportgen.load.plan.roles.case_columns import id_columns
from reportgen.load.plan.samples import has_fractions
from reportgen.load.plan.vocabulary import is_index, role_of
from reportgen.load.sources.source import Source
from reportgen.settings import NONE


class JoinKey(NamedTuple):
    in_answers: str
    in_truths: str


def refuse_doubtful_header(answers: Source, truths: Source, request: Request) -> None:
    """Two bare lists that start alike may both start with a header."""
    if request.labels.exact or not list(answers.sample) == list(truths.sample) == ["Unnamed: 0"]:
        return
    first_answer, *later_answers = answers.sample["Unnamed: 0"]
    first_truth, *later_truths = truths.sample["Unnamed: 0"]
    should_recur = len(later_answers) >= max(20, 4 * len(set(later_truths)))
    if first_answer == first_truth and should_recur and first_answer not in later_answers + later_truths:
        raise InputError(
            f"Both files start with {quoted(first_answer)}, which never comes again. If it is a header, add "
            f"--truth {quoted(first_answer)}; if it is a label, add --exact-labels."
        )


def _shared_columns(answers: Source, truths: Source) -> list[JoinKey]:
    by_folded = {column.casefold(): column for column in truths.sample}
    return [
        JoinKey(column, column if column in truths.sample else by_folded[column.casefold()])
        for column in answers.sample
        if column.casefold() in by_folded
    ]


def _identifies_cases(key: JoinKey, truths: Source, request: Request) -> bool:
    """A shared column with no other role, whose values all differ, such as a file name."""
    column = key.in_answers
    if role_of(column) or is_index(column) or column in (request.truth, request.prediction):
        return False
    cells = truths.sample[key.in_truths]
    return len(truths.sample) > 1 and 2 < len(set(cells)) == len(cells) and not has_fractions(truths, key.in_truths)


def _inferred_key(answers: Source, truths: Source, request: Request) -> JoinKey | None:
    answer_ids = id_columns(answers, answers.sample)
    shared = _shared_columns(answers, truths)
    keys = [key for key in shared if key.in_answers in answer_ids]
    keys = keys or [key for key in shared if _identifies_cases(key, truths, request)]
    if keys:
        return keys[0]
    unshared_ids = answer_ids + id_columns(truths, truths.sample)
    if unshared_ids:
        raise InputError(
            f"{answers.name} and {truths.name} share no id column, though there is {listed(unshared_ids)}. "
            "Give the id one name in both, or add --id none to match the rows by position."
        )
    return None


def find_key(answers: Source, truths: Source, request: Request) -> JoinKey | None:
    if request.id is None:
        return _inferred_key(answers, truths, request)
    if request.id == NONE:
        return None
    return JoinKey(answers.column(request.id, "--id"), truths.column(request.id, "--id"))


def shared_row_names(answers: Source, truths: Source, request: Request) -> list[JoinKey]:
    """Index columns in both files. Only all their rows can tell whether they are a key."""
    if request.id is not None or min(len(answers.sample), len(truths.sample)) <= 1:
        return []
    return [key for key in _shared_columns(answers, truths) if is_index(key.in_answers)]

"""Which columns match the rows of predictions to those of a truth file."""

from itertools import product
from typing import NamedTuple

from reportgen.errors import InputError, listed, quoted
from reportgen.load.plan.request import Request
from reportgen.load.plan.roles.case_columns import id_columns
from reportgen.load.plan.samples import has_fractions
from reportgen.load.plan.vocabulary import ID_WORDS, is_index, role_of, words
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


def shared_columns(answers: Source, truths: Source) -> list[JoinKey]:
    by_folded = {column.casefold(): column for column in truths.sample}
    return [
        JoinKey(column, column if column in truths.sample else by_folded[column.casefold()])
        for column in answers.sample
        if column.casefold() in by_folded
    ]


def describing_columns(answers: Source, truths: Source, request: Request) -> list[JoinKey]:
    """The shared columns that say something about a case, and are neither its answer nor its row's name."""
    told = {name.casefold() for name in (request.truth, request.prediction, *request.score) if name}
    return [
        key
        for key in shared_columns(answers, truths)
        if not (role_of(key.in_answers) or is_index(key.in_answers) or key.in_answers.casefold() in told)
    ]


def shared_id_columns(answers: Source, truths: Source) -> list[JoinKey]:
    """Named like an id, however often their values repeat. A target_id may be the truth, unless it has a source_id."""
    shared = [key for key in shared_columns(answers, truths) if not ID_WORDS.isdisjoint(words(key.in_answers))]
    has_source = any("source" in words(key.in_answers) for key in shared)
    return [key for key in shared if not role_of(key.in_answers) or (has_source and "target" in words(key.in_answers))]


def _all_differ(source: Source, column: str) -> bool:
    """As file names do."""
    cells = source.sample[column]
    return len(source.sample) > 1 and 2 < len(set(cells)) == len(cells) and not has_fractions(source, column)


def _inferred_key(answers: Source, truths: Source, request: Request) -> JoinKey | None:
    answer_ids = id_columns(answers, answers.sample)
    keys = [key for key in shared_columns(answers, truths) if key.in_answers in answer_ids]
    keys = keys or [key for key in describing_columns(answers, truths, request) if _all_differ(truths, key.in_truths)]
    return keys[0] if keys else None


def refuse_unshared_ids(answers: Source, truths: Source) -> None:
    unshared_ids = id_columns(answers, answers.sample) + id_columns(truths, truths.sample)
    if unshared_ids:
        raise InputError(
            f"{answers.name} and {truths.name} share no id column, though there is {listed(unshared_ids)}. "
            "Give the id one name in both. Only if the files match row for row, add --id none."
        )


def find_key(answers: Source, truths: Source, request: Request) -> JoinKey | None:
    if request.id is None:
        return _inferred_key(answers, truths, request)
    if request.id == NONE:
        return None
    indexes = [column for column in truths.sample if is_index(column)]
    if is_index(request.id) and request.id not in truths.sample and len(indexes) == 1:
        return JoinKey(answers.column(request.id, "--id"), indexes[0])  # Each format has its own name for the index.
    return JoinKey(answers.column(request.id, "--id"), truths.column(request.id, "--id"))


def _naming_columns(source: Source, request: Request) -> list[str]:
    """The columns that may hold another file's row names, its own row names first."""
    free = [column for column in source.sample if not role_of(column) and column not in request.named_columns]
    ids = id_columns(source, free)
    names = [column for column in free if is_index(column) or column in ids or _all_differ(source, column)]
    return sorted(names, key=lambda column: not is_index(column))


def row_name_keys(answers: Source, truths: Source, request: Request) -> list[JoinKey]:
    """One file's index with whatever may match it in the other. Only all their rows can tell whether they do."""
    if min(len(answers.sample), len(truths.sample)) <= 1:
        return []
    pairs = product(_naming_columns(answers, request), _naming_columns(truths, request))
    return [JoinKey(*pair) for pair in pairs if any(map(is_index, pair))]

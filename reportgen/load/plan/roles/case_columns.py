"""Columns that describe a case and not its answer: its id, its cluster, its count and its split."""

from collections.abc import Collection
from itertools import groupby

from reportgen.errors import ColumnError, flag, quoted
from reportgen.load.plan.read_plan import Evidence, Role
from reportgen.load.plan.roles.told import without
from reportgen.load.plan.samples import is_numeric
from reportgen.load.plan.tags import are_tags
from reportgen.load.plan.vocabulary import (
    COUNT_NAMES,
    DOUBTFUL_FLAGS,
    HELD_OUT,
    ID_WORDS,
    LESSER_COUNT_NAMES,
    SPLIT_NAMES,
    SPLIT_VALUES,
    TRAINING,
    cluster_noun,
    flag_meaning,
    is_index,
    phrase,
    role_of,
    split_kind,
    words,
)
from reportgen.load.sources.source import Source
from reportgen.load.texts import flag_value, is_number


def _is_like_an_id(source: Source, column: str) -> bool:
    if ID_WORDS.isdisjoint(words(column)) or role_of(column):
        return False
    cells = source.sample[column]
    return 2 * len(set(cells)) >= len(cells)


def id_columns(source: Source, free: Collection[str]) -> list[str]:
    """Named id, or like an id and with mostly distinct values, which rules out a model_id."""
    named_id = [column for column in free if column.casefold() == "id" and any(source.sample[column])]
    return named_id or [column for column in free if _is_like_an_id(source, column)]


def infer_id(source: Source, free: Collection[str]) -> Role | None:
    candidates = id_columns(source, free)
    return Role(candidates[0], Evidence.NAME) if len(candidates) == 1 else None


def infer_cluster(source: Source, free: Collection[str]) -> Role | None:
    """Of several, the one with the fewest values, as a patient holds several slides."""
    named = [column for column in free if cluster_noun(column) and any(source.sample[column])]
    column = min(named, key=lambda column: len(set(source.sample[column]) - {""}), default=None)
    return None if column is None else Role(column, Evidence.NAME)


def sentence_column(source: Source) -> str | None:
    return next((column for column in source.sample if cluster_noun(column) == "sentence"), None)


def _comes_in_runs(cells: list[str]) -> bool:
    runs = [cell for cell, _ in groupby(cells)]
    return 1 < len(runs) == len(set(runs)) <= len(cells) / 2


def id_of_sentences(source: Source, free: Collection[str], truth: str) -> str | None:
    """Among tagged tokens, an id that stays the same for a run of rows is that of their sentence."""
    if not source.has_rows or not are_tags(set(source.sample.get(truth, ()))):
        return None
    ids = [column for column in free if ID_WORDS.intersection(words(column)) and not role_of(column)]
    of_texts = [column for column in ids if {"word", "token"}.isdisjoint(words(column))]
    in_runs = [column for column in of_texts if _comes_in_runs(source.sample[column])]
    return max(in_runs, key=lambda column: len(set(source.sample[column])), default=None)


def _holds_split_values(cells: list[str]) -> bool:
    kinds = {split_kind(cell[:20]) for cell in set(cells) if not is_number(cell)} - {""}
    if kinds & TRAINING:
        return 2 * len(kinds & SPLIT_VALUES) > len(kinds)
    return bool(kinds) and kinds <= SPLIT_VALUES


def _is_named_and_filled_like_a_split(source: Source, column: str) -> bool:
    """Its name says so, and its first cells are blank or mostly agree. A mistyped one must not hide the split."""
    if phrase(column) not in SPLIT_NAMES:
        return False
    are_known = [split_kind(cell[:20]) in SPLIT_VALUES for cell in source.sample[column] if cell]
    return not are_known or 2 * sum(are_known) > len(are_known)


def _is_split_flag(source: Source, column: str) -> bool:
    return bool(flag_meaning(column)) and all(flag_value(cell) is not None for cell in source.sample[column] if cell)


def _flag_rank(column: str) -> tuple[bool, bool, bool]:
    """Beside is_train, is_test says more: not all of the other rows need be the test."""
    _, yes = flag_meaning(column) or ("", "")
    return phrase(column) in DOUBTFUL_FLAGS, yes in TRAINING, yes not in HELD_OUT[0]


def infer_split(source: Source, candidates: list[str]) -> Role | None:
    for column in candidates:
        if _holds_split_values(source.sample[column]):
            return Role(column, Evidence.VALUES)
    flags = [column for column in candidates if _is_split_flag(source, column)]
    if flags:
        return Role(min(flags, key=_flag_rank), Evidence.NAME)
    for column in candidates:
        if _is_named_and_filled_like_a_split(source, column):
            return Role(column, Evidence.NAME)
    return None


def _named_like_a_count(source: Source, free: list[str]) -> str | None:
    for names in (COUNT_NAMES, LESSER_COUNT_NAMES):
        for column in free:
            if phrase(column) in names and is_numeric(source, column):
                return column
    return None


def _is_table_of_counts(source: Source, count: str, truth: str, prediction: str | None) -> bool:
    """It holds nothing else but distinct pairs of truth and prediction."""
    others = without(source.sample, [count, truth, prediction or ""])
    pairs = zip(source.sample.get(truth, []), source.sample.get(prediction or "", []), strict=False)
    return all(map(is_index, others)) and len(set(pairs)) == len(source.sample[count])


def infer_count(source: Source, free: list[str], truth: str, prediction: str | None) -> Role | None:
    column = _named_like_a_count(source, free)
    if column is None:
        return None
    if _is_table_of_counts(source, column, truth, prediction):
        return Role(column, Evidence.NAME)
    if phrase(column) in LESSER_COUNT_NAMES:
        return None
    raise ColumnError(
        f"{source.name} has a column {quoted(column)}. "
        f"If each row stands for that many cases, add {flag('count', column)}; "
        "if each row is one case, add --count none."
    )

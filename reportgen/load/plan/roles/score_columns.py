"""Which columns hold scores, and which class each one's name says it is for."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from reportgen.errors import InputError, listed
from reportgen.load.plan.read_plan import Evidence, ScoreColumns
from reportgen.load.plan.roles.score_families import ClassFinder, find_families, scores_in
from reportgen.load.plan.roles.told import without
from reportgen.load.plan.samples import has_fractions, is_numeric, vector_length
from reportgen.load.plan.vocabulary import LOGIT_WORDS, PROBABILITY_WORDS, affixed, is_plain, phrase, role_of, words
from reportgen.load.sources.source import Source


def _classes_of(
    source: Source, columns: list[str], labels: Collection[str], classes: Sequence[str]
) -> Mapping[str, str | None]:
    for family in find_families(source, columns, labels, are_told=True):
        if len(family.members) == len(columns):
            return family.members
    if len(columns) <= 1:
        return dict.fromkeys(columns)
    shared_start = re.sub(r"[^\W_]*\Z", "", columns[0])
    finder = ClassFinder(labels)
    by_ending = {column: finder.find(column.removeprefix(shared_start)) for column in columns}
    if len(set(by_ending.values()) - {None}) == len(columns):
        return by_ending
    if len(classes) == len(columns):
        return dict(zip(columns, classes, strict=True))
    raise InputError(
        f"The score columns {listed(columns)} are not named after the classes. "
        "Give their classes, in the same order, with --classes."
    )


def match_scores(
    source: Source,
    columns: list[str],
    labels: Collection[str],
    classes: Sequence[str],
    evidence: Evidence = Evidence.TOLD,
) -> ScoreColumns:
    """Finds the classes of columns that are known to be the scores."""
    length = vector_length(source, columns[0]) if len(columns) == 1 else 0
    if length:
        return ScoreColumns({columns[0]: None}, evidence, length)
    return ScoreColumns(_classes_of(source, columns, labels, classes), evidence)


class _Rank(NamedTuple):
    """Of the candidates for the scores, the lowest wins."""

    is_one_number: bool
    scale: int
    names_no_class: bool
    has_foreign_prefix: bool


def _scale_rank(column: str) -> int:
    """Probabilities come before other scores, and logits last."""
    name_words = set(words(column))
    if name_words & PROBABILITY_WORDS:
        return 0
    return 2 if name_words & LOGIT_WORDS else 1


def _rank(candidate: ScoreColumns) -> _Rank:
    column, label = next(iter(candidate.labels.items()))
    return _Rank(
        is_one_number=len(candidate.labels) == 1 and not candidate.vector_length,
        scale=_scale_rank(column),
        names_no_class=label is None,
        has_foreign_prefix=not is_plain(affixed(column)[-1].prefix),
    )


def _family_candidates(source: Source, numeric: list[str], labels: Collection[str]) -> list[ScoreColumns]:
    # In true_class_prob, true is no class's name, though it is in prob_true.
    for_classes = [column for column in numeric if not re.search(r"\btrue (class|label)\b", phrase(column))]
    candidates = []
    for family in find_families(source, for_classes, labels, are_told=False):
        scores = scores_in(source, family, len(labels))
        if len(scores) > 1 or any(role_of(column) == "score" or has_fractions(source, column) for column in scores):
            candidates.append(ScoreColumns(scores))
    return candidates


def _vector_candidates(source: Source, free: list[str]) -> list[ScoreColumns]:
    lengths = {column: vector_length(source, column) for column in free if role_of(column) in ("score", "prediction")}
    return [ScoreColumns({column: None}, vector_length=length) for column, length in lengths.items() if length]


def _is_for_true_class(column: str) -> bool:
    """The probability of the true class is for a different class in each row."""
    return not {"true", "actual", "gold", "correct"}.isdisjoint(words(column))


def _best_of(candidates: list[ScoreColumns]) -> ScoreColumns:
    """A tie takes none of them."""
    lowest = min(map(_rank, candidates))
    best = [candidate for candidate in candidates if _rank(candidate) == lowest]
    if len(best) > 1:
        return ScoreColumns(unused=[column for candidate in best for column in candidate.labels])
    return best[0]


def infer_scores(source: Source, free: list[str], known_scores: list[str], labels: Collection[str]) -> ScoreColumns:
    """`known_scores` are free columns that hold scores, whatever their names."""
    numeric = [column for column in free if is_numeric(source, column)]
    families = _family_candidates(source, numeric, labels)
    outside_families = without(numeric, [column for family in families for column in family.labels])
    lone = [column for column in outside_families if column in known_scores or role_of(column) == "score"]
    doubtful = list(filter(_is_for_true_class, lone))
    candidates = families + _vector_candidates(source, free)
    candidates += [ScoreColumns({column: None}) for column in without(lone, doubtful)]
    return _best_of(candidates) if candidates else ScoreColumns(unused=doubtful)

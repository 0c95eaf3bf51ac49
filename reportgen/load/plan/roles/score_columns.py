"""Which columns hold scores, and which class each one's name says it is for."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from reportgen.errors import ColumnError, listed
from reportgen.load.plan.read_plan import Evidence, ScoreColumns
from reportgen.load.plan.roles.score_families import ClassFinder, find_families, scores_in
from reportgen.load.plan.roles.told import without
from reportgen.load.plan.samples import could_be_probability, has_fractions, is_numeric, vector_length
from reportgen.load.plan.vocabulary import (
    LOGIT_WORDS,
    PROBABILITY_WORDS,
    affixed,
    is_plain,
    is_the_models,
    own_words,
    phrase,
    role_of,
    says_confidence,
    words,
)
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
    advice = "Give their classes, in the same order, with --classes."
    if classes:
        advice = f"They are {len(columns):,}, and --classes lists {len(classes):,}."
    raise ColumnError(f"The score columns {listed(columns)} are not named after the classes. {advice}")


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


def _lone_columns(source: Source, columns: list[str], known_scores: list[str], has_families: bool) -> list[str]:
    named = [column for column in columns if column in known_scores or role_of(column) == "score"]
    if has_families or any(map(is_plain, named)):
        return named
    # The p of oof_p_late says little, so it counts only where nothing says more.
    with_p = [column for column in without(columns, named) if re.search(r"\bp\b(?! val)", phrase(column))]
    return named + [column for column in with_p if could_be_probability(source, column)]


def _owner(candidate: ScoreColumns, predictions: list[str]) -> str | None:
    """The prediction whose own words the scores' names repeat, as word_p_spam does those of word_pred."""
    shared = set.intersection(*map(own_words, candidate.labels))
    owners = [column for column in predictions if own_words(column) and own_words(column) <= shared]
    return max(owners, key=lambda column: len(own_words(column)), default=None)


def _of_the_prediction(source: Source, candidates: list[ScoreColumns], prediction: str | None) -> list[ScoreColumns]:
    """Its own scores, or else those that are no other prediction's."""
    if prediction is None:
        return candidates
    scores = [column for candidate in candidates for column in candidate.labels]
    predictions = [
        prediction,
        *(column for column in without(source.sample, scores) if role_of(column) == "prediction"),
    ]
    own = [candidate for candidate in candidates if _owner(candidate, predictions) == prediction]
    return own or [candidate for candidate in candidates if _owner(candidate, predictions) is None]


def _is_doubtful(column: str, prediction: str | None, is_alone: bool) -> bool:
    """A confidence under a name of its own may be a feature. Only predictions can vouch for it."""
    may_be_feature = says_confidence(column) and not is_the_models(column, prediction)
    return _is_for_true_class(column) or (may_be_feature and not (prediction and is_alone))


def infer_scores(
    source: Source, free: list[str], known_scores: list[str], labels: Collection[str], prediction: str | None
) -> ScoreColumns:
    """`known_scores` are free columns that hold scores, whatever their names."""
    numeric = [column for column in free if is_numeric(source, column)]
    families = _family_candidates(source, numeric, labels)
    outside_families = without(numeric, [column for family in families for column in family.labels])
    lone = _lone_columns(source, outside_families, known_scores, bool(families))
    candidates = families + _vector_candidates(source, free)
    every_column = [*(column for candidate in candidates for column in candidate.labels), *lone]
    is_alone = len(every_column) == 1
    candidates += [ScoreColumns({column: None}) for column in lone if not _is_doubtful(column, prediction, is_alone)]
    candidates = _of_the_prediction(source, candidates, prediction)
    if not candidates:
        return ScoreColumns(unused=every_column)
    best = _best_of(candidates)
    return replace(best, passed_over=without(dict.fromkeys(every_column), [*best.labels, *best.unused]))

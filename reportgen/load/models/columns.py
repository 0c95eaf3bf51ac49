"""Models side by side: which columns are whose. Names say so, as xgb does in xgb_pred and xgb_prob_cat."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from reportgen.load.plan.read_plan import TRUE_LABELS, column_of
from reportgen.load.plan.request import Request
from reportgen.load.plan.roles.indicators import find_indicators
from reportgen.load.plan.roles.label_columns import truth_by_name
from reportgen.load.plan.roles.told import told_columns, without
from reportgen.load.plan.samples import (
    could_be_probability,
    first_labels,
    holds_scores,
    is_numeric,
    present,
    vector_length,
)
from reportgen.load.plan.vocabulary import own_words, role_of, says_confidence, words
from reportgen.load.sources.source import Source
from reportgen.load.texts import clean, is_number, yes_or_no
from reportgen.settings import NONE

Words = frozenset[str]
MOSTLY = 0.7


class Owned(Struct, frozen=True):
    """One model's columns, and the words in their names that say whose they are."""

    name: str
    mark: Words
    prediction: str | None
    others: list[str]

    @property
    def columns(self) -> list[str]:
        return [*filter(None, [self.prediction]), *self.others]


class Layout(Struct, frozen=True):
    models: list[Owned]
    answers: list[str]
    """Every column that is named like some model's, whether that one is compared or not."""
    class_words: Words
    told: list[str]
    lookalikes: dict[str, str]
    """Columns whose values could be a model's, each with the role that it would have."""


class _Truth(Struct, frozen=True):
    column: str | None
    labels: set[str]
    """Those in the first rows, and those declared."""
    has_indicators: bool = False


def _truth(source: Source, free: list[str], request: Request) -> _Truth:
    declared = set(request.labels.declared)
    if request.truth:
        column = next((name for name in source.sample if name.casefold() == request.truth.casefold()), None)
    elif family := find_indicators(source, free, request.labels.absent).get(TRUE_LABELS):
        return _Truth(None, declared.union(family), has_indicators=True)
    else:
        column = column_of(truth_by_name(source, free))
    return _Truth(column, declared | first_labels(source, column))


def _lookalikes(source: Source, free: list[str], truth: _Truth) -> dict[str, str]:
    roles = {}
    for column in without(free, [truth.column or ""]):
        cells = present(source, column)
        if cells and sum(clean(cell) in truth.labels for cell in cells) >= MOSTLY * len(cells):
            roles[column] = "prediction"
        elif could_be_probability(source, column):
            roles[column] = "score"
    return roles


def _surely_predictions(lookalikes: dict[str, str], truth: _Truth) -> list[str]:
    """Numbers and yes or no could be any feature. Columns that hold the truth's own words are answers."""
    could_be_features = any(is_number(label) or yes_or_no(label) is not None for label in truth.labels)
    return [] if could_be_features else [name for name, role in lookalikes.items() if role == "prediction"]


def _class_words(labels: Collection[str], columns: list[str]) -> Words:
    """Beside score_2, the 1 of score_1 numbers a model, though 1 is a class too."""
    of_classes = {word for label in labels for word in words(label)}
    numbers = {word for name in columns if len(own_words(name)) == 1 for word in own_words(name) if word.isdigit()}
    return frozenset(of_classes if numbers <= of_classes else of_classes - numbers)


def _owner(column: str, predictions: list[str], class_words: Words) -> str | None:
    """A prediction with a plain name owns only the scores whose names say nothing but a class."""
    own = own_words(column)
    owners = [name for name in predictions if own_words(name) <= own and (own_words(name) or own <= class_words)]
    return max(owners, key=lambda name: len(own_words(name)), default=None)


def _without_predictions(columns: list[str], class_words: Words) -> list[Owned]:
    by_mark: dict[Words, list[str]] = defaultdict(list)
    for column in columns:
        by_mark[frozenset(own_words(column) - class_words)].append(column)
    models = []
    for mark, own in by_mark.items():
        marked = [part for part in re.split(r"[ _.]", own[0]) if not mark.isdisjoint(words(part))]
        name = "_".join(marked) if len(own) > 1 else ""
        models.append(Owned(name or own[0], mark, None, own))
    return models


def _is_named_like_scores(source: Source, column: str) -> bool:
    return role_of(column) == "score" and (is_numeric(source, column) or vector_length(source, column) > 0)


def _could_stand_alone(source: Source, model: Owned) -> bool:
    """Beside predictions, a credit_score is a feature, and a confidence is in someone else's answer."""
    is_probability = all(could_be_probability(source, name) or vector_length(source, name) for name in model.others)
    return bool(model.mark) and is_probability and not any(map(says_confidence, model.others))


def _owned(predictions: list[str], scores: list[str], class_words: Words) -> tuple[list[Owned], list[Owned]]:
    """The models with a column of predictions, and those without."""
    owners = {name: _owner(name, predictions, class_words) for name in scores}
    with_predictions = [
        Owned(name, frozenset(own_words(name)), name, [score for score in scores if owners[score] == name])
        for name in predictions
    ]
    return with_predictions, _without_predictions([name for name in scores if owners[name] is None], class_words)


def _holds_labels(source: Source, column: str, truth: _Truth, request: Request) -> bool:
    return not truth.has_indicators and not holds_scores(source, column, truth.labels, request.labels.declared)


def find_layout(source: Source, truths: Source | None, request: Request, named: Collection[str]) -> Layout:
    """`named` are the columns that the user called predictions."""
    told_scores = told_columns(source, _only_scores(request)).scores
    told = [source.column(name, "--prediction") for name in named if name != NONE] + told_scores
    free = without(source.sample, [*request.named_columns, *told])
    truth = _truth(truths, list(truths.sample), request) if truths else _truth(source, free, request)
    lookalikes = _lookalikes(source, free, replace(truth, column=None) if truths else truth)
    by_name = [name for name in free if role_of(name) == "prediction"]
    called_predictions = without(told, told_scores) + by_name or _surely_predictions(lookalikes, truth)
    predictions = [name for name in called_predictions if _holds_labels(source, name, truth, request)]
    answers = list(dict.fromkeys([*told, *called_predictions, *filter(partial(_is_named_like_scores, source), free)]))
    scores = without(answers, predictions)
    class_words = _class_words(truth.labels, scores)
    models, rest = _owned(predictions, scores, class_words)
    if not models and len(rest) == 1 and len(request.score) > 1:  # Named one by one, each is a model after all.
        rest = [Owned(name, frozenset(own_words(name)), None, [name]) for name in told_scores]
    return Layout(_chosen(source, models, rest, told), answers, class_words, told, lookalikes)


def _only_scores(request: Request) -> Request:
    """The other columns may be in a truth file."""
    vacant = dict.fromkeys(
        ("truth", "prediction", "confidence", "id", "count", "weight", "split", "fold", "cluster", "time")
    )
    return replace(request, slices=(), **vacant)


def _chosen(source: Source, with_predictions: list[Owned], others: list[Owned], told: list[str]) -> list[Owned]:
    if told:
        return [model for model in with_predictions + others if not set(model.columns).isdisjoint(told)]
    return with_predictions + [model for model in others if not with_predictions or _could_stand_alone(source, model)]

"""Models side by side: which columns are whose. Names say so, as xgb does in xgb_pred and xgb_prob_cat."""

import re
from collections import defaultdict
from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import replace

from reportgen.load.models.tables import Entrant, Part, held, refuse_many_models
from reportgen.load.plan.read_plan import TRUE_LABELS
from reportgen.load.plan.request import Request
from reportgen.load.plan.roles.indicators import find_indicators
from reportgen.load.plan.roles.label_columns import truth_by_name
from reportgen.load.plan.roles.told import told_columns, without
from reportgen.load.plan.samples import could_be_probability, first_labels, holds_scores, is_numeric, vector_length
from reportgen.load.plan.vocabulary import own_words, role_of, says_confidence, words
from reportgen.load.scan.batches import Progress
from reportgen.load.sources.source import Source
from reportgen.settings import NONE

Words = frozenset[str]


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


def _labels(source: Source, free: list[str], request: Request) -> tuple[set[str], bool]:
    """The true labels in the first rows, and whether each has a column of its own."""
    if request.truth:
        column = next((name for name in source.sample if name.casefold() == request.truth.casefold()), None)
        return first_labels(source, column), False
    if family := find_indicators(source, free, request.labels.absent).get(TRUE_LABELS):
        return set(family), True
    role = truth_by_name(source, free)
    return first_labels(source, role.column if role else None), False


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


def _is_named_like_answers(source: Source, column: str) -> bool:
    return role_of(column) == "prediction" or _is_named_like_scores(source, column)


def _owned(predictions: list[str], scores: list[str], class_words: Words) -> tuple[list[Owned], list[Owned]]:
    """The models with a column of predictions, and those without."""
    owners = {name: _owner(name, predictions, class_words) for name in scores}
    with_predictions = [
        Owned(name, frozenset(own_words(name)), name, [score for score in scores if owners[score] == name])
        for name in predictions
    ]
    return with_predictions, _without_predictions([name for name in scores if owners[name] is None], class_words)


def find_layout(source: Source, truths: Source | None, request: Request, named: Collection[str]) -> Layout:
    """`named` are the columns that the user called predictions."""
    told_scores = told_columns(source, _only_scores(request)).scores
    told = [source.column(name, "--prediction") for name in named if name != NONE] + told_scores
    free = without(source.sample, [*request.named_columns, *told])
    labels, has_indicators = _labels(truths or source, list(truths.sample) if truths else free, request)
    labels.update(request.labels.declared)

    def holds_labels(column: str) -> bool:
        is_called_so = column not in told_scores and (column in told or role_of(column) == "prediction")
        return is_called_so and not has_indicators and not holds_scores(source, column, labels, request.labels.declared)

    answers = list(dict.fromkeys(told + [name for name in free if _is_named_like_answers(source, name)]))
    predictions = list(filter(holds_labels, answers))
    scores = without(answers, predictions)
    class_words = _class_words(labels, scores)
    models, rest = _owned(predictions, scores, class_words)
    if not models and len(rest) == 1 and len(request.score) > 1:  # Named one by one, each is a model after all.
        rest = [Owned(name, frozenset(own_words(name)), None, [name]) for name in told_scores]
    return Layout(_chosen(source, models, rest, told), answers, class_words, told)


def _only_scores(request: Request) -> Request:
    """The other columns may be in a truth file."""
    vacant = dict.fromkeys(("truth", "prediction", "confidence", "id", "count", "weight", "split", "fold", "cluster"))
    return replace(request, slices=(), **vacant)


def _chosen(source: Source, with_predictions: list[Owned], others: list[Owned], told: list[str]) -> list[Owned]:
    if told:
        return [model for model in with_predictions + others if not set(model.columns).isdisjoint(told)]
    return with_predictions + [model for model in others if not with_predictions or _could_stand_alone(source, model)]


def _without_mark(column: str, mark: Words) -> str:
    for word in sorted(mark):
        kind = r"\d" if word.isdigit() else "[a-z]"
        column = re.sub(rf"[ _.-]?(?<!{kind})(?i:{re.escape(word)})(?!{kind})", "", column, count=1)
    return column.strip(" _.-")


def _entrant(whole: Part, request: Request, model: Owned, layout: Layout) -> Entrant:
    """Its mark is taken out of any name where it could hide a class, or pass for one."""
    others = model.others if request.score != (NONE,) or model.prediction is None else []
    columns = {name: name for name in without(whole.sample, layout.answers)}
    is_plainer_without = len(others) > 1 or any(word.isdigit() or word in layout.class_words for word in model.mark)
    for name in others:
        plain = _without_mark(name, model.mark) if is_plainer_without else name
        columns[name] = plain if plain and plain not in (*columns.values(), model.prediction) else name
    if model.prediction:
        columns[model.prediction] = model.prediction
    told_scores = [columns[name] for name in others if name in layout.told]
    own = replace(request, prediction=model.prediction, score=told_scores)
    return Entrant(model.name, whole.taking(columns), own)


def side_by_side(source: Source, request: Request, layout: Layout, progress: Progress | None) -> list[Entrant]:
    refuse_many_models(len(layout.models))
    first = layout.models[0]
    of_one = replace(request, prediction=first.prediction or NONE, score=first.others[:1] or [NONE])
    whole, counted = held(source, of_one, [name for model in layout.models for name in model.columns], progress)
    request = replace(request, count=counted.count, id=counted.id)
    return [_entrant(whole, request, model, layout) for model in layout.models]

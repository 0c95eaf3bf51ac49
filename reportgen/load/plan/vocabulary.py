"""The one table of names: what the words in a column's name, and the values of a split column, usually mean."""

import re
from functools import lru_cache
from itertools import product
from typing import NamedTuple

ROLE_WORDS = {
    "score": "score scores prob probs proba probas probability probabilities confidence confidences conf "
    "logit logits logprob logprobs",
    "prediction": "pred preds predict predicted prediction predictions ypred yhat hat estimate guess",
    "truth": "true truth actual actuals target targets gold obs observed reference references "
    "ytrue groundtruth gt expected",
    "label": "label labels class classes",
}
"""In order of precedence. A `label` column fills whichever of truth and prediction is vacant."""
WHOLE_NAMES = {"y": "truth", "y test": "truth", "y val": "truth", "p": "score"}
PROBABILITY_WORDS = {"prob", "probs", "proba", "probas", "probability", "probabilities"}
LOGIT_WORDS = {"logit", "logits", "raw"}
CONFIDENCE_NAMES = {
    "confidence",
    "conf",
    "prediction score",
    "prediction confidence",
    "pred confidence",
    "confidence score",
}
COUNT_NAMES = {"count", "counts", "cnt", "count star", "count 1", "freq", "frequency", "n", "cases"}
LESSER_COUNT_NAMES = {"size", "total", "num", "len", "support", "0"}
"""Taken only in a table that holds nothing else, since they also name features."""
ID_WORDS = {"id", "uid", "uuid", "guid"}
TRAINING = {"train", "training", "fit"}
HELD_OUT = (
    ("test", "testing", "holdout", "hold out", "held out", "heldout"),
    ("validation", "validate", "valid", "val", "dev", "eval"),
)
"""The first kind is preferred."""
SPLIT_VALUES = TRAINING.union(*HELD_OUT)
SPLIT_NAMES = {"split", "data split", "partition", "subset", "set"}
SPLIT_FLAGS = {
    **dict.fromkeys(("is train", "is training", "in train", "in training", "train"), ("test", "train")),
    **dict.fromkeys(("is test", "in test", "is holdout"), ("train", "test")),
}
"""What no and yes mean in a column of this name."""

_ROLES = {role: set(text.split()) for role, text in ROLE_WORDS.items()}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z]+")
_AFFIX = "|".join(
    sorted({"y", "p", "x", "raw", "ground", *set().union(*_ROLES.values())}, key=lambda word: (-len(word), word))
)
_PREFIX = re.compile(rf"\.?(?i:{_AFFIX})(?:: |[ _.:=(\[]|(?=[-\d])|(?<=[a-z])(?=[A-Z]))")
_LONG_PREFIX = re.compile(rf"(?i:.*?[ _.](?:{ROLE_WORDS['score'].replace(' ', '|')})[ _.]|p ?\([^=)]*=)")
_SUFFIX = re.compile(rf"(?:[)\]]|[ _.](?i:{_AFFIX}))\Z")


def words(name: str) -> list[str]:
    return [word.casefold() for word in _WORD.findall(name)]


def phrase(name: str) -> str:
    return " ".join(words(name))


@lru_cache(maxsize=4096)
def role_of(name: str) -> str | None:
    """The key of ROLE_WORDS that a name suggests, if any."""
    name_words = words(name)
    for role, role_words in _ROLES.items():
        if role_words.intersection(name_words):
            return role
    return WHOLE_NAMES.get(" ".join(name_words))


def is_plain(name: str) -> bool:
    """Made of our words alone: true_label is, and true_positive is not."""
    return all(word in ("y", "p", "ground") or role_of(word) for word in words(name))


def is_index(name: str) -> bool:
    """A column of row names, as pandas and R save it."""
    return name.startswith("Unnamed: ") or name in ("index", "__index_level_0__")


class Affixed(NamedTuple):
    """A name read as a class between two affixes, as in prob_cat, cat_score or p1."""

    prefix: str
    stem: str
    suffix: str


def _prefix_ends(name: str) -> list[int]:
    ends = [0]
    match = _LONG_PREFIX.match(name) or _PREFIX.match(name)
    while match:
        ends.append(match.end())
        match = _PREFIX.match(name, match.end())
    return ends


def _suffix_starts(name: str) -> list[int]:
    starts = [len(name)]
    while match := _SUFFIX.search(name, 0, starts[-1]):
        starts.append(match.start())
    return starts


def affixed(name: str) -> list[Affixed]:
    """Each way to read a name, the longest stem first."""
    spans = product(_prefix_ends(name), _suffix_starts(name))
    readings = [Affixed(name[:start], name[start:end], name[end:]) for start, end in spans if start < end]
    return sorted(readings, key=lambda reading: -len(reading.stem))


def split_kind(text: str) -> str:
    """`Training set` and `X_train` say no more than their one telling word."""
    return " ".join(word for word in words(text) if word not in ("set", "data", "split", "x"))

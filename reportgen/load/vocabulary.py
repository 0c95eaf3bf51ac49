"""The one table of names: what words in a column's name, and some values, usually mean."""

import re
import unicodedata
from functools import lru_cache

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
TOTAL_WORDS = {"total", "totals", "grand total", "sum"}
SUMMARY_WORDS = TOTAL_WORDS | {"accuracy", "precision", "recall", "f1", "auc", "mean", "average", "count", "correct"}
MARGIN_WORDS = TOTAL_WORDS | {"all", "__all__"}
MISSING_WORDS = {"na", "n/a", "nan", "none", "null", "<na>", "nat", "#n/a", "#value!", "#div/0!", "#ref!", "?", "\\n"}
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
YES_NO = (("0", "1"), ("false", "true"), ("no", "yes"))
USUAL_PAIRS = (*YES_NO, ("-1", "1"), ("-1", "+1"), ("negative", "positive"), ("neg", "pos"))
"""(negative, positive)"""

_ROLES = {role: set(text.split()) for role, text in ROLE_WORDS.items()}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z]+")
_AFFIX = "|".join(
    sorted({"y", "p", "x", "raw", "ground", *set().union(*_ROLES.values())}, key=lambda word: (-len(word), word))
)
_PREFIX = re.compile(rf"\.?(?i:{_AFFIX})(?:: |[ _.:=(\[]|(?=[-\d])|(?<=[a-z])(?=[A-Z]))")
_LONG_PREFIX = re.compile(rf"(?i:.*?[ _.](?:{ROLE_WORDS['score'].replace(' ', '|')})[ _.]|p ?\([^=)]*=)")
_SUFFIX = re.compile(rf"(?:[)\]]|[ _.](?i:{_AFFIX}))\Z")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)? ?%?", re.ASCII)
_SAVED_BY_NUMPY = re.compile(r"-?\d\.\d{6,}e[-+]0\d", re.ASCII)
_WHOLE_WITH_ZERO = re.compile(r"(-?(?:0|[1-9]\d*))[.,]0+", re.ASCII)


def words(name: str) -> list[str]:
    return [word.casefold() for word in _WORD.findall(name)]


def phrase(name: str) -> str:
    return " ".join(words(name))


@lru_cache(maxsize=4096)
def role_of(name: str) -> str | None:
    found = words(name)
    return next((role for role, known in _ROLES.items() if known.intersection(found)), WHOLE_NAMES.get(" ".join(found)))


def is_plain(name: str) -> bool:
    """Made of our words alone: true_label is, and true_positive is not."""
    return all(word in ("y", "p", "ground") or role_of(word) for word in words(name))


def affixed(name: str) -> list[tuple[str, str, str]]:
    """Each way to read a name as (prefix, class, suffix), as in prob_cat, cat_score or p1. Longest class first."""
    starts, ends = [0], [len(name)]
    while match := (len(starts) == 1 and _LONG_PREFIX.match(name)) or _PREFIX.match(name, starts[-1]):
        starts.append(match.end())
    while match := _SUFFIX.search(name, 0, ends[-1]):
        ends.append(match.start())
    readings = [(name[:start], name[start:end], name[end:]) for start in starts for end in ends if start < end]
    return sorted(readings, key=lambda reading: -len(reading[1]))


def split_kind(text: str) -> str:
    """`Training set` and `X_train` say no more than their one telling word."""
    return " ".join(word for word in words(text) if word not in ("set", "data", "split", "x"))


def clean(text: str) -> str:
    label = unicodedata.normalize("NFC", text.strip())
    if _SAVED_BY_NUMPY.fullmatch(label):
        label = repr(float(label))
    return whole[1] if (whole := _WHOLE_WITH_ZERO.fullmatch(label)) else label


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def as_number(text: str) -> float:
    return float(text.replace(",", ".").rstrip("% ")) / (100 if text.endswith("%") else 1)


def is_fraction(text: str) -> bool:
    return is_number(text) and not as_number(text).is_integer()


def is_missing(text: str) -> bool:
    return not text or text.casefold() in MISSING_WORDS


def yes_or_no(label: str) -> int | None:
    return next((pair.index(label.casefold()) for pair in YES_NO if label.casefold() in pair), None)


def counterpart(label: str) -> str | None:
    """The other half of a usual pair, in the same letter case."""
    other = next((pair[1 - pair.index(label.casefold())] for pair in USUAL_PAIRS if label.casefold() in pair), None)
    return other and (other.upper() if label.isupper() else other.title() if label.istitle() else other)

"""What the text of one cell is, whatever its column: a number, a missing value, a yes or a no."""

import codecs
import re
import unicodedata
from collections.abc import Iterable

TOTAL_WORDS = {"total", "totals", "grand total", "sum"}
SUMMARY_WORDS = TOTAL_WORDS | {"accuracy", "precision", "recall", "f1", "auc", "mean", "average", "count", "correct"}
MARGIN_WORDS = TOTAL_WORDS | {"all", "__all__"}
MISSING_WORDS = {"na", "n/a", "nan", "none", "null", "<na>", "nat", "#n/a", "#value!", "#div/0!", "#ref!", "?", "\\n"}
YES_NO = (("0", "1"), ("false", "true"), ("no", "yes"))
USUAL_PAIRS = (*YES_NO, ("-1", "1"), ("-1", "+1"), ("negative", "positive"), ("neg", "pos"))
"""(negative, positive)"""
FEW_NUMBERS = 20
"""Up to this many distinct numbers are categories."""
PRINTED_LIST = re.compile(r"(?s)\[(.*)\]|\{(.*)\}|c?\(((?:['\"].*|[\d, ]*,[\d ]*)?)\)|set\(\)|character\(0\)")
"""A list as JSON, Python, numpy, SQL or R print it. The group that matches is its inside."""

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)? ?%?", re.ASCII)
_SAVED_BY_NUMPY = re.compile(r"-?\d\.\d{6,}e[-+]0\d", re.ASCII)
_WHOLE_WITH_ZERO = re.compile(r"(-?(?:0|[1-9]\d*))[.,]0+", re.ASCII)
WRAPPED_NUMBER = (
    r"(?:tensor|(?:tf\.)?Tensor|[Aa]rray|(?:np|numpy)\.[a-z]+\d*_?)"
    r"\(\[?\s*([-+.\w]+)\s*\]?(?:,\s*[a-z_]+=.*)?\)"
)
"""One number as PyTorch, TensorFlow or numpy print it. Both Python and Arrow take this pattern."""
_WRAPPED = re.compile(
    rf"{WRAPPED_NUMBER}|<tf\.Tensor: shape=\(\), .*numpy=(.+)>|np\.(True|False)_|np\.str_\(['\"](.*)['\"]\)"
    r"|np\.bytes_\((.+)\)"
)
_PRINTED_BYTES = re.compile(r"""b(['"])((?:[ -\[\]-~]|\\x[0-9a-f]{2}|\\[\\'nrt])*)\1""")


def unwrapped(text: str) -> str:
    """The value inside tensor(0), np.int64(1) or b'cat'."""
    if wrapped := _WRAPPED.fullmatch(text):
        value = next(group for group in wrapped.groups() if group is not None)
        return unwrapped(value.removesuffix(".") if is_number(value) else value)
    if printed := _PRINTED_BYTES.fullmatch(text):
        return codecs.decode(printed[2], "unicode_escape").encode("latin-1").decode(errors="backslashreplace")
    return text


def clean(text: str) -> str:
    """The one spelling of a label: trimmed, unwrapped, in Unicode NFC, and 2 for 2.0."""
    label = unicodedata.normalize("NFC", unwrapped(text.strip()))
    if _SAVED_BY_NUMPY.fullmatch(label):
        label = repr(float(label))
    whole_number = _WHOLE_WITH_ZERO.fullmatch(label)
    return whole_number[1] if whole_number else label


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def as_number(text: str) -> float:
    number = float(text.replace(",", ".").rstrip("% "))
    return number / 100 if text.endswith("%") else number


def is_fraction(text: str) -> bool:
    return is_number(text) and not as_number(text).is_integer()


def is_missing(text: str) -> bool:
    return not text or text.casefold() in MISSING_WORDS


def are_numbers_or_missing(texts: Iterable[str]) -> bool:
    return all(is_number(text) or is_missing(text) for text in texts)


def are_measurements(texts: Iterable[str]) -> bool:
    """Many distinct numbers. A leading zero marks a code, such as a postcode."""
    filled = {clean(text) for text in texts if not is_missing(text.strip())}
    return len(filled) > FEW_NUMBERS and all(is_number(text) and not re.match(r"0\d", text) for text in filled)


def yes_or_no(label: str) -> int | None:
    """1 for a yes, 0 for a no, and None for anything else."""
    folded = label.casefold()
    for pair in YES_NO:
        if folded in pair:
            return pair.index(folded)
    return None


def flag_value(text: str) -> int | None:
    """As yes_or_no, for a column that is known to be a flag, where one letter is enough."""
    label = clean(text)
    return {"n": 0, "f": 0, "y": 1, "t": 1}.get(label.casefold(), yes_or_no(label))


def are_yes_or_no(labels: Iterable[str]) -> bool:
    return all(yes_or_no(label) is not None for label in labels)


def counterpart(label: str) -> str | None:
    """The other half of a usual pair, in the same letter case."""
    folded = label.casefold()
    pair = next((pair for pair in USUAL_PAIRS if folded in pair), None)
    if pair is None:
        return None
    other = pair[1 - pair.index(folded)]
    if label.isupper():
        return other.upper()
    return other.title() if label.istitle() else other

"""Arrow columns as numbers or vectors of numbers, however they were typed."""

import math
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.core.data.tally import Floats
from reportgen.load.cells import is_list, is_text, plain, to_bools, to_numpy
from reportgen.load.spark_vectors import without_sparse_texts
from reportgen.load.texts import MISSING_WORDS, WRAPPED_NUMBER

Complain = Callable[[int, str], Exception]
"""Makes the error for a row of the batch, from what is wrong with it."""
_AROUND_A_VECTOR = r"(?s)^[^\[(]*\(?\[|^\s*\(|\].*$|np\.float\d+\(|\)"


def _first_not_a_number(texts: pa.Array) -> int:
    """By bisection, since Arrow does not say where a cast failed."""
    low, high = 0, len(texts)
    while high - low > 1:
        middle = (low + high) // 2
        try:
            texts[low:middle].cast(pa.float64())
            low = middle
        except pa.ArrowInvalid:
            high = middle
    return low


def _null_where_missing(texts: pa.Array) -> pa.Array:
    is_missing = pc.is_in(pc.utf8_lower(texts), pa.array(["", *MISSING_WORDS]))
    return pc.if_else(is_missing, pa.scalar(None, pa.string()), texts)


def _without_thousands(texts: pa.Array, mark: str, decimals: str) -> pa.Array:
    """`mark` and `decimals` are patterns."""
    is_grouped = pc.match_substring_regex(texts, rf"^-?[1-9]\d{{0,2}}({mark}\d{{3}})+{decimals}$")
    return pc.if_else(is_grouped, pc.replace_substring_regex(texts, mark, ""), texts)


def _holds(texts: pa.Array, mark: str) -> bool:
    return bool(pc.any(pc.match_substring(texts, mark)).as_py())


def _without_thousands_commas(texts: pa.Array, complain: Complain) -> pa.Array:
    """Where nothing but the numbers themselves says what a comma is."""
    ungrouped = _without_thousands(texts, ",", r"(\.\d+)?")
    if _holds(ungrouped, ","):
        return texts  # One comma marks decimals, so all do.
    is_ambiguous = to_bools(pc.match_substring_regex(texts, r"^-?[1-9]\d{0,2},\d{3}$"))
    if is_ambiguous.any() and not _holds(texts, "."):
        row = int(is_ambiguous.argmax())
        raise complain(row, "has a comma that could mark thousands or decimals. Write it without one")
    return ungrouped


def _ungrouped(texts: pa.Array, complain: Complain, decimal_comma: bool, whole: bool) -> pa.Array:
    texts = pc.replace_substring_regex(texts, r"(\d)[ '\x{00a0}\x{202f}](\d{3})", r"\1\2")
    if whole:
        return _without_thousands(texts, "[.,]" if decimal_comma else ",", "")
    if decimal_comma:
        return _without_thousands(texts, r"\.", r",\d+")
    return _without_thousands_commas(texts, complain)


def _typed_numbers(texts: pa.Array, complain: Complain, decimal_comma: bool, whole: bool) -> Floats:
    """Numbers as people type them: padded, NA, 85%, 0,9, 1,200 or tensor(0.9)."""
    texts = pc.utf8_trim_whitespace(texts.cast(pa.string()))
    texts = _null_where_missing(pc.replace_substring_regex(texts, f"^{WRAPPED_NUMBER}$", r"\1"))
    for word, digit in (("true", "1"), ("yes", "1"), ("false", "0"), ("no", "0")):
        texts = pc.if_else(pc.equal(pc.utf8_lower(texts), word), digit, texts)
    is_percent = to_bools(pc.ends_with(texts, "%"))
    texts = pc.replace_substring(pc.utf8_rtrim(texts, "% \u00a0\u202f"), "\u2212", "-")
    texts = pc.replace_substring(_ungrouped(texts, complain, decimal_comma, whole), ",", ".")
    try:
        values: Floats = to_numpy(texts.cast(pa.float64()))
    except pa.ArrowInvalid:
        raise complain(_first_not_a_number(texts), "is not a number") from None
    # Rounded, so that 57% is the same number as 0.57.
    return np.where(is_percent, np.round(values / 100, 15), values) if is_percent.any() else values


def as_numbers(array: pa.Array, complain: Complain, decimal_comma: bool = False, whole: bool = False) -> Floats:
    """NaN where a value is missing. `whole` says that they are counts, in which 1.200 may be 1200."""
    array = plain(array)
    if is_text(array) and whole and decimal_comma:
        return _typed_numbers(array, complain, decimal_comma, whole)
    try:
        values: Floats = to_numpy(array.cast(pa.float64(), safe=is_text(array)))
    except pa.ArrowException:
        if not is_text(array):
            raise complain(0, "is not a number") from None
        return _typed_numbers(array, complain, decimal_comma, whole)
    return values


def _as_lists(texts: pa.Array) -> pa.Array:
    inside = pc.replace_substring_regex(without_sparse_texts(texts.cast(pa.string())), _AROUND_A_VECTOR, "")
    inside = pc.utf8_trim_whitespace(pc.replace_substring(inside, ",", " "))
    return pc.utf8_split_whitespace(_null_where_missing(inside))


def as_vectors(array: pa.Array, length: int, complain: Complain) -> Floats:
    """(rows, length), from lists or from text such as [0.1, 0.9], [0.1 0.9] or tensor([0.1, 0.9])."""
    array = plain(array)
    lists = array if is_list(array) else _as_lists(array)
    lengths = np.nan_to_num(to_numpy(pc.list_value_length(lists)))
    filled_rows = np.flatnonzero(lengths)
    odd_rows = filled_rows[lengths[filled_rows] != length]
    if len(odd_rows):
        raise complain(int(odd_rows[0]), f"does not hold {length} scores, as the first row does")

    def complain_of_item(item: int, fault: str) -> Exception:
        return complain(int(filled_rows[item // length]), f"holds something that {fault}")

    values = np.full((len(lists), length), math.nan)
    values[filled_rows] = as_numbers(lists.flatten(), complain_of_item).reshape(-1, length)
    return values

"""Arrow columns as codes, text or numbers.

Passing a Python value to pyarrow, or calling to_numpy, imports pandas. Clean files are read without either.
"""

import json
import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.core.data.tally import Bools, Codes, Floats
from reportgen.load.vocabulary import MISSING_WORDS

LIST_MARK = "\x1f"
"""Starts a cell that was a real list, and separates its items."""
Complain = Callable[[int, str], Exception]
"""Makes the error for a row of the batch, from what is wrong with it."""


def to_numpy(array: pa.Array) -> Any:
    return array.to_numpy(zero_copy_only=False) if array.null_count else np.from_dlpack(array)


def where(mask: pa.Array) -> Bools:
    flags: Bools = to_numpy(mask.cast(pa.uint8())) == 1
    return flags


def is_list(array: pa.Array) -> bool:
    return isinstance(array.type, pa.ListType | pa.LargeListType | pa.FixedSizeListType)


def is_text(array: pa.Array) -> bool:
    return bool(pa.types.is_string(array.type) or pa.types.is_large_string(array.type))


def plain(array: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    return array.cast(pa.large_string()) if pa.types.is_string_view(array.type) else array


def as_text(array: pa.Array) -> pa.Array:
    """Null where a value is missing."""
    array = plain(array)
    if is_list(array):
        joined = pc.binary_join(array.cast(pa.list_(pa.string())), LIST_MARK)
        return pc.binary_join_element_wise("", joined, LIST_MARK)
    if pa.types.is_floating(array.type):
        array = pc.if_else(pc.is_nan(array), pa.nulls(len(array), array.type), array)
    return array.cast(pa.string())


def sample_texts(array: pa.Array) -> list[str]:
    if pa.types.is_nested(array.type):
        return ["" if cell is None else json.dumps(cell, default=str) for cell in array.to_pylist()]
    try:
        return [(text or "").strip() for text in as_text(array).to_pylist()]
    except pa.ArrowException:  # A column of images or the like, which nothing reads unless it is named.
        return [""] * len(array)


def coded(array: pa.Array) -> tuple[Codes, list[str]]:
    array = as_text(array) if is_list(array) or pa.types.is_null(array.type) else plain(array)
    encoded = pc.dictionary_encode(array, null_encoding="encode")
    return to_numpy(encoded.indices), [text or "" for text in as_text(encoded.dictionary).to_pylist()]


def blank(array: pa.Array) -> Bools:
    array = plain(array)
    if not is_text(array):
        return where(array.is_null(nan_is_null=True))
    empty: Bools = ~(to_numpy(pc.binary_length(array)) > 0) | where(pc.utf8_is_space(array))
    return empty


def _first_not_a_number(texts: pa.Array) -> int:
    low, high = 0, len(texts)
    while high - low > 1:
        middle = (low + high) // 2
        try:
            texts[low:middle].cast(pa.float64())
            low = middle
        except pa.ArrowInvalid:
            high = middle
    return low


def _typed_numbers(texts: pa.Array, complain: Complain, decimal_comma: bool, whole: bool) -> Floats:
    """Numbers as people type them: padded, NA, 85%, 0,9 or 1,200."""
    texts = pc.utf8_trim_whitespace(texts.cast(pa.string()))
    texts = pc.if_else(
        pc.is_in(pc.utf8_lower(texts), pa.array(["", *MISSING_WORDS])), pa.scalar(None, pa.string()), texts
    )
    for word, digit in (("true", "1"), ("yes", "1"), ("false", "0"), ("no", "0")):
        texts = pc.if_else(pc.equal(pc.utf8_lower(texts), word), digit, texts)
    is_percent = where(pc.ends_with(texts, "%"))
    texts = pc.replace_substring(pc.utf8_rtrim(texts, "% \u00a0\u202f"), "\u2212", "-")
    texts = pc.replace_substring_regex(texts, r"(\d)[ '\x{00a0}\x{202f}](\d{3})", r"\1\2")
    mark = "[.,]" if whole and decimal_comma else r"\." if decimal_comma else ","
    tail = "" if whole else r",\d+" if decimal_comma else r"(\.\d+)?"
    is_grouped = pc.match_substring_regex(texts, rf"^-?[1-9]\d{{0,2}}({mark}\d{{3}})+{tail}$")
    if not whole and not decimal_comma:
        either = where(pc.match_substring_regex(texts, r"^-?[1-9]\d{0,2},\d{3}$"))
        if pc.any(pc.and_not(pc.match_substring(texts, ","), is_grouped)).as_py():
            is_grouped = pc.and_(is_grouped, False)
        elif either.any() and not pc.any(pc.match_substring(texts, ".")).as_py():
            raise complain(
                int(either.argmax()), "has a comma that could mark thousands or decimals. Write it without one"
            )
    texts = pc.replace_substring(pc.if_else(is_grouped, pc.replace_substring_regex(texts, mark, ""), texts), ",", ".")
    try:
        values: Floats = to_numpy(texts.cast(pa.float64()))
    except pa.ArrowInvalid:
        raise complain(_first_not_a_number(texts), "is not a number") from None
    # Rounded, so that 57% is the same number as 0.57.
    return np.where(is_percent, np.round(values / 100, 15), values) if is_percent.any() else values


def numbers(array: pa.Array, complain: Complain, decimal_comma: bool = False, whole: bool = False) -> Floats:
    """NaN where a value is missing."""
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


def vectors(array: pa.Array, length: int, complain: Complain) -> Floats:
    """(rows, length), from lists or from text such as [0.1, 0.9], [0.1 0.9] or tensor([0.1, 0.9])."""
    array = plain(array)
    if not is_list(array):
        inside = pc.replace_substring_regex(
            array.cast(pa.string()), r"(?s)^[^\[(]*\(?\[|^\s*\(|\].*$|np\.float\d+\(|\)", ""
        )
        inside = pc.utf8_trim_whitespace(pc.replace_substring(inside, ",", " "))
        is_absent = pc.is_in(pc.utf8_lower(inside), pa.array(["", *MISSING_WORDS]))
        array = pc.utf8_split_whitespace(pc.if_else(is_absent, pa.scalar(None, pa.string()), inside))
    lengths = np.nan_to_num(to_numpy(pc.list_value_length(array)))
    present = np.flatnonzero(lengths)
    if len(odd := present[lengths[present] != length]):
        raise complain(int(odd[0]), f"does not hold {length} scores, as the first row does")
    values = np.full((len(array), length), math.nan)
    flat = numbers(
        array.flatten(), lambda item, fault: complain(int(present[item // length]), f"holds something that {fault}")
    )
    values[present] = flat.reshape(-1, length)
    return values

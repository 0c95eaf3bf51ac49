"""Arrow columns as codes or text.

Passing a Python value to pyarrow, or calling to_numpy, imports pandas. Clean files are read without either.
"""

import json
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.core.data.tally import Bools, Codes

LIST_MARK = "\x1f"
"""Starts a cell that was a real list, and separates its items."""


def to_numpy(array: pa.Array) -> Any:
    return array.to_numpy(zero_copy_only=False) if array.null_count else np.from_dlpack(array)


def to_bools(mask: pa.Array) -> Bools:
    flags: Bools = to_numpy(mask.cast(pa.uint8())) == 1
    return flags


def is_list(array: pa.Array) -> bool:
    return isinstance(array.type, pa.ListType | pa.LargeListType | pa.FixedSizeListType)


def is_text(array: pa.Array) -> bool:
    return bool(pa.types.is_string(array.type) or pa.types.is_large_string(array.type))


def plain(array: pa.Array) -> pa.Array:
    """Without the encodings that compute functions do not take."""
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
    """Each row's place among the distinct values, and those values as text."""
    array = as_text(array) if is_list(array) or pa.types.is_null(array.type) else plain(array)
    encoded = pc.dictionary_encode(array, null_encoding="encode")
    return to_numpy(encoded.indices), [text or "" for text in as_text(encoded.dictionary).to_pylist()]


def blank(array: pa.Array) -> Bools:
    array = plain(array)
    if not is_text(array):
        return to_bools(array.is_null(nan_is_null=True))
    empty: Bools = ~(to_numpy(pc.binary_length(array)) > 0) | to_bools(pc.utf8_is_space(array))
    return empty

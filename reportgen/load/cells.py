"""Arrow columns as codes or text.

Passing a Python value to pyarrow, or calling to_numpy, imports pandas. Clean files are read without either.
"""

import json
import sys
import uuid
from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.core.data.tally import Bools, Codes
from reportgen.load import limits, spark_vectors
from reportgen.load.durations import duration_name

LIST_MARK = "\x1f"
"""Starts a cell that was a real list, and separates its items."""
TIME_OF_DAY = r"[,T :]+\d{1,2}:\d{2}(:\d{2}([.,]\d+)?)?\s*([AaPp][Mm])?\s*([A-Z]{1,4})?\s*([-+]\d{2}:?(\d{2})?)?"


def to_numpy(array: pa.Array) -> Any:
    return array.to_numpy(zero_copy_only=False) if array.null_count else np.from_dlpack(array)


def from_numpy(numbers: Codes) -> pa.Array:
    contiguous = np.ascontiguousarray(numbers)
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), [None, pa.py_buffer(contiguous)])


def to_bools(mask: pa.Array) -> Bools:
    flags: Bools = to_numpy(mask.cast(pa.uint8())) == 1
    return flags


def is_list(array: pa.Array) -> bool:
    return isinstance(array.type, pa.ListType | pa.LargeListType | pa.FixedSizeListType)


def is_text(array: pa.Array) -> bool:
    return bool(pa.types.is_string(array.type) or pa.types.is_large_string(array.type))


def _is_binary(kind: pa.DataType) -> bool:
    return isinstance(kind, pa.FixedSizeBinaryType) or kind in (pa.binary(), pa.large_binary(), pa.binary_view())


def decoded(array: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    return array.storage if isinstance(array, pa.ExtensionArray) else array


def _spelt(array: pa.Array, spell: Callable[[Any], str]) -> pa.Array:
    """Python sees each distinct value once."""
    encoded = pc.dictionary_encode(array)
    return pa.array(map(spell, encoded.dictionary.to_pylist()), pa.string()).take(encoded.indices)


def _bytes_as_text(value: bytes) -> str:
    """Text that was stored as bytes, else a UUID or a hash as it is usually written."""
    text = value.decode(errors="replace")
    if text.isprintable() and "\ufffd" not in text:
        return text
    return str(uuid.UUID(bytes=value)) if len(value) == 16 else value.hex()


def plain(array: pa.Array) -> pa.Array:
    """Without the encodings that compute functions do not take."""
    array = decoded(array)
    if spark_vectors.is_vector(array.type):
        return spark_vectors.as_lists(array)
    if _is_binary(array.type):
        return _spelt(array, _bytes_as_text)
    if sys.platform == "win32" and pa.types.is_timestamp(array.type) and array.type.tz:
        return pa.array(array.to_pandas().dt.tz_localize(None))  # There, Arrow comes without the time zones.
    return array.cast(pa.large_string()) if pa.types.is_string_view(array.type) else array


def _floats_as_text(array: pa.Array) -> pa.Array:
    """Whole numbers are written in full as far as they are exact, so that an id matches the same id as an integer."""
    array = pc.if_else(pc.is_nan(array), pa.nulls(len(array), array.type), array)
    texts = array.cast(pa.string())
    if not pc.any(pc.match_substring(texts, "e+")).as_py():
        return texts
    is_whole = pc.and_(pc.equal(array, pc.floor(array)), pc.less(pc.abs(array), float(limits.EXACT_FLOAT)))
    return pc.if_else(is_whole, array.cast(pa.int64(), safe=False).cast(pa.string()), texts)


def _times_as_text(array: pa.Array) -> pa.Array:
    """Without an empty fraction of a second, and a date without its midnight."""
    texts = pc.replace_substring_regex(array.cast(pa.string()), r"\.0+($|[-+Z])", r"\1")
    return pc.replace_substring_regex(texts, r" 00:00:00(Z|[-+]\d+)?$", "")


def as_text(array: pa.Array) -> pa.Array:
    """Null where a value is missing."""
    array = plain(array)
    if is_list(array):
        joined = pc.binary_join(array.cast(pa.list_(pa.string())), LIST_MARK)
        return pc.binary_join_element_wise("", joined, LIST_MARK)
    if pa.types.is_floating(array.type):
        return _floats_as_text(array)
    if pa.types.is_timestamp(array.type) or pa.types.is_time(array.type):
        return _times_as_text(array)
    if pa.types.is_duration(array.type):
        return _spelt(array.cast(pa.duration("us"), safe=False), duration_name)
    return array.cast(pa.string())


def without_time_of_day(array: pa.Array) -> pa.Array:
    """The day is the one that is written, whatever the zone."""
    array = plain(array)
    if pa.types.is_timestamp(array.type):
        return pc.local_timestamp(array).cast(pa.date32()) if array.type.tz else array.cast(pa.date32())
    has_times = is_text(array) and pc.any(pc.match_substring(array, ":")).as_py()
    return pc.replace_substring_regex(array, TIME_OF_DAY, "") if has_times else array


def with_lists_spelt_out(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    """For a reader, who cannot see the mark between a list's items."""
    return pc.replace_substring(pc.utf8_ltrim(texts, LIST_MARK), LIST_MARK, "; ")


def _holds_blobs(array: pa.Array) -> bool:
    """Images or the like, which nothing reads unless they are named."""
    return _is_binary(array.type) and array.nbytes > limits.LABEL_LENGTH * len(array)


def sample_texts(array: pa.Array) -> list[str]:
    array = decoded(array)
    if spark_vectors.is_vector(array.type):
        return spark_vectors.dense_texts(spark_vectors.as_texts(array))
    if pa.types.is_nested(array.type):
        return ["" if cell is None else json.dumps(cell, default=str) for cell in array.to_pylist()]
    if _holds_blobs(array):
        return [""] * len(array)
    try:
        return spark_vectors.dense_texts([(text or "").strip() for text in as_text(array).to_pylist()])
    except pa.ArrowException:  # A type that has no text.
        return [""] * len(array)


def _single_bytes(array: pa.Array) -> pa.Array | None:
    """Where every text is one byte long, as the labels 0 and 1 are, those bytes as numbers."""
    if array.type != pa.string() or array.null_count or not len(array):
        return None
    _, offsets, characters = array.buffers()
    starts = np.frombuffer(offsets, np.int32, len(array) + 1, 4 * array.offset)
    if starts[-1] - starts[0] != len(array) or not np.diff(starts).all():
        return None
    return from_numpy(np.frombuffer(characters, np.uint8, len(array), starts[0]))


def coded(array: pa.Array) -> tuple[Codes, list[str]]:
    """Each row's place among the distinct values, and those values as text."""
    array = plain(array)
    if is_list(array) or pa.types.is_null(array.type):
        array = as_text(array)
    if (characters := _single_bytes(array)) is not None:
        encoded = pc.dictionary_encode(characters)  # Several times faster than hashing them as texts.
        return to_numpy(encoded.indices), [bytes([byte]).decode() for byte in encoded.dictionary.to_pylist()]
    encoded = pc.dictionary_encode(array, null_encoding="encode")
    return to_numpy(encoded.indices), [text or "" for text in as_text(encoded.dictionary).to_pylist()]


def blank(array: pa.Array) -> Bools:
    if not pa.types.is_struct(array.type):  # A sparse vector may be far too long to write out.
        array = plain(array)
    if not is_text(array):
        return to_bools(array.is_null(nan_is_null=True))
    empty: Bools = ~(to_numpy(pc.binary_length(array)) > 0) | to_bools(pc.utf8_is_space(array))
    return empty

"""Ids as comparable keys: where one list's are in another, and how many repeat."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.core.data.tally import Codes
from reportgen.load import cells

MOST_DIGITS = 16


def id_keys(column: pa.ChunkedArray) -> pa.Array:
    """Ids as comparable text: trimmed, 7.0 as 7, and null where blank."""
    texts = pc.utf8_trim_whitespace(cells.as_text(column.combine_chunks()))
    if pc.any(pc.ends_with(texts, ".0")).as_py():
        texts = pc.replace_substring_regex(texts, r"^(\d+)\.0$", r"\1")
    is_blank = cells.blank(texts)
    return pc.if_else(is_blank, pa.nulls(len(texts), texts.type), texts) if is_blank.any() else texts


def _as_numbers(keys: pa.Array) -> Codes | None:
    """Where all keys are digits, a number for each: those are compared several times faster than text."""
    if keys.null_count or not pc.all(pc.ascii_is_decimal(keys)).as_py():
        return None
    lengths = cells.to_numpy(pc.binary_length(keys))
    if lengths.max() > MOST_DIGITS:
        return None
    numbers: Codes = cells.to_numpy(keys.cast(pa.int64())) * (MOST_DIGITS + 1) + lengths  # 007 is not 7.
    return numbers


def places_in(keys: pa.Array, others: pa.Array) -> Codes:
    """Each key's first place among the others, or -1."""
    if (numbers := _as_numbers(keys)) is not None and (other_numbers := _as_numbers(others)) is not None:
        keys, others = cells.from_numpy(numbers), cells.from_numpy(other_numbers)
    places: Codes = np.nan_to_num(cells.to_numpy(pc.index_in(keys, others, skip_nulls=True)), nan=-1).astype(np.int64)
    return places


def repeats(keys: pa.Array) -> int:
    filled = keys.drop_null()
    numbers = _as_numbers(filled)
    if numbers is None:
        return len(filled) - len(pc.unique(filled))
    numbers.sort()
    return int(np.count_nonzero(numbers[1:] == numbers[:-1]))


def is_numbering(keys: pa.Array) -> bool:
    """Row names that merely count the rows identify nothing."""
    first = keys[:9].to_pylist()
    return any(first == [str(start + place) for place in range(len(first))] for start in (0, 1))

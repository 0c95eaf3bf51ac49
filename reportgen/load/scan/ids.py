"""Ids as comparable keys: where one list's are in another, and how many repeat."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.core.data.tally import Codes
from reportgen.load import cells


def id_keys(column: pa.ChunkedArray) -> pa.Array:
    """Ids as comparable text: trimmed, 7.0 as 7, and null where blank."""
    texts = pc.utf8_trim_whitespace(cells.as_text(column.combine_chunks()))
    if pc.any(pc.ends_with(texts, ".0")).as_py():
        texts = pc.replace_substring_regex(texts, r"^(\d+)\.0$", r"\1")
    is_blank = cells.blank(texts)
    return pc.if_else(is_blank, pa.nulls(len(texts), texts.type), texts) if is_blank.any() else texts


def places_in(keys: pa.Array, others: pa.Array) -> Codes:
    """Each key's first place among the others, or -1."""
    places: Codes = np.nan_to_num(cells.to_numpy(pc.index_in(keys, others, skip_nulls=True)), nan=-1).astype(np.int64)
    return places


def repeats(keys: pa.Array) -> int:
    filled = keys.drop_null()
    if pc.all(pc.ascii_is_decimal(filled)).as_py() and pc.max(pc.binary_length(filled)).as_py() < 17:
        # Sorting whole numbers is several times faster than hashing text. The length keeps 007 apart from 7.
        numbers = np.sort(cells.to_numpy(filled.cast(pa.int64())) * 17 + cells.to_numpy(pc.binary_length(filled)))
        return int(np.count_nonzero(numbers[1:] == numbers[:-1]))
    return int(len(filled) - pc.count_distinct(filled).as_py())


def is_numbering(keys: pa.Array) -> bool:
    """Row names that merely count the rows identify nothing."""
    first = keys[:9].to_pylist()
    return any(first == [str(start + place) for place in range(len(first))] for start in (0, 1))

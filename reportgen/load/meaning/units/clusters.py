"""Which rows belong together. Their names are never kept for the report."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct

from reportgen.core.data.tally import Bools, Codes, Mass
from reportgen.errors import InputError, quoted
from reportgen.load import cells
from reportgen.load.plan.read_plan import ReadPlan
from reportgen.load.scan.ids import id_keys, repeats
from reportgen.load.scan.rows import Rows
from reportgen.load.texts import MISSING_WORDS


class Clustered(Struct, frozen=True):
    codes: Codes
    """Of each row, in the order of the names. Each row without a name comes after those, by itself."""
    names: pa.Array


def _without_missing_words(keys: pa.Array) -> pa.Array:
    """R writes NA for a blank, and those rows are not all one patient."""
    is_missing = pc.is_in(pc.utf8_lower(keys), pa.array(sorted(MISSING_WORDS), keys.type))
    return pc.if_else(is_missing, pa.nulls(len(keys), keys.type), keys) if pc.any(is_missing).as_py() else keys


def keys_in(rows: Rows, column: str, are_tokens: bool) -> pa.Array:
    """Some files of tokens name a sentence only in its first row."""
    if column in rows.cells:
        keys = id_keys(rows.cells[column])
    else:
        texts = rows.texts[column]
        keys = id_keys(pa.chunked_array([pa.array(texts.values, pa.string())])).take(texts.codes)
    keys = _without_missing_words(keys)
    is_in_order = are_tokens and column in rows.cells
    return pc.fill_null_forward(keys) if is_in_order and keys.null_count else keys


def _refuse_tallied_blanks(rows: Rows, column: str, is_blank: Bools) -> None:
    """Each row without a name is a cluster by itself, and an engine has added those rows up."""
    blanks = rows.mass.take(np.flatnonzero(is_blank))
    if column not in rows.cells and blanks.cases > blanks.size:
        raise InputError(
            f"{quoted(column)} says which rows belong together, but is blank in {blanks.cases:,} of them, which the "
            "tallies from this frame cannot tell apart. Fill those in. If all rows are independent, add --cluster none."
        )


def _has_repeats(keys: pa.Array, mass: Mass) -> bool:
    stands_for_several = mass.count is not None and (mass.counts[cells.to_bools(keys.is_valid())] > 1).any()
    return bool(stands_for_several or (keys.null_count < len(keys) and repeats(keys)))


def clustered(rows: Rows, plan: ReadPlan) -> Clustered | None:
    """None where there is no such column, or where a guessed one holds one value or never repeats any."""
    role = plan.roles.cluster
    if role is None:
        return None
    keys = keys_in(rows, role.column, plan.is_tagged)
    is_meant = role.is_told or plan.shape.combine
    if not is_meant and not _has_repeats(keys, rows.mass):
        return None
    encoded = pc.dictionary_encode(keys)
    is_blank = cells.to_bools(keys.is_null())
    _refuse_tallied_blanks(rows, role.column, is_blank)
    order = cells.to_numpy(pc.sort_indices(encoded.dictionary))
    codes = np.append(np.argsort(order), 0)[np.nan_to_num(cells.to_numpy(encoded.indices), nan=-1).astype(np.int64)]
    codes[is_blank] = len(order) + np.arange(np.count_nonzero(is_blank))
    if not is_meant and not 1 < codes.max() + 1 < rows.mass.cases:
        return None
    return Clustered(codes, encoded.dictionary.take(order))

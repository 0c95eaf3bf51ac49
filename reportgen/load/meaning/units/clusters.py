"""Which rows belong together. Their names are never kept for the report."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct

from reportgen.core.data.tally import Codes
from reportgen.load import cells
from reportgen.load.plan.read_plan import ReadPlan
from reportgen.load.scan.ids import id_keys, repeats
from reportgen.load.scan.rows import Rows


class Clustered(Struct, frozen=True):
    codes: Codes
    """Of each row, in the order of the names. Each row without a name comes after those, by itself."""
    names: pa.Array


def keys_in(rows: Rows, column: str, are_tokens: bool) -> pa.Array:
    """Some files of tokens name a sentence only in its first row."""
    if column in rows.cells:
        keys = id_keys(rows.cells[column])
    else:
        texts = rows.texts[column]
        keys = id_keys(pa.chunked_array([pa.array(texts.values, pa.string())])).take(texts.codes)
    return pc.fill_null_forward(keys) if are_tokens and keys.null_count else keys


def clustered(rows: Rows, plan: ReadPlan) -> Clustered | None:
    """None where there is no such column, or where a guessed one holds one value or never repeats any."""
    role = plan.roles.cluster
    if role is None:
        return None
    keys = keys_in(rows, role.column, plan.is_tagged)
    is_meant = role.is_told or plan.shape.combine
    if not is_meant and rows.mass.count is None and not repeats(keys):
        return None
    encoded = pc.dictionary_encode(keys)
    order = cells.to_numpy(pc.sort_indices(encoded.dictionary))
    is_blank = cells.to_bools(keys.is_null())
    codes = np.append(np.argsort(order), 0)[np.nan_to_num(cells.to_numpy(encoded.indices), nan=-1).astype(np.int64)]
    codes[is_blank] = len(order) + np.arange(np.count_nonzero(is_blank))
    if not is_meant and not 1 < codes.max() + 1 < rows.mass.cases:
        return None
    return Clustered(codes, encoded.dictionary.take(order))

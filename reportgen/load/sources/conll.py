"""A CoNLL file: a line for each token, with its tags last, and a blank line after each sentence."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.core.data.entities import OUTSIDE, split_tag
from reportgen.errors import InputError
from reportgen.load import cells
from reportgen.load.sources.decoding import from_start

_NO_TOKEN = r"^(-DOCSTART-|# .*[=:] )"
"""The start of a document, and a comment such as `# id = 7`. A token may itself be #."""


def _types(tags: pa.Array) -> set[str]:
    return {split_tag(tag)[1] for tag in pc.unique(tags).to_pylist()} - {OUTSIDE}


def _is_the_truth(before_last: pa.Array, last: pa.Array) -> bool:
    """In a file of answers or truths alone, that column holds words, parts of speech or chunks of other types."""
    types, last_types = _types(before_last), _types(last)
    has_outside = OUTSIDE in pc.unique(before_last).to_pylist()
    return bool(types & last_types) or (
        has_outside and not (types and last_types) and len(pc.unique(before_last)) < 500
    )


def read_conll(file: pa.NativeFile, name: str) -> pa.Table:
    with from_start(file) as stream:
        text = pa.array([stream.read()], pa.large_binary()).cast(pa.large_string())
    lines = pc.utf8_trim(pc.list_flatten(pc.split_pattern(text, "\n")), " \t\r\ufeff")
    is_blank = cells.blank(lines)
    rows = np.flatnonzero(~is_blank & ~cells.to_bools(pc.match_substring_regex(lines, _NO_TOKEN)))
    if not len(rows):
        raise InputError(f"{name} has no rows.")
    fields = pc.ascii_split_whitespace(lines.take(rows))
    ends = cells.to_numpy(fields.offsets)[1:]
    widths = np.diff(ends, prepend=0)
    # A token may hold a space, so a line may be wider than the others.
    fewest = min(int(np.median(widths)), 3)
    for short in np.flatnonzero(widths < max(fewest, 2))[:1].tolist():
        raise InputError(f"{name}, line {rows[short] + 1:,}, lacks a field. Each line needs a token, then its tags.")
    first, before_last, last = (
        fields.values.take(places).cast(pa.string()) for places in (ends - widths, ends - 2, ends - 1)
    )
    tags = {"truth": before_last, "prediction": last} if _is_the_truth(before_last, last) else {"label": last}
    return pa.table({"sentence": np.cumsum(is_blank)[rows], "token": first, **tags})

"""Indicator columns, coded as if each row had listed its labels."""

import numpy as np

from reportgen.core.data.tally import Bools, Codes
from reportgen.load.cells import LIST_MARK
from reportgen.load.scan.batches import Batch
from reportgen.load.sources.source import Source
from reportgen.load.texts import clean, yes_or_no


def distinct_patterns(marked: Bools) -> tuple[Codes, Bools]:
    """From (labels, rows) marks: each row's place among the distinct patterns, and those as (patterns, labels)."""
    packed = np.ascontiguousarray(np.packbits(marked, axis=0).T)
    _, first, indices = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True)
    return indices, marked.T[first]


def _writes_zeros(source: Source, family: dict[str, str]) -> bool:
    return any(yes_or_no(clean(cell)) == 0 for column in family.values() for cell in source.sample[column])


def coded_label_lists(batch: Batch, family: dict[str, str]) -> tuple[Codes, list[str]]:
    """Each row's place among the distinct lists of labels, and those lists as text."""
    marked = np.empty((len(family), batch.mass.size), bool)
    # Where zeros are written out, a row of blanks says nothing. Elsewhere a blank is how 0 is written.
    is_silent = np.full(batch.mass.size, _writes_zeros(batch.source, family))
    for place, column in enumerate(family.values()):
        values = batch.numbers(column)
        marked[place] = values == 1
        is_silent &= np.isnan(values)
        is_odd = ~(marked[place] | (values == 0) | np.isnan(values))
        if is_odd.any():
            raise batch.complaint(column)(int(is_odd.argmax()), "is neither 0 nor 1, as the rest of that column is")
    indices, patterns = distinct_patterns(marked)
    labels = np.array(list(family), object)
    texts = [LIST_MARK + LIST_MARK.join(labels[pattern]) for pattern in patterns]
    if is_silent.any():
        return np.where(is_silent, len(texts), indices), [*texts, ""]
    return indices, texts

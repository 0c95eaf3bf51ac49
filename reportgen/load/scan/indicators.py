"""Indicator columns, coded as if each row had listed its labels."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from reportgen.core.data.tally import Bools, Codes
from reportgen.load.cells import LIST_MARK, coded
from reportgen.load.plan.marks import Mark, MarkCoding
from reportgen.load.scan.batches import Batch

UNKNOWN_MARK = "\x1e"
"""In the text of a list, parts the labels that are present from those that are unknown."""


def distinct_patterns(marked: Bools) -> tuple[Codes, Bools]:
    """From (labels, rows) marks: each row's place among the distinct patterns, and those as (patterns, labels)."""
    packed = np.ascontiguousarray(np.packbits(marked, axis=0).T)
    _, first, indices = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True)
    return indices, marked.T[first]


def _marks(batch: Batch, column: str, coding: MarkCoding) -> Codes:
    indices, texts = coded(batch.columns[column])
    marks: Codes = np.array([coding.mark(text) for text in texts], np.int8)[indices]
    is_odd = marks == Mark.OTHER
    if is_odd.any():
        raise batch.complaint(column)(int(is_odd.argmax()), "is neither 0 nor 1, as the rest of that column is")
    return marks


def coded_label_lists(batch: Batch, family: dict[str, str], missing: Collection[str]) -> tuple[Codes, list[str]]:
    """Each row's place among the distinct lists of labels, and those lists as text."""
    coding = MarkCoding.of((cell for column in family.values() for cell in batch.source.sample[column]), missing)
    marks = np.array([_marks(batch, column, coding) for column in family.values()])
    is_unknown = marks == Mark.UNKNOWN
    layers = [marks == Mark.PRESENT, is_unknown] if is_unknown.any() else [marks == Mark.PRESENT]
    indices, patterns = distinct_patterns(np.concatenate(layers))
    labels = np.array(list(family), object)
    return indices, [_as_text(labels, pattern) for pattern in patterns]


def _as_text(labels: NDArray[np.object_], pattern: Bools) -> str:
    """The pattern marks the labels that are present, and may go on to mark those that are unknown."""
    is_present, is_unknown = np.split(pattern, [len(labels)])
    present = LIST_MARK + LIST_MARK.join(labels[is_present])
    if not is_unknown.any():
        return present
    return "" if is_unknown.all() else present + UNKNOWN_MARK + LIST_MARK.join(labels[is_unknown])

"""Which of this release's cases are the last release's cases too."""

from dataclasses import replace

import numpy as np

from reportgen.core.cases import ENOUGH_SHARED, Baseline, Cases, Pair
from reportgen.core.tally import Codes
from reportgen.load.joins import places_in, repeats
from reportgen.load.reader import Judged, Read


def _truth_in_terms_of(new: Cases, old: Cases) -> Codes:
    """The old truth in the new codes."""
    truth = Pair.of(new, replace(old, prediction=old.truth)).old.prediction
    assert truth is not None
    return truth


def _paired(name: str, basis: str, new: Cases, old: Cases, ours: Codes, theirs: Codes) -> Baseline:
    same = _truth_in_terms_of(new, old)[theirs] == new.truth[ours]
    if basis == "position" and not same.all():
        return Baseline(name, "other_truth", old)
    ours, theirs = ours[same], theirs[same]
    if len(ours) < ENOUGH_SHARED * new.mass.size:
        return Baseline(name, "few_shared" if len(same) < ENOUGH_SHARED * new.mass.size else "other_truth", old)
    return Baseline(name, basis, old, Pair.of(new if len(ours) == new.mass.size else new.take(ours), old.take(theirs)))


def _places(judged: Judged) -> Codes:
    return np.arange(judged.cases.mass.size) if judged.rows is None else judged.rows


def _rows_read(judged: Judged) -> int:
    return judged.cases.mass.size + sum(
        judged.left_out.get(why, 0) for why in ("no_truth", "no_prediction", "no_labels")
    )


def by_row(name: str, basis: str, new: Judged, old: Judged) -> Baseline:
    _, ours, theirs = np.intersect1d(_places(new), _places(old), assume_unique=True, return_indices=True)
    return _paired(name, basis, new.cases, old.cases, ours, theirs)


def across_files(name: str, new: Read, old: Read) -> Baseline:
    now, before = new.judged, old.judged
    if new.is_counts or old.is_counts:
        return Baseline(name, "counts", before.cases)
    if now.ids is not None and before.ids is not None and not now.ids.equals(before.ids):
        if repeats(now.ids) or repeats(before.ids):
            return Baseline(name, "repeated_ids", before.cases)
        places = places_in(now.ids, before.ids)
        return _paired(name, "id", now.cases, before.cases, np.flatnonzero(places >= 0), places[places >= 0])
    if now.ids is not None and before.ids is not None:
        rows = np.arange(len(now.ids))
        return _paired(name, "id", now.cases, before.cases, rows, rows)
    if _rows_read(now) != _rows_read(before):
        return Baseline(name, "other_truth", before.cases)
    return by_row(name, "position", now, before)

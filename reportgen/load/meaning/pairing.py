"""Which of this release's cases are the last release's cases too."""

from dataclasses import replace

import numpy as np

from reportgen.core.data.cases import ENOUGH_SHARED, Baseline, Cases, Pair
from reportgen.core.data.tally import Codes
from reportgen.load.reader import Judged, Read
from reportgen.load.scan.joins import places_in, repeats

SELDOM_BY_CHANCE = 0.6
"""An unrelated test of two classes can be found, in order, within one that is twice as long."""


def _truth_in_terms_of(new: Cases, old: Cases) -> Codes:
    """The old truth in the new codes."""
    truth = Pair.of(new, replace(old, prediction=old.truth)).old.prediction
    assert truth is not None
    return truth


def _missing(old: Cases, shared: Codes) -> int:
    return old.mass.cases - old.mass.take(shared).cases


def _unpaired(name: str, basis: str, new: Cases, old: Cases, shared: Codes) -> Baseline:
    """Two tests that mostly overlap are one test, from which cases can be missing. Other tests merely differ."""
    is_same_test = 2 * len(shared) >= min(new.mass.size, old.mass.size)
    return Baseline(name, basis, old, missing=_missing(old, shared) if is_same_test else 0)


def _paired(name: str, basis: str, new: Cases, old: Cases, ours: Codes, theirs: Codes) -> Baseline:
    same = _truth_in_terms_of(new, old)[theirs] == new.truth[ours]
    if basis == "position" and not same.all():
        return Baseline(name, "other_truth", old)
    # A test that has grown is still paired on the old cases: the new ones could be easier.
    enough = ENOUGH_SHARED * (min(new.mass.size, old.mass.size) if basis == "id" else new.mass.size)
    if np.count_nonzero(same) < enough:
        return _unpaired(name, "few_shared" if len(same) < enough else "other_truth", new, old, theirs)
    missing, ours, theirs = _missing(old, theirs), ours[same], theirs[same]
    pair = Pair.of(new if len(ours) == new.mass.size else new.take(ours), old.take(theirs))
    return Baseline(name, basis, old, pair, missing)


def _by_truths_alone(name: str, new: Cases, old: Cases) -> Baseline:
    """Without ids, truths that follow the baseline's in order, with gaps, are its test with rows left out."""
    if SELDOM_BY_CHANCE * old.mass.size < new.mass.size < old.mass.size:
        remaining = iter(_truth_in_terms_of(new, old).tolist())
        if all(truth in remaining for truth in new.truth.tolist()):
            return Baseline(name, "rows_left_out", old, missing=old.mass.size - new.mass.size)
    return Baseline(name, "other_truth", old)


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
            return _unpaired(
                name, "repeated_ids", now.cases, before.cases, np.flatnonzero(places_in(before.ids, now.ids) >= 0)
            )
        places = places_in(now.ids, before.ids)
        return _paired(name, "id", now.cases, before.cases, np.flatnonzero(places >= 0), places[places >= 0])
    if now.ids is not None and before.ids is not None:
        rows = np.arange(len(now.ids))
        return _paired(name, "id", now.cases, before.cases, rows, rows)
    if _rows_read(now) != _rows_read(before):
        return _by_truths_alone(name, now.cases, before.cases)
    return by_row(name, "position", now, before)

"""Which of this release's cases are the last release's cases too."""

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from reportgen.core.data.cases import ENOUGH_SHARED, Baseline, Cases, Pair
from reportgen.core.data.tally import Codes
from reportgen.load.meaning.release import Release
from reportgen.load.scan.ids import places_in, repeats

SELDOM_BY_CHANCE = 0.6
"""An unrelated test of two classes can be found, in order, within one that is twice as long."""


def _old_truth_in_new_codes(new: Cases, old: Cases) -> Codes:
    truth = Pair.of(new, replace(old, prediction=old.truth)).old.prediction
    assert truth is not None
    return truth


def _missing(old: Cases, shared_rows: Codes) -> int:
    return old.mass.cases - old.mass.take(shared_rows).cases


def _unpaired(name: str, basis: str, new: Cases, old: Cases, shared_rows: Codes) -> Baseline:
    """Two tests that mostly overlap are one test, from which cases can be missing. Other tests merely differ."""
    is_same_test = 2 * len(shared_rows) >= min(new.mass.size, old.mass.size)
    return Baseline(name, basis, old, missing=_missing(old, shared_rows) if is_same_test else 0)


def _paired(name: str, basis: str, new: Cases, old: Cases, new_rows: Codes, old_rows: Codes) -> Baseline:
    has_same_truth = _old_truth_in_new_codes(new, old)[old_rows] == new.truth[new_rows]
    if basis == "position" and not has_same_truth.all():
        return Baseline(name, "other_truth", old)
    # A test that has grown is still paired on the old cases: the new ones could be easier.
    test_size = min(new.mass.size, old.mass.size) if basis == "id" else new.mass.size
    enough = ENOUGH_SHARED * test_size
    if np.count_nonzero(has_same_truth) < enough:
        return _unpaired(name, "few_shared" if len(old_rows) < enough else "other_truth", new, old, old_rows)
    missing = _missing(old, old_rows)
    new_rows, old_rows = new_rows[has_same_truth], old_rows[has_same_truth]
    shared_new = new if len(new_rows) == new.mass.size else new.take(new_rows)
    return Baseline(
        name, basis, old, Pair.of(shared_new, old.take(old_rows)), missing, paired_rows=(new_rows, old_rows)
    )


def _by_id(name: str, new: Cases, old: Cases, new_ids: pa.Array, old_ids: pa.Array) -> Baseline:
    if new_ids.equals(old_ids):
        rows = np.arange(len(new_ids))
        return _paired(name, "id", new, old, rows, rows)
    if repeats(new_ids) or repeats(old_ids):
        return _unpaired(name, "repeated_ids", new, old, np.flatnonzero(places_in(old_ids, new_ids) >= 0))
    places = places_in(new_ids, old_ids)
    return _paired(name, "id", new, old, np.flatnonzero(places >= 0), places[places >= 0])


def _is_subsequence(shorter: list[int], longer: list[int]) -> bool:
    remaining = iter(longer)  # Each search uses it up as far as the match.
    return all(item in remaining for item in shorter)


def _by_truths_alone(name: str, new: Cases, old: Cases) -> Baseline:
    """Without ids, truths that follow the baseline's in order, with gaps, are its test with rows left out."""
    is_a_little_shorter = SELDOM_BY_CHANCE * old.mass.size < new.mass.size < old.mass.size
    if is_a_little_shorter and _is_subsequence(new.truth.tolist(), _old_truth_in_new_codes(new, old).tolist()):
        return Baseline(name, "rows_left_out", old, missing=old.mass.size - new.mass.size)
    return Baseline(name, "other_truth", old)


def _places(release: Release) -> Codes:
    return np.arange(release.cases.mass.size) if release.places is None else release.places


def _rows_read(release: Release) -> int:
    unlabelled = sum(release.left_out.get(reason, 0) for reason in ("no_truth", "no_prediction", "no_labels"))
    return release.cases.mass.size + unlabelled


def by_row(name: str, basis: str, new: Release, old: Release) -> Baseline:
    _, new_rows, old_rows = np.intersect1d(_places(new), _places(old), assume_unique=True, return_indices=True)
    return _paired(name, basis, new.cases, old.cases, new_rows, old_rows)


def across_files(name: str, new: Release, old: Release) -> Baseline:
    if new.ids is not None and old.ids is not None:
        return _by_id(name, new.cases, old.cases, new.ids, old.ids)
    if _rows_read(new) != _rows_read(old):
        return _by_truths_alone(name, new.cases, old.cases)
    return by_row(name, "position", new, old)

"""The reduction of rows to distinct keys, against a dictionary."""

from collections import defaultdict

import numpy as np
import pytest

from tests.core.build import Mass, mass_of, tally, work_in_small_pieces

SIZE = 300


def by_dictionary(keys, counts, weights):
    sums = defaultdict(float)
    for key, count, weight in zip(zip(*keys, strict=True), counts, weights, strict=True):
        sums[key] += count * np.array([1, weight, weight**2])
    return {key: sums[key] for key in sorted(sums) if sums[key][0]}


def assert_tallied(found, expected):
    assert list(zip(*found.keys, strict=True)) == list(expected)
    assert found.mass.size == len(expected)
    assert np.allclose(
        np.transpose([found.mass.counts, found.mass.weights, found.mass.squares]), list(expected.values())
    )


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        ([-1, 0, 2], np.int8),
        ([5, 6, 7], np.int16),
        ([1000, 1001, 1004], np.int16),
        ([126, 127], np.int8),
        ([-100, 3, 120], np.int8),
        ([-(2**40), 7, 2**40], np.int64),
        ([0, 1, 2**31], np.int64),
        ([0, 1, 2**22], np.int64),
    ],
)
@pytest.mark.parametrize(("counted", "weighted", "in_pieces"), [(0, 0, 0), (1, 0, 1), (0, 1, 1), (1, 1, 0)])
def test_keys_come_out_distinct_and_sorted_with_their_sums(values, kind, counted, weighted, in_pieces, monkeypatch):
    if in_pieces:
        work_in_small_pieces(monkeypatch)
    random = np.random.default_rng(0)
    keys = list(random.choice(values, (3, SIZE)).astype(kind))
    counts = random.integers(4, size=SIZE) * (keys[0] != keys[1]) if counted else np.ones(SIZE)
    weights = random.uniform(0.5, 3, SIZE) if weighted else np.ones(SIZE)
    found = tally.tally(keys, mass_of(SIZE, counts if counted else None, weights if weighted else None))
    assert_tallied(found, by_dictionary(keys, counts, weights))
    assert (found.mass.weighted, found.mass.cases, found.keys[0].dtype) == (weighted, counts.sum(), kind)


def test_no_rows_give_no_keys():
    found = tally.tally([np.zeros(0, int)], Mass(0))
    assert (len(found.keys[0]), found.mass.size) == (0, 0)


def test_rows_are_taken_by_slice_mask_or_position():
    mass = mass_of(4, [1, 2, 3, 4], [2, 2, 3, 3])
    for rows in (slice(1, 3), np.array([False, True, True, False]), np.array([1, 2])):
        part = mass.take(rows)
        assert (part.size, part.cases, list(part.weights), list(part.squares)) == (2, 5, [4, 9], [8, 27])


def test_plain_rows_stay_plain_when_joined_to_plain_rows_only():
    assert Mass.joined([Mass(2), Mass(3)]) == Mass(5)
    mixed = Mass.joined([Mass(2), mass_of(1, [4])])
    assert (mixed.size, list(mixed.counts), mixed.weighted) == (3, [1, 1, 4], False)


@pytest.mark.parametrize(("distinct", "kind"), [(2, np.int8), (127, np.int8), (128, np.int16), (40_000, np.int32)])
def test_codes_take_the_narrowest_signed_type(distinct, kind):
    codes = tally.narrow([-1, distinct], distinct)
    assert (codes.dtype, codes.tolist()) == (kind, [-1, distinct])


def test_recoding_keeps_the_type_of_the_lookup(monkeypatch):
    work_in_small_pieces(monkeypatch)
    codes, lookup = np.arange(SIZE) % 3, np.int8([7, -1, 2])
    found = tally.recode(codes, lookup)
    assert (found.dtype, found.tolist()) == (np.int8, lookup[codes].tolist())

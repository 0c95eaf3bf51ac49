"""Changes between two separate tests, and what makes any change clear."""

import pytest
from pytest import approx
from scipy.special import ndtr
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from tests.core.build import Estimate, corrected, ends, unpaired
from tests.core.references import Z

CLEAR = ("better", "worse")


def wilson(hits, cases):
    return Estimate(hits / cases, *proportion_confint(hits, cases, method="wilson"))


def normal(value, error):
    return Estimate(value, value - Z * error, value + Z * error)


@pytest.mark.parametrize("counts", [(56, 70, 48, 80), (3, 10, 9, 10), (0, 10, 0, 20), (10, 10, 0, 20)])
def test_the_interval_is_newcombes(counts):
    found = unpaired("recall", wilson(*counts[:2]), wilson(*counts[2:]))
    new, old = counts[0] / counts[1], counts[2] / counts[3]
    assert ends(found) == approx(confint_proportions_2indep(*counts, method="newcomb"))
    assert (found.new, found.old, found.value, found.method) == approx((new, old, new - old, "newcombe"))


@pytest.mark.parametrize("z", [-3, -1.97, -1.95, 0, 0.5, 1.95, 1.97])
def test_symmetric_intervals_give_the_z_test(z):
    found = unpaired("recall", normal(0.5 + 0.05 * z, 0.03), normal(0.5, 0.04))
    assert found.p == approx(2 * ndtr(-abs(z)))
    assert (found.outcome == "unclear") == (abs(z) < Z)


def test_p_is_five_percent_where_the_interval_just_reaches_zero():
    higher, lower = Estimate(0.75, 0.72, 0.95), Estimate(0.7, 0.4, 0.74)
    assert (unpaired("recall", higher, lower).p, unpaired("recall", lower, higher).p) == approx((0.05, 0.05))


@pytest.mark.parametrize(("metric", "rise", "fall"), [("recall", *CLEAR), ("log_loss", *CLEAR[::-1])])
def test_a_rise_is_better_only_where_higher_is_better(metric, rise, fall):
    high, low = normal(0.6, 0.01), normal(0.4, 0.01)
    assert (unpaired(metric, high, low).outcome, unpaired(metric, low, high).outcome) == (rise, fall)


def test_intervals_without_width_prove_nothing():
    found = unpaired("recall", normal(0.6, 0), normal(0.4, 0))
    assert (found.p, found.outcome) == (1, "unclear")


@pytest.mark.parametrize(("value", "why"), [(0.25, "small_classes"), (None, "undefined_change")])
def test_a_figure_without_an_interval_is_not_tested(value, why):
    whole, lacking = normal(0.75, 0.01), Estimate(value, None, None, "small_classes")
    for new, old, difference in ((whole, lacking, value and 0.5), (lacking, whole, value and -0.5)):
        found = unpaired("macro_f1", new, old)
        assert (found.value, found.new, found.old, found.why) == (difference, new.value, old.value, why)
        assert (found.low, found.high, found.p, found.method) == (None, None, None, "none")
        assert found.outcome in ("unclear", "untested")
        assert corrected(found, 0.05).outcome not in CLEAR


def test_a_change_stays_clear_only_under_the_corrected_level():
    found = unpaired("recall", normal(0.65, 0.03), normal(0.5, 0.04))
    assert corrected(found, found.p * 1.01) == found
    assert (corrected(found, found.p).outcome, corrected(found, found.p).p) == ("unclear", found.p)

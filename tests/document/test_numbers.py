import pytest

from reportgen.document.words import numbers


@pytest.mark.parametrize(
    ("share", "shown"),
    [
        (0.9996, "99.96%"),
        (0.0004, "0.04%"),
        (1, "100.0%"),
        (0, "0.0%"),
        (2 / 3, "66.7%"),
        (0.0625, "6.3%"),
        (1 - 1e-7, "99.99999%"),
    ],
)
def test_nothing_is_rounded_to_an_end_that_it_has_not_reached(share, shown):
    assert numbers.percent(share) == shown


@pytest.mark.parametrize(
    ("metric", "figure", "change"),
    [("recall", "64.3%", "+64.3"), ("mcc", "0.64", "+0.64"), ("roc_auc", "0.643", "+0.643")],
)
def test_a_figure_is_shown_in_its_metrics_unit(metric, figure, change):
    assert (numbers.figure(0.6432, metric), numbers.signed(0.6432, metric)) == (figure, change)


def test_the_ends_of_a_narrow_range_are_rounded_outwards():
    assert numbers.ends(0.80281, 0.80289, "recall") == ("80.2%", "80.3%")
    assert numbers.ends(0.641, 0.642, "mcc") == ("0.64", "0.65")

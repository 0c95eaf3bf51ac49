"""A baseline that does not say which of its rows belong together."""

import numpy as np
from msgspec.structs import replace
from pytest import approx

from reportgen.core.result import Estimate, Group, Measured
from reportgen.core.review.comparison.unclustered import lacks_clusters, widened, widened_groups
from tests.core.build import cases_of, ends

NEW = {"recall": Estimate(0.7, 0.6, 0.8), "f1": Estimate(0.5, 0.49, 0.51), "mcc": Estimate(0.5, None, None)}
OLD = dict.fromkeys(("recall", "f1", "mcc", "kappa"), Estimate(0.5, 0.48, 0.53))
EXPECTED = {"recall": (0.45, 0.55), "f1": (0.48, 0.53), "mcc": (0.48, 0.53), "kappa": (0.48, 0.53)}


def assert_widened(metrics):
    assert {name: approx(ends(estimate)) for name, estimate in metrics.items()} == EXPECTED


def test_its_intervals_reach_as_far_as_this_releases_would_at_its_size():
    found = widened(Measured(400, OLD, {"a": OLD, "gone": OLD}, {}, None), Measured(100, NEW, {"a": NEW}, {}, None))
    assert_widened(found.metrics)
    assert_widened(found.per_class["a"])
    assert found.per_class["gone"] == OLD


def test_so_do_those_of_its_groups():
    found = widened_groups(dict.fromkeys(("a", "gone"), Group(400, OLD, False)), {"a": Group(100, NEW, False)})
    assert list(found) == ["a"]
    assert_widened(found["a"].metrics)


def test_only_where_this_release_has_clusters_and_it_has_none():
    plain = cases_of([0, 1, 1], [0, 1, 0])
    clustered, alone = (replace(plain, clusters=np.array(own)) for own in ([0, 0, 1], [0, 1, 2]))
    assert [lacks_clusters(*both) for both in ((plain, clustered), (plain, alone), (alone, clustered))] == [
        True,
        False,
        False,
    ]

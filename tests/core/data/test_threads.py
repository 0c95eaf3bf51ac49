"""Work on a second core."""

import pytest

from reportgen.core.data.threads import in_parallel, made_ahead


@pytest.mark.parametrize("size", [1, 10**9])
def test_work_done_together_comes_back_in_order(size):
    assert in_parallel(size, lambda: 1, lambda: 2) == [1, 2]


def test_items_made_ahead_come_in_order_and_so_does_a_failure():
    items = made_ahead(6 // number for number in (-1, 7, 2, 0))
    assert [next(items), next(items), next(items)] == [-6, 0, 3]
    with pytest.raises(ZeroDivisionError):
        next(items)

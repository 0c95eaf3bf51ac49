"""Reading sorted scores."""

import numpy as np
import pytest

from reportgen.core.data.ranking import Ranking
from reportgen.core.data.tally import Mass


@pytest.mark.parametrize(("flags", "found"), [(0, 0), (0.5, 0), (2, 1), (3, 1.5), (4, 2), (5, 3), (6, 3)])
def test_ties_at_a_number_of_flags_share_what_is_left(flags, found):
    ranking = Ranking(np.array([9, 8, 5, 5, 2, 1.0]), np.array([0, 1, 1, 0, 1, 0], bool).__getitem__, Mass(6))
    assert ranking.found_among_top(flags) == found

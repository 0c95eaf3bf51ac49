"""Plausible other tests, for the figures whose interval has no formula."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from msgspec import Struct
from scipy import special

from reportgen.core.data.arithmetic import ratio
from reportgen.core.data.table import Table
from reportgen.core.data.tally import Floats, chunks
from reportgen.core.data.threads import in_parallel, made_ahead
from reportgen.core.data.totals import Totals
from reportgen.core.uncertainty.intervals import SEED

ENOUGH_FOR_PERCENTILES = 1000
FEWEST_DRAWS = 200
MOST_DRAWS = 10_000
WORK_IN_ALL = 4e6
WORK_AT_ONCE = 500_000
CLASS_TOTALS_AT_ONCE = 50_000
"""So many stay in the cache while a metric goes through them."""


class Draws(Struct, frozen=True):
    """Rubin's Bayesian bootstrap (Annals of Statistics 9, 1981), a cell at a time.

    A cell of k cases is drawn from Gamma(k). With weights it is the Gamma with the mean Σw and the variance Σw².
    """

    totals: Totals
    """One version for each draw."""
    pseudo_case: Floats
    """By how much a pseudo-case is multiplied in each draw: Gamma(1), as for any one case."""

    def values(self, compute: Callable[[Totals], Floats], case: Totals | None = None) -> Floats:
        """A figure in each draw, with any pseudo-case added."""

        def of_blocks(blocks: list[slice]) -> list[Floats]:
            return [compute(self._some(draws, case)) for draws in blocks]

        number, classes = self.totals.tp.shape
        blocks = list(chunks(number, max(1, CLASS_TOTALS_AT_ONCE // classes)))
        middle = len(blocks) // 2
        first, second = in_parallel(
            number * classes, partial(of_blocks, blocks[:middle]), partial(of_blocks, blocks[middle:])
        )
        return np.concatenate(first + second)

    def _some(self, draws: slice, case: Totals | None) -> Totals:
        totals = self.totals.version(draws)
        return totals if case is None else totals.plus(case, self.pseudo_case[draws])


def draws_of(tables: Sequence[Table], effort: float = 1.0) -> list[Draws]:
    """For tables that share their cells, and so are drawn as one. Larger tables get fewer draws."""
    mass = tables[0].mass
    work = tables[0].work
    number = int(np.clip(WORK_IN_ALL * effort / work, FEWEST_DRAWS, MOST_DRAWS * max(effort, 0.2)))
    random = np.random.default_rng(SEED)
    shape = mass.weights**2 / mass.squares
    scale = mass.squares / mass.weights
    sizes = [block.stop - block.start for block in chunks(number, max(1, WORK_AT_ONCE // work))]
    weights = (random.standard_gamma(shape, (size, mass.size)) * scale for size in sizes)
    blocks = [[table.add_up(own) for table in tables] for own in (made_ahead(weights) if len(sizes) > 1 else weights)]
    pseudo_case = random.standard_exponential((number, 1))
    return [Draws(Totals.stacked(of_table), pseudo_case) for of_table in zip(*blocks, strict=True)]


def draw_quantile(values: Floats, level: float) -> Floats:
    """Along the first axis. Only large tables get few draws, and there mean + t * spread gives steadier ends."""
    if len(values) >= ENOUGH_FOR_PERCENTILES:
        return np.asarray(np.quantile(values, level, axis=0))
    return np.asarray(values.mean(0) + special.stdtrit(len(values) - 1, level) * values.std(0, ddof=1))


def share_at_most_zero(values: Floats) -> Floats:
    """Along the first axis. Where too few draws reach zero to count them, the normal tail stands in."""
    normal: Floats = special.ndtr(-ratio(values.mean(0), values.std(0), 0.0))
    if len(values) < ENOUGH_FOR_PERCENTILES:
        return np.asarray(np.where(values.std(0) > 0, normal, values[0] <= 0))
    reached = (values <= 0).sum(0)
    return np.asarray(np.where(reached >= 10, reached / len(values), np.minimum(normal, 10 / len(values))))

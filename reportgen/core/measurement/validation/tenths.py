"""The cases in tenths by their score, from the highest."""

import numpy as np

from reportgen.core.data.arithmetic import amount
from reportgen.core.data.ranking import Ranking, tenth_edges
from reportgen.core.result import Tenth


def tenths(ranking: Ranking, are_probabilities: bool) -> list[Tenth]:
    sides = (ranking.positives, ranking.negatives)
    edges = tenth_edges(sides)
    reached = ranking.at(edges)
    cases, positives = (np.diff(total, prepend=0) for total in (reached.predicted, reached.tp))
    score_sums = np.add(*(side.sums_from(edges) for side in sides)) if are_probabilities else None
    return [
        Tenth(
            first=ranking.score_below(edges[place - 1] if place else np.inf),
            last=float(edge),
            cases=amount(round(cases[place], 9)),
            positives=amount(round(positives[place], 9)),
            predicted=None if score_sums is None else float(score_sums[place] / cases[place]),
            observed=float(positives[place] / cases[place]),
            found_so_far=float(reached.tp[place] / ranking.positives.weight),
            lift=float(positives[place] / cases[place] / ranking.base_rate),
        )
        for place, edge in enumerate(edges)
    ]

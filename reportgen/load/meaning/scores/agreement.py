"""How far a score agrees with the predictions beside it."""

import numpy as np

from reportgen.core.data.tally import Bools, Codes, Floats, chunks
from reportgen.load.meaning.scores.scales import extremes
from reportgen.load.scan.rows import sample_places

ENOUGH_ROWS = 20
NEARLY_ALWAYS = 0.97


def concordance(values: Floats, is_predicted: Bools) -> float:
    """How often a row where the class is predicted scores at least as high as one where it is not."""
    others = np.sort(values[~is_predicted])
    return float(np.searchsorted(others, values[is_predicted], side="right").mean() / len(others))


def is_never_under_half(values: Floats) -> bool:
    """As the probability of the likelier of two classes is, from 0 to 1 or in percent."""
    least, most = extremes(values)
    return 0.5 <= least <= most <= 1 or 50 <= least <= most <= 100


def _span(values: Floats, prediction: Codes, label: int) -> tuple[float, float]:
    spans = [extremes(values[rows].compress(prediction[rows] == label)) for rows in chunks(len(values), 1 << 16)]
    return min(least for least, _ in spans), max(most for _, most in spans)


def separated_class(values: Floats, prediction: Codes) -> int | None:
    """The one of two classes whose predictions all have scores at least as high as the other's."""
    spans = [_span(values, prediction, label) for label in (0, 1)]
    if any(least > most for least, most in spans):
        return None  # One class is never predicted.
    for label in (1, 0):
        least, most = spans[label]
        other_least, other_most = spans[1 - label]
        if least >= other_most and most > other_least:
            return label
    return None


def lifted_class(values: Floats, prediction: Codes) -> int | None:
    """As separated_class, but a few predictions may have been overridden."""
    separated = separated_class(values, prediction)
    if separated is not None:
        return separated
    places = sample_places(len(values))
    places = places[~np.isnan(values[places]) & (prediction[places] >= 0)]
    values = values[places]
    is_second = prediction[places] == 1
    if len(places) < ENOUGH_ROWS or is_second.all() or not is_second.any() or is_never_under_half(values):
        return None
    # Ties count for both classes, and so for neither.
    first, second = concordance(values, ~is_second), concordance(values, is_second)
    return int(second > first) if min(first, second) <= 1 - NEARLY_ALWAYS else None

"""What only all the models together show: the cases that none or all get right, and their curves."""

import numpy as np

from reportgen.core.data.cases import Cases, Rivals
from reportgen.core.data.ranking import Ranking
from reportgen.core.data.table import wrong_rows
from reportgen.core.measurement.curves import WEAKEST_CURVES, curve_of
from reportgen.core.result import Curve, Evaluation


def all_wrong_and_all_right(rivals: Rivals) -> tuple[int, int] | tuple[None, None]:
    """Counted without weights."""
    every = [study.cases for study in rivals.studies.values()]
    if not rivals.are_paired or any(cases.prediction is None for cases in every):
        return None, None
    wrong_models = np.sum([wrong_rows(cases) for cases in every], axis=0)
    mass = every[0].mass
    return mass.take(wrong_models == len(every)).cases, mass.take(wrong_models == 0).cases


def _curve(cases: Cases, name: str) -> Curve | None:
    label = cases.classes.index(name) if name in cases.classes else None
    if label is None or not cases.scores or label not in cases.scores.of:
        return None
    ranking = Ranking.of(cases.scored(), label)
    return curve_of(ranking) if ranking.has_both_classes else None


def curves(rivals: Rivals, best: Evaluation) -> dict[str, dict[str, Curve]]:
    """For the class looked for, or else those that the best model finds least often."""
    labels = [best.positive] if best.positive else best.weakest[:WEAKEST_CURVES]
    by_class = {}
    for label in labels:
        drawn = {name: curve for name, study in rivals.studies.items() if (curve := _curve(study.cases, label))}
        if drawn:
            by_class[label] = drawn
    return by_class

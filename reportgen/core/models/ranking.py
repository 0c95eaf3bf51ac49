"""Which metric ranks the models, and their order by it."""

import math
from collections.abc import Mapping

from reportgen.core.data.cases import Rivals
from reportgen.core.metrics.catalogue import metric_named
from reportgen.core.metrics.of_scores import ROC_AUC
from reportgen.core.result import Evaluation
from reportgen.core.review.comparison.deciding import STAND_INS, Deciding
from reportgen.core.review.headline import usual_metric_of_answers
from reportgen.errors import InputError, listed

Results = Mapping[str, Evaluation]
EQUAL_TO_DIGITS = 12


def ranking_metric(rivals: Rivals, results: Results, chosen: str | None) -> Deciding:
    """By the rules for two releases: the first that every model has, and of which a difference can be tested."""
    usual = [usual_metric_of_answers(rivals.studies[name].cases, result.measured()) for name, result in results.items()]
    lacks_a_cut = any(result.default_cut or not result.overall for result in results.values())
    by_scores = [ROC_AUC.id] if lacks_a_cut else []
    wanted = [chosen] if chosen else [*by_scores, *sorted(usual)]
    shared = [metric for metric in (*wanted, *STAND_INS) if all(metric in own.metrics for own in results.values())]
    if not shared:
        unanswered = [name for name, result in results.items() if not result.overall]
        raise InputError(
            f"The models have no figure in common: some give no scores, and {listed(unanswered)} no predictions. "
            "Set --threshold to make those from the scores."
        )
    metric = next((metric for metric in shared if _is_testable(metric, results)), shared[0])
    return Deciding(metric, None if metric == shared[0] else shared[0])


def _is_testable(metric: str, results: Results) -> bool:
    """One model without a figure, as one that flags nothing has no precision, does not rob the others of theirs."""
    estimates = [result.metrics[metric] for result in results.values() if result.metrics[metric].value is not None]
    return bool(estimates) and all(estimate.low is not None for estimate in estimates)


def merit(metric_id: str, value: float | None) -> float:
    """More is better, and figures that differ only by rounding are equal."""
    return -math.inf if value is None else round(metric_named(metric_id).gain(value), EQUAL_TO_DIGITS)


def ranks(results: Results, metric: str) -> dict[str, int]:
    """From the best down. Equals go by name, so that the order of the inputs decides nothing."""
    merits = {name: merit(metric, result.metrics[metric].value) for name, result in results.items()}
    in_order = sorted(merits, key=lambda name: (-merits[name], name))
    return {name: 1 + sum(other > merits[name] for other in merits.values()) for name in in_order}

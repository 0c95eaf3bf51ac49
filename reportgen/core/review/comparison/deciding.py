"""Which metric decides a comparison."""

from msgspec import Struct

from reportgen.core.data.cases import Cases
from reportgen.core.metrics.of_scores import ROC_AUC
from reportgen.core.result import Evaluation, Outcome
from reportgen.core.review.comparison.sides import Sides
from reportgen.core.uncertainty.changes import Changes
from reportgen.errors import InputError

STAND_INS = ("accuracy", "micro_f1", "roc_auc", "log_loss")
"""In order, the metrics that take over from one that cannot be tested."""


class Deciding(Struct, frozen=True):
    metric: str
    replaced: str | None = None
    """The metric that would have decided, could it have been tested."""
    undercut: tuple[Outcome, ...] = ()
    """The outcomes that would go against a release whose answers come from a cut that nobody chose."""


def decide(sides: Sides, chosen: str | None, of_answers: str) -> Deciding:
    """`chosen` is the user's metric, and `of_answers` the task's own for predictions."""
    if chosen:
        if chosen not in sides.changes:
            raise _nothing_to_compare(chosen, sides.changes)
        return _first_testable(sides.changes, [chosen, of_answers])
    goes_by_scores = sides.has_default_cut or not sides.have_answers
    deciding = _first_testable(sides.changes, [ROC_AUC.id, of_answers] if goes_by_scores else [of_answers])
    if sides.metrics[deciding.metric].needs_scores:
        return deciding
    return Deciding(deciding.metric, deciding.replaced, undercut_outcomes(sides))


def _first_testable(changes: Changes, preferred: list[str]) -> Deciding:
    """Of `preferred`, and then of the stand-ins. If none can be tested, the first that both releases have."""
    wanted = preferred[0]
    shared = [metric for metric in (*preferred, *STAND_INS) if metric in changes]
    if not shared:
        raise _nothing_to_compare(wanted, changes)
    metric = next((metric for metric in shared if changes[metric].p is not None), shared[0])
    return Deciding(metric, None if metric == wanted else wanted)


def undercut_outcomes(sides: Sides) -> tuple[Outcome, ...]:
    goes_against: dict[Outcome, Cases | Evaluation] = {"worse": sides.cases, "better": sides.baseline.old}
    return tuple(
        outcome for outcome, release in goes_against.items() if release.default_cut and release.threshold is not None
    )


def _nothing_to_compare(wanted: str, changes: Changes) -> InputError:
    if changes:
        advice = f"Set --primary to a metric both have: {', '.join(changes)}."
    else:
        advice = (
            "Give both predictions (--threshold makes them from scores), or both scores. If the baseline is a "
            "stored result that treated blank predictions otherwise, match it with --blank or give its predictions."
        )
    return InputError(f"The baseline has no {wanted} to compare. {advice}")

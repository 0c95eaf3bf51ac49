"""How often the model is wrong, in the two ways that tell a reader most, and beside the last release."""

from typing import Literal

from msgspec import Struct

from reportgen.core.measurement.mistake_kinds import KINDS, counted
from reportgen.core.metrics.of_scores import ROC_AUC
from reportgen.core.result import Change, Comparison, Estimate, Evaluation, Measured, Mistakes, Overall, Threshold
from reportgen.core.review import judgements
from reportgen.core.tasks.task import MistakeKind, focus_of, task_of


class Rate(Struct, frozen=True):
    kind: MistakeKind | Literal["class"]
    share: float
    low: float | None
    high: float | None
    mistakes: Mistakes | None
    label: str | None = None
    """The class that it is about or, for `foreground`, the one that it leaves out."""

    @property
    def is_mostly_wrong(self) -> bool:
        return self.share > 0.5


class RateChange(Struct, frozen=True):
    """`change` is that of the share that is right, so its outcome reads as usual."""

    kind: MistakeKind
    change: Change
    new: Mistakes | None = None
    old: Mistakes | None = None

    @property
    def new_share(self) -> float | None:
        return _rest(self.change.new)

    @property
    def old_share(self) -> float | None:
        return _rest(self.change.old)

    @property
    def rose(self) -> bool:
        return (self.change.value or 0) < 0


def _rest(share: float | None) -> float | None:
    return None if share is None else 1 - share


def rate_of(
    kind: MistakeKind | Literal["class"], right: Estimate | None, mistakes: Mistakes | None, label: str | None = None
) -> Rate | None:
    """None where the test holds no case on which that mistake could be made."""
    if right is None or right.value is None:
        return None
    return Rate(kind, 1 - right.value, _rest(right.high), _rest(right.low), mistakes, label)


def stand_in_cut(result: Evaluation) -> Threshold | None:
    """Where a model gives scores alone, the cut at which its mistakes are counted."""
    return next((cut for cut in result.scores.thresholds if cut.figures), None) if result.scores else None


def threshold_in_use(result: Evaluation) -> float | None:
    cut = stand_in_cut(result)
    return cut.threshold if cut else result.threshold


def answers_of(result: Evaluation) -> Measured:
    cut = stand_in_cut(result)
    return cut.figures if cut and cut.figures else result.measured()


def kinds_of(result: Evaluation) -> tuple[MistakeKind, ...]:
    return task_of(result).mistake_kinds(focus_of(result)) if answers_of(result).overall else ("misordered",)


def kinds_in_groups(result: Evaluation) -> tuple[MistakeKind, ...]:
    return task_of(result).group_mistakes if result.overall else ("misordered",)


def rates(result: Evaluation) -> list[Rate]:
    figures = answers_of(result)
    labels = {"miss": result.positive, "foreground": result.background}

    def rate(kind: MistakeKind) -> Rate | None:
        right = figures.metrics.get(KINDS[kind].metric)
        return rate_of(kind, right, counted(kind, figures, result.positive), labels.get(kind))

    return list(filter(None, map(rate, kinds_of(result))))


def class_rate(result: Evaluation, label: str) -> Rate | None:
    counts = result.counts[label]
    return rate_of("class", result.per_class[label]["recall"], Mistakes(counts.fn, counts.actual), label)


def of_the_commonest_answer(result: Evaluation, overall: Overall) -> Rate:
    """Of giving it every time."""
    wrong = max(overall.total - judgements.right_by_commonest_answer(result, overall), 0)
    return Rate("wrong", wrong / overall.total, None, None, Mistakes(wrong, overall.total))


def pictured(result: Evaluation) -> list[Rate]:
    """Two at most. Where the task has only one kind of mistake, the second is of the part that tells most."""
    usual = rates(result)
    telling = _telling_part(result) if result.overall and len(kinds_of(result)) == 1 else None
    return [*usual, telling] if telling else usual[:2]


def _telling_part(result: Evaluation) -> Rate | None:
    if result.minority:
        others = [counts for label, counts in result.counts.items() if label != result.minority.dominant]
        mistakes = Mistakes(sum(counts.fn for counts in others), sum(counts.actual for counts in others))
        return rate_of("foreground", result.minority.right, mistakes, result.minority.dominant)
    weakest = judgements.weakest_class(result)
    is_the_whole_test = len(result.measured().true_classes) == 1
    return None if weakest is None or is_the_whole_test else class_rate(result, weakest)


def rate_changes(result: Evaluation, comparison: Comparison) -> list[RateChange]:
    """Without answers at a cut that nobody chose, and with the order of the scores where it bears on the outcome."""
    kinds = [] if comparison.default_cut or not result.overall else list(kinds_of(result))
    if ROC_AUC.id in (result.primary, comparison.doubt and comparison.doubt.metric):
        kinds.append("misordered")
    changes = changes_in(comparison.metrics, kinds)
    return [RateChange(one.kind, one.change, *comparison.mistakes.get(one.kind, ())) for one in changes]


def changes_in(changes: dict[str, Change], kinds: list[MistakeKind]) -> list[RateChange]:
    by_kind = {kind: changes.get(KINDS[kind].metric) for kind in kinds}
    return [RateChange(kind, change) for kind, change in by_kind.items() if change]

"""What every metric says of itself. Code reads these traits, and never a metric's id."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from msgspec import Struct

from reportgen.core.data.cases import Cases
from reportgen.core.tasks.task import Family

Average = Literal["macro", "weighted", "micro", "samples"]
Choice = Literal["positive", "background", "beta", "prevalence", "true_classes", "blanks", "grades", "min_confidence"]
"""What two results must agree on before a figure that depends on it can be compared."""


class Unit(Struct, frozen=True):
    """How a figure is shown: as a percentage, whose differences are points, or as a plain number."""

    is_percentage: bool
    decimals: int


PERCENTAGE = Unit(is_percentage=True, decimals=1)
TWO_DECIMALS = Unit(is_percentage=False, decimals=2)
THREE_DECIMALS = Unit(is_percentage=False, decimals=3)


@dataclass(frozen=True, kw_only=True, eq=False)
class Metric:
    """A metric is of one of the kinds in label_kinds.py and score_kinds.py, which add how its value is computed."""

    needs_scores: ClassVar[bool] = False

    id: str
    template: str
    """Its wording: a file under templates/metrics, without the suffix."""
    unit: Unit
    least: float = 0.0
    most: float
    higher_is_better: bool = True
    aliases: tuple[str, ...] = ()
    family: Family = "any"
    why_undefined: str = "no_cases"
    """The reason that readers get when it has no value."""
    of_class: bool = False
    """It describes one class against the rest. Its figure for a whole test is the positive class's."""

    base: "Metric | None" = None
    """The metric that it averages, or restates at another prevalence."""
    average: Average | None = None
    rank: int | None = None
    """The k of a top-k metric."""

    in_groups: bool = True
    """Every group gets it. If not, only where the headline or a gate names it."""
    describes_cases: bool = False
    """It says what the cases or the answers are like, and not how good the model is. So it has no change."""
    needs_truth: bool = True
    watched_in_classes: str = "f1"
    """Where it decides a comparison, the metric that shows which classes rose or fell."""
    depends_on: frozenset[Choice] = frozenset()
    """Beyond those that `choices` adds."""
    withholding: Literal["hurts", "may_help", "is_free"] = "may_help"
    """What giving no answer does to it: always as bad as a wrong answer, less bad, or never any harm."""

    @property
    def has_per_class_form(self) -> bool:
        """Every class gets a figure of its own, which a gate such as recall[cat] can name."""
        return self.of_class

    @property
    def looks_for_positive(self) -> bool:
        """It would answer another question if another class were the positive one."""
        return self.of_class

    @property
    def counts_unanswered(self) -> bool:
        """It is itself a measure of the cases without an answer."""
        return False

    @property
    def choices(self) -> frozenset[Choice]:
        """All that its meaning depends on."""
        choices = set(self.depends_on)
        if self.of_class:
            choices.add("positive")
        if not self.needs_scores:
            choices.add("blanks")
        return frozenset(choices)

    def applies_to(self, cases: Cases) -> bool:
        """Whether these cases have such a figure as a whole."""
        return self.family in cases.task.families and (cases.positive is not None or not self.of_class)

    def gain(self, change: float | None) -> float:
        """A change, signed so that more is better."""
        return (change or 0.0) * (1 if self.higher_is_better else -1)

"""The kinds of metric that need scores. The kind decides how an interval is found."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from reportgen.core.data.cases import Cases
from reportgen.core.data.ranking import Steps
from reportgen.core.data.score_blocks import score_blocks
from reportgen.core.data.tally import Bools, Floats, Mass
from reportgen.core.metrics.definition import Choice, Metric
from reportgen.core.tasks.task import Family


@dataclass(frozen=True, kw_only=True, eq=False)
class OfRanking(Metric):
    """The mean, over one class's cases, of a value at each one's score. Its range must be finite.

    With several classes, each is ranked against the rest, and the test's figure is the mean of theirs.
    """

    needs_scores: ClassVar[bool] = True

    compute: Callable[[Steps], Floats]
    no_skill: Callable[[float], float] | None = None
    """Its value for a random order, from the class's share of the test."""
    varies_as: Literal["placement", "precision", "proportion"] = "proportion"
    """What the value at a score is. The first two have a variance of their own; the last suits any value."""
    why_undefined: str = "one_class"
    depends_on: frozenset[Choice] = frozenset({"positive", "background", "true_classes"})

    @property
    def has_per_class_form(self) -> bool:
        return True

    @property
    def looks_for_positive(self) -> bool:
        return "positive" in self.depends_on

    def applies_to(self, cases: Cases) -> bool:
        return super().applies_to(cases) and bool(cases.scores and cases.scores.of)


@dataclass(frozen=True, kw_only=True, eq=False)
class OfScores(Metric):
    """The mean of a value that each case gets from its scores, by (class, row), and whether each class is true.

    Of two classes, only the positive one has a score.
    """

    needs_scores: ClassVar[bool] = True

    compute: Callable[[Floats, Bools], Floats]
    family: Family = "one_label"
    needs_probabilities: bool = True
    fewest_classes: int = 0
    most_of_a_lone_score: float | None = None
    """Where that is under `most`."""

    def applies_to(self, cases: Cases) -> bool:
        scores = cases.scores
        if not scores or not scores.of or len(scores.of) < self.fewest_classes:
            return False
        return super().applies_to(cases) and not (self.needs_probabilities and scores.scale == "other")

    def case_values(self, cases: Cases) -> Iterator[tuple[Floats, Mass]]:
        for block in score_blocks(cases):
            yield self.compute(block.scores, block.truly), block.mass

    def no_skill(self, cases: Cases, class_shares: Floats) -> float:
        """Its value if every case were given the classes' shares of the test as its scores."""
        assert cases.scores
        true_labels = np.flatnonzero(class_shares)
        scored_labels = np.array(cases.scores.of)[:, None]
        scores = np.broadcast_to(class_shares[scored_labels], (len(scored_labels), len(true_labels)))
        return float((self.compute(scores, true_labels == scored_labels) * class_shares[true_labels]).sum())

    def ceiling(self, cases: Cases, largest_seen: float) -> float:
        """The most that one case could plausibly get.

        Log loss has no bound. An honest model's worst loss in n cases is about log n, so allow for that or worse.
        """
        if self.most == np.inf:
            return max(largest_seen, float(np.log(cases.mass.cases + 1)))
        if cases.task.is_yes_or_no and self.most_of_a_lone_score is not None:
            return self.most_of_a_lone_score
        return self.most


@dataclass(frozen=True, kw_only=True, eq=False)
class CalibrationError(Metric):
    """The one figure that comes from the bins of calibration.py, so it has nothing to define."""

    needs_scores: ClassVar[bool] = True

    def applies_to(self, cases: Cases) -> bool:
        return super().applies_to(cases) and cases.scores is not None and cases.scores.scale != "other"


@dataclass(frozen=True, kw_only=True, eq=False)
class OfLoneScore(Metric):
    """A figure that credit validators ask for. measurement/validation works each out from the ranking or the AUC."""

    needs_scores: ClassVar[bool] = True

    why_undefined: str = "one_class"
    watched_in_classes: str = "roc_auc"

    def applies_to(self, cases: Cases) -> bool:
        return cases.task.is_yes_or_no and bool(cases.scores and cases.scores.of)

"""Every question about how sure a figure is. The answers depend on what in a test is independent.

`choice.uncertainty_of(cases)` gives the object to ask. Another kind of independence is one more implementation of
these three classes, and one more line there.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct

from reportgen.core.data.cases import Cases, Coded
from reportgen.core.data.ranking import Ranking
from reportgen.core.data.table import Table
from reportgen.core.data.tally import Floats
from reportgen.core.metrics.definition import Metric
from reportgen.core.metrics.label_kinds import Share
from reportgen.core.result import CalibrationBin, Change, Estimate, Metrics

GroupMistake = Literal["miss", "false_alarm", "mistake"]
GROUP_EFFORT = 0.1
"""An effort is the share of the usual number of random draws. Groups are many, so each gets fewer."""


@dataclass(frozen=True)
class Estimates:
    metrics: Metrics = field(default_factory=dict)
    per_class: dict[str, Metrics] = field(default_factory=dict)


@dataclass(frozen=True)
class ScoreEstimates(Estimates):
    ranking: Ranking | None = None
    """Kept for a lone score only, so that its curves need no second sort."""
    calibration: list[CalibrationBin] = field(default_factory=list)


class Excess(Struct, frozen=True):
    """One kind of mistake in each of some groups, tested against the rest of the cases. Arrays are by group."""

    kind: GroupMistake
    conditions: dict[str, Coded]
    """Each group's value in each column."""
    mistakes: Floats
    among: Floats
    """The cases on which this kind of mistake could be made."""
    rest_rate: Floats
    """The rate outside the group, on the group's mix of true classes."""
    p: Floats
    """One-sided, and not corrected for the number of groups."""
    z: Floats
    """The extra mistakes in standard deviations, which still ranks groups whose p is 0."""
    base_rate: Floats
    rest_base_rate: Floats


class GroupTests(ABC):
    """Whether groups get more mistakes than their mix of true classes explains."""

    @abstractmethod
    def excesses(self, groupings: Mapping[str, Sequence[Coded]]) -> Iterator[Excess]:
        """For each way to take one grouping of every named slice column, and each kind of mistake.

        A grouping's codes give the group of each of the column's values.
        """

    @abstractmethod
    def halves(self) -> tuple["GroupTests", "GroupTests"]:
        """A seeded split into two halves that are independent of each other."""


class PairedTests(ABC):
    """The change between two releases that answered the same cases. What has no paired test is left out."""

    @abstractmethod
    def changes(self, metrics: Sequence[Metric]) -> dict[str, Change]:
        """By metric."""

    @abstractmethod
    def class_changes(self, metric: Metric) -> dict[str, Change]:
        """By class."""

    @abstractmethod
    def fixed_and_broken(self) -> tuple[int, int] | None:
        """The cases that only the new release gets right, and only the old. None unless both have predictions."""


@dataclass(frozen=True)
class Uncertainty(ABC):
    """How sure the figures of one set of cases are. A `table` is always theirs, passed so that it is tallied once."""

    cases: Cases

    @abstractmethod
    def label_estimates(self, table: Table, metrics: Sequence[Metric], by_class: bool, effort: float) -> Estimates:
        """Those of the metrics that come from predictions, and apply."""

    @abstractmethod
    def score_estimates(self, metrics: Sequence[Metric]) -> ScoreEstimates:
        """Those that come from scores, on the cases that have them."""

    @abstractmethod
    def mean_estimate(self, table: Table, cell_values: Floats, most: float) -> Estimate:
        """The mean over cases of a value from 0 to `most` that goes by their cell."""

    @abstractmethod
    def upper_bounds(self, table: Table, metric: Share, tail: float) -> Floats:
        """For each class, the value that its share lies above with no more than the chance `tail`."""

    @abstractmethod
    def least_share_of_mistakes(self, table: Table, share: float) -> float:
        """The low end of the interval for a share of all the mistakes."""

    @abstractmethod
    def cases_needed(self, table: Table | None, metric: Metric, estimate: Estimate, margin: float) -> float:
        """About how large a test like this one would give the estimate an interval of ± margin."""

    @abstractmethod
    def against(self, old: Cases, effort: float = 1.0) -> PairedTests:
        """`old` is an earlier release's answers to these cases, as in a Pair."""

    @abstractmethod
    def group_tests(self) -> GroupTests:
        """For cases with predictions and slices."""

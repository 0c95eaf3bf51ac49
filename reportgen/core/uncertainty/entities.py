"""For tagged tokens: figures of tokens as for any cases, and those of entities from the cases that they make."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from msgspec.structs import replace

from reportgen.core.data.cases import Cases
from reportgen.core.data.entities import OUTSIDE, entity_cases
from reportgen.core.data.table import Table
from reportgen.core.data.tally import Floats
from reportgen.core.metrics.catalogue import metric_named
from reportgen.core.metrics.definition import Metric
from reportgen.core.metrics.label_kinds import Share
from reportgen.core.metrics.of_entities import OfEntities
from reportgen.core.result import Change, Estimate, Metrics, undefined
from reportgen.core.uncertainty.changes import untested
from reportgen.core.uncertainty.interface import Estimates, GroupTests, PairedTests, ScoreEstimates, Uncertainty

Figure = TypeVar("Figure")


def _pooled(metrics: Sequence[Metric]) -> dict[OfEntities, Metric]:
    return {metric: metric_named(f"micro_{metric.share.id}") for metric in metrics if isinstance(metric, OfEntities)}


def _of_types(by_class: Mapping[str, Figure]) -> dict[str, Figure]:
    return {name: figure for name, figure in by_class.items() if name != OUTSIDE}


def _renamed(estimates: Metrics, stand_ins: Mapping[OfEntities, Metric]) -> Metrics:
    """Shuffling types among the marked stretches is no model without skill, so there is no such figure."""

    def own(metric: OfEntities, estimate: Estimate | None) -> Estimate:
        if estimate is None or estimate.value is None:
            return undefined(metric.why_undefined)
        return replace(estimate, no_skill=None)

    return {metric.id: own(metric, estimates.get(stand_in.id)) for metric, stand_in in stand_ins.items()}


@dataclass(frozen=True)
class TaggedTokens(Uncertainty):
    of_rows: Callable[[Cases], Uncertainty]
    """The methods for cases whose rows are judged as they are."""

    @property
    def _tokens(self) -> Uncertainty:
        return self.of_rows(self.cases)

    def label_estimates(self, table: Table, metrics: Sequence[Metric], by_class: bool, effort: float) -> Estimates:
        tokens = self._tokens.label_estimates(table, metrics, by_class, effort)
        pooled = _pooled(metrics)
        shares = {metric: metric.share for metric in pooled}
        (entities,) = entity_cases(self.cases)
        found = Estimates()
        if pooled and entities.mass.size and (of_entities := Table.of(entities)):
            wanted = [*pooled.values(), *shares.values()]
            found = self.of_rows(entities).label_estimates(of_entities, wanted, by_class, effort)
        by_type = {name: _renamed(estimates, shares) for name, estimates in _of_types(found.per_class).items()}
        return Estimates(_renamed(found.metrics, pooled) | tokens.metrics, tokens.per_class | by_type)

    def score_estimates(self, metrics: Sequence[Metric]) -> ScoreEstimates:
        return self._tokens.score_estimates(metrics)

    def mean_estimate(self, table: Table, cell_values: Floats, most: float) -> Estimate:
        return self._tokens.mean_estimate(table, cell_values, most)

    def upper_bounds(self, table: Table, metric: Share, tail: float) -> Floats:
        return self._tokens.upper_bounds(table, metric, tail)

    def least_share_of_mistakes(self, table: Table, share: float) -> float:
        return self._tokens.least_share_of_mistakes(table, share)

    def cases_needed(self, table: Table | None, metric: Metric, estimate: Estimate, margin: float) -> float:
        return self._tokens.cases_needed(table, metric, estimate, margin)

    def against(self, old: Cases, effort: float = 1.0) -> PairedTests:
        new_entities, *old_entities = entity_cases(self.cases, old)
        can_be_paired = new_entities.mass.size and old_entities
        if not can_be_paired:
            return _PairedEntities(self._tokens.against(old, effort), None, None)
        entities = self.of_rows(new_entities).against(old_entities[0], effort)
        return _PairedEntities(
            self._tokens.against(old, effort), entities, _won_and_lost(new_entities, old_entities[0])
        )

    def group_tests(self) -> GroupTests:
        """On the true entities, of which a mistake is one that was not found."""
        (entities,) = entity_cases(self.cases)
        return self.of_rows(entities.take(np.flatnonzero(entities.truth))).group_tests()


def _won_and_lost(new: Cases, old: Cases) -> tuple[int, int]:
    """Of the true entities alone, since a wrong boundary would otherwise count twice."""
    is_found, was_found = ((cases.prediction == cases.truth) & (cases.truth > 0) for cases in (new, old))
    return int(np.count_nonzero(is_found & ~was_found)), int(np.count_nonzero(was_found & ~is_found))


class _PairedEntities(PairedTests):
    def __init__(self, tokens: PairedTests, entities: PairedTests | None, won_and_lost: tuple[int, int] | None) -> None:
        self._won_and_lost = won_and_lost
        self._tokens = tokens
        self._entities = entities

    def changes(self, metrics: Sequence[Metric]) -> dict[str, Change]:
        pooled = _pooled(metrics)
        found = self._entities.changes(list(pooled.values())) if pooled and self._entities else {}
        own = {metric.id: found.get(micro.id, untested(None, None, None)) for metric, micro in pooled.items()}
        return own | self._tokens.changes(metrics)

    def class_changes(self, metric: Metric) -> dict[str, Change]:
        if not isinstance(metric, OfEntities):
            return self._tokens.class_changes(metric)
        return _of_types(self._entities.class_changes(metric.share)) if self._entities else {}

    def fixed_and_broken(self) -> tuple[int, int] | None:
        return self._won_and_lost

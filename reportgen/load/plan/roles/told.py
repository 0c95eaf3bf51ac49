"""The columns that a Request names, as the source spells them."""

import fnmatch
from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct

from reportgen.load.plan.read_plan import Role, columns_of
from reportgen.load.plan.request import Request
from reportgen.load.sources.source import Source
from reportgen.settings import NONE


class Told(Struct, frozen=True, kw_only=True):
    truth: Role | None
    prediction: Role | None
    confidence: Role | None
    id: Role | None
    count: Role | None
    weight: Role | None
    split: Role | None
    fold: Role | None
    cluster: Role | None
    time: Role | None
    slices: list[str]
    scores: list[str]
    baseline_prediction: Role | None
    baseline_scores: list[str]

    @property
    def columns(self) -> list[str]:
        answers = columns_of(self.truth, self.prediction, self.confidence, self.baseline_prediction)
        others = columns_of(self.id, self.count, self.weight, self.split, self.fold, self.cluster, self.time)
        return [*answers, *others, *self.slices, *self.scores, *self.baseline_scores]


def without(columns: Iterable[str], taken: Collection[str]) -> list[str]:
    excluded = set(taken)
    return [column for column in columns if column not in excluded]


def _means_no_column(source: Source, name: str) -> bool:
    return name == NONE and NONE not in source.sample


def _matching(source: Source, patterns: Sequence[str], flag: str) -> list[str]:
    columns: list[str] = []
    for pattern in patterns:
        matches = [] if pattern in source.sample else fnmatch.filter(source.sample, pattern)
        if matches:
            columns += matches
        elif not _means_no_column(source, pattern):
            columns.append(source.column(pattern, flag))
    return list(dict.fromkeys(columns))


def told_columns(source: Source, request: Request) -> Told:
    def role(name: str | None, role_name: str) -> Role | None:
        if name is None or _means_no_column(source, name):
            return None
        return Role(source.column(name, f"--{role_name}"), request.evidence_for(role_name))

    return Told(
        truth=role(request.truth, "truth"),
        prediction=role(request.prediction, "prediction"),
        confidence=role(request.confidence, "confidence"),
        id=role(request.id, "id"),
        count=role(request.count, "count"),
        weight=role(request.weight, "weight"),
        split=role(request.split, "split"),
        fold=role(request.fold, "fold"),
        cluster=role(request.cluster, "cluster"),
        time=role(request.time, "time"),
        slices=list(dict.fromkeys(source.column(name, "--slice") for name in request.slices)),
        scores=_matching(source, request.score, "--score"),
        baseline_prediction=role(request.baseline_prediction, "baseline-prediction"),
        baseline_scores=_matching(source, request.baseline_score, "--baseline-score"),
    )

"""What the loader hands to the statistics: integer-coded cases, joined to their truth."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, Literal, Protocol, Self

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace

from reportgen.core.data.tally import Bools, Codes, Floats, Mass, Rows, narrow, recode, tally
from reportgen.core.result import Clusters, Evaluation, InputFile, Reading
from reportgen.core.tasks.task import Task
from reportgen.settings import PeriodLength

NO_ANSWER = -1
"""The prediction of a case that got no valid answer. It is wrong whatever the truth, and claims no class."""
ENOUGH_SHARED = 0.9
"""Pairing on fewer of this release's cases would judge a different test from the one that the report describes."""

SetKey = tuple[tuple[int, ...], tuple[int, ...]]
"""The classes that a case has, and those that are unknown for it, each in order."""


class Column(Protocol):
    """Users' own cells, which are carried along and never computed on."""

    def take(self, indices: Codes) -> Self: ...
    def to_pylist(self) -> list[Any]: ...


class Origins(Struct, frozen=True):
    """What lets a reader find and recognise each case."""

    row_numbers: Codes
    """Places in the table of predictions, from 0."""
    shown: dict[str, Column]
    id_column: str | None
    """Which of those is the id."""
    images: Column | None

    def take(self, rows: Codes) -> "Origins":
        shown = {name: column.take(rows) for name, column in self.shown.items()}
        images = None if self.images is None else self.images.take(rows)
        return Origins(self.row_numbers[rows], shown, self.id_column, images)


class Coded(Struct, frozen=True):
    """A column of text, as each row's place in `values`."""

    codes: Codes
    values: Sequence[str]
    sides: Sequence[tuple[str, str]] = ()
    """Where the values are ranges in order: the names of all below, and all above, each edge between them."""

    def take(self, rows: Rows) -> "Coded":
        return replace(self, codes=self.codes[rows])


class LabelSets(Struct, frozen=True, dict=True):
    """The distinct sets of class numbers in a multi-label test. Truth and prediction are codes into it."""

    sets: Sequence[tuple[int, ...]]
    unknown: "LabelSets | None" = None
    """Under the same codes, the classes of which a truth says nothing. None where every truth is whole."""

    @staticmethod
    def of(keys: Sequence[SetKey]) -> "LabelSets":
        unknown = [labels for _, labels in keys]
        return LabelSets([labels for labels, _ in keys], LabelSets(unknown) if any(unknown) else None)

    def keys(self) -> list[SetKey]:
        unknown = self.unknown.sets if self.unknown else [()] * len(self.sets)
        return list(zip(self.sets, unknown, strict=True))

    @cached_property
    def sizes(self) -> Codes:
        """The last entry is for NO_ANSWER."""
        return np.fromiter(chain(map(len, self.sets), [0]), np.int64, len(self.sets) + 1)

    @cached_property
    def labels(self) -> Codes:
        """Every set's classes, end to end."""
        return np.fromiter(chain.from_iterable(self.sets), np.int64)

    @cached_property
    def owners(self) -> Codes:
        """The set that each of `labels` is in."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    def members(self, codes: Codes) -> tuple[Codes, Codes]:
        """One (position in `codes`, class) pair for each label in each set."""
        sizes = self.sizes[codes]
        shift = np.cumsum(self.sizes)[codes] - np.cumsum(sizes)
        return np.repeat(np.arange(len(codes)), sizes), self.labels[np.arange(sizes.sum()) + np.repeat(shift, sizes)]

    def holding(self, label: int) -> Bools:
        """Whether each set has this class."""
        holds = np.zeros(len(self.sets), bool)
        holds[self.owners[self.labels == label]] = True
        return holds


def reaches(values: Floats, threshold: float) -> Bools:
    """A score of 0.7 stored in 32 bits is a hair under 0.7, and still reaches it."""
    reached: Bools = (values >= threshold) | (values == np.float32(min(max(threshold, -1e38), 1e38)))
    return reached


class Scores(Struct, frozen=True):
    """values[i] holds every row's score for the class of[i], and NaN where a row has none.

    A confidence is for whichever class was predicted, so it has one row of values and nothing in `of`.
    """

    values: Floats
    of: tuple[int, ...]
    scale: Literal["probability", "logit", "other", "confidence"]
    is_negated: bool = False
    """The user's low scores point to the positive class, so `values`, and any threshold, are minus those."""


class Spans(Struct, frozen=True):
    """For each token, the length of the entity that starts there, or 0. Its type is that of the token's tag."""

    true: Codes
    said: Codes


class Cases(Struct, frozen=True, dict=True):
    """One release's test, by row. A class is its place in `classes`, and is called a label where it is a number."""

    task: Task
    classes: list[str]
    truth: Codes
    prediction: Codes | None
    """None where there are scores alone."""
    mass: Mass
    positive: int | None = None
    background: int | None = None
    scores: Scores | None = None
    threshold: float | None = None
    default_cut: bool = False
    """The predictions were made from the scores by a rule that nobody chose."""
    min_confidence: float | None = None
    """Answers with less go to people."""
    sets: LabelSets | None = None
    slices: dict[str, Coded] = field(default_factory=dict)
    fold: Coded | None = None
    period: Coded | None = None
    """Its values are the periods' first days, in order and as ISO writes them, and last an empty one for no date."""
    clusters: Codes | None = None
    """Rows with the same number are not independent. Numbers follow the clusters' names, and not the order of rows."""
    grades: dict[str, float] = field(default_factory=dict)
    """Where classes are ordered, the place of each by its name. Neighbours are 1 apart."""
    spans: Spans | None = None
    origins: Origins | None = None
    """Only where mistakes are to be listed."""
    positive_is_assumed: bool = False
    """Neither the user nor the labels said which class is looked for, so `positive` is a guess."""

    def take(self, rows: Codes) -> "Cases":
        return replace(
            self,
            truth=self.truth[rows],
            prediction=None if self.prediction is None else self.prediction[rows],
            mass=self.mass.take(rows),
            scores=self.scores and replace(self.scores, values=self.scores.values.take(rows, axis=1)),
            slices={name: column.take(rows) for name, column in self.slices.items()},
            fold=self.fold and self.fold.take(rows),
            period=self.period and self.period.take(rows),
            clusters=None if self.clusters is None else self.clusters[rows],
            spans=self.spans and Spans(self.spans.true[rows], self.spans.said[rows]),
            origins=self.origins and self.origins.take(rows),
        )

    @property
    def cluster_count(self) -> int:
        return self.mass.cases if self.clusters is None else int(np.count_nonzero(np.bincount(self.clusters)))

    def bare(self) -> "Cases":
        """Without the columns that only divide the cases or stand beside them."""
        return replace(self, slices={}, fold=None, period=None, origins=None)

    def as_one_group(self) -> Coded:
        return Coded(np.zeros(self.mass.size, np.int8), [""])

    def by(self, column: Coded) -> Iterator[tuple[str, "Cases"]]:
        """The cases of each value that occurs."""
        bare = self.bare()
        order = np.argsort(column.codes, kind="stable")
        ends = np.cumsum(np.bincount(column.codes, minlength=len(column.values)))
        for value, rows in zip(column.values, np.split(order, ends[:-1]), strict=True):
            if len(rows):
                yield value, bare.take(rows)

    def truly(self, label: int, rows: Rows = slice(None)) -> Bools:
        """Whether each row's truth is, or holds, this class."""
        truth = self.truth[rows]
        matches: Bools = truth == label if self.sets is None else self.sets.holding(label)[truth]
        return matches

    @property
    def unknown(self) -> LabelSets | None:
        """By the code of a truth, the classes of which it says nothing."""
        return self.sets.unknown if self.sets else None

    def known(self, label: int) -> Bools | None:
        """Whether each row's truth says anything of this class. None where every truth is whole."""
        return None if self.unknown is None else ~self.unknown.holding(label)[self.truth]

    @property
    def unknown_cells(self) -> int:
        """The pairs of a case and a class of which the truth says nothing."""
        return round(float((self.unknown.sizes[self.truth] * self.mass.counts).sum())) if self.unknown else 0

    def class_weights(self) -> Floats:
        """The weight of each class's true cases."""
        truths = tally([self.truth], self.mass)
        labels = truths.keys[0]
        weights = truths.mass.weights
        if self.sets:
            rows, labels = self.sets.members(labels)
            weights = weights[rows]
        return np.bincount(labels, weights, len(self.classes)).astype(float)

    @property
    def low_is_positive(self) -> bool:
        return bool(self.scores and self.scores.is_negated)

    def turned(self, score: float) -> float:
        """Between the user's scale and ours, either way."""
        return 0.0 - score if self.low_is_positive else score

    @property
    def written_threshold(self) -> float | None:
        return None if self.threshold is None else self.turned(self.threshold)

    def name_of(self, label: int | None) -> str | None:
        return None if label is None else self.classes[label]

    @cached_property
    def unscored(self) -> Bools | None:
        """The rows that lack a score, or None if there are no such rows."""
        if self.scores is None or not np.isnan(self.scores.values.min(initial=0)):
            return None
        lacking: Bools = np.isnan(self.scores.values.min(axis=0))
        return lacking

    def scored(self) -> "Cases":
        return self if self.unscored is None else self.take(np.flatnonzero(~self.unscored))

    def answered(self) -> "Cases":
        lacks_answer = np.zeros(0, bool) if self.prediction is None else self.prediction == NO_ANSWER
        return self.take(np.flatnonzero(~lacks_answer)) if lacks_answer.any() else self

    def names(self, code: int) -> list[str]:
        """The classes that a truth or a prediction stands for."""
        if code == NO_ANSWER:
            return []
        labels = self.sets.sets[code] if self.sets else (code,)
        return [self.classes[label] for label in labels]


class Pair(Struct, frozen=True):
    """Two releases' answers to the same cases, row for row and in one coding."""

    new: Cases
    old: Cases

    @staticmethod
    def of(new: Cases, old: Cases) -> "Pair":
        """Recodes the old release's answers. The truth, weights and groups are the new one's."""
        classes = list(dict.fromkeys(new.classes + old.classes))
        label_of = {name: label for label, name in enumerate(classes)}
        new_labels = narrow([*(label_of[name] for name in old.classes), NO_ANSWER], len(classes))
        sets = None
        new_codes = new_labels
        if new.sets and old.sets:
            sets, new_codes = _merged_sets(new.sets, old.sets, new_labels.tolist())
        prediction = None if old.prediction is None else recode(old.prediction, new_codes)
        scores = old.scores and replace(old.scores, of=tuple(int(new_labels[label]) for label in old.scores.of))
        new = replace(new, classes=classes, sets=sets, grades=old.grades | new.grades)
        spans = Spans(new.spans.true, old.spans.said) if new.spans and old.spans else None
        return Pair(new, replace(new, prediction=prediction, scores=scores, spans=spans))


def _merged_sets(new: LabelSets, old: LabelSets, new_labels: list[int]) -> tuple[LabelSets, Codes]:
    """The sets of both, and the code among them of each old set."""
    code_of = {key: code for code, key in enumerate(new.keys())}
    codes = []
    old_keys = old.keys()
    for old_key in old_keys:
        present, unknown = (tuple(sorted(new_labels[label] for label in labels)) for labels in old_key)
        codes.append(code_of.setdefault((present, unknown), len(code_of)))
    return LabelSets.of(list(code_of)), np.array([*codes, NO_ANSWER])


class Baseline(Struct, frozen=True):
    """`basis` says how the cases were paired, or why they were not."""

    name: str
    basis: str
    old: Cases | Evaluation
    pair: Pair | None = None
    missing: int = 0
    """Its cases that this release's test lacks, where the two are known to be the same test."""
    blank: int = 0
    """Its cases without a prediction, whether counted as wrong or left out."""
    same_input: bool = False
    """It comes from a file with the checksum of this release's."""
    paired_rows: tuple[Codes, Codes] | None = None
    """The places of the pair's cases among this release's, and among its own."""


class Output(Struct, frozen=True):
    """The model's answers to every case, with or without a truth. The truth in these Cases means nothing."""

    cases: Cases
    length: PeriodLength | None = None
    labelled: Cases | None = None
    """With periods: the cases that have a truth, those of unfinished periods included."""
    incomplete: frozenset[str] = frozenset()
    """The periods that lack too many truths."""
    of_baseline: Cases | Evaluation | None = None


class Study(Struct, frozen=True):
    """All that was read for one report."""

    cases: Cases
    reading: Reading
    baseline: Baseline | None = None
    training: Cases | None = None
    clusters: Clusters | None = None
    output: Output | None = None
    """Where there are periods or a baseline."""
    has_truth: bool = True
    """If not, `cases` are those of `output`."""


class Rivals(Struct, frozen=True):
    """Several models on one test. Unless `basis` is "counts", their cases are the same, row for row."""

    studies: dict[str, Study]
    basis: str
    inputs: list[InputFile]

    @property
    def are_paired(self) -> bool:
        return self.basis != "counts"

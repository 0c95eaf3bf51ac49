"""The ReadPlan: all that the later stages know about how to read one source."""

import datetime
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from functools import cached_property

from msgspec import Struct, field
from msgspec.structs import replace

from reportgen.load.notes import NO_NOTES, Notes
from reportgen.load.texts import clean
from reportgen.settings import Combining, PeriodLength

TRUE_LABELS = "true labels"
PREDICTED_LABELS = "predicted labels"
"""The names under which a family of indicator columns is read as one column."""

NO_TRUTH = "no truth"
"""The name of the blank column that stands in for a truth that has not arrived."""

Indicators = dict[str, dict[str, str]]
"""For each of those two names that is in use, its columns by label."""


class Evidence(Enum):
    """Why a column has its role. All but TOLD are guesses."""

    TOLD = auto()
    NAME = auto()
    VALUES = auto()
    JOIN = auto()
    """Chosen while joining a truth file."""
    MATRIX = auto()
    """Made from a ready matrix."""


class Role(Struct, frozen=True):
    column: str
    evidence: Evidence

    @property
    def is_told(self) -> bool:
        return self.evidence is Evidence.TOLD


def column_of(role: Role | None) -> str | None:
    return role.column if role else None


def columns_of(*roles: Role | None) -> list[str]:
    return [role.column for role in roles if role]


class ScoreColumns(Struct, frozen=True):
    labels: Mapping[str, str | None] = field(default_factory=dict)
    """For each column, the class in its name, if there is one."""
    evidence: Evidence = Evidence.NAME
    vector_length: int = 0
    unused: Sequence[str] = ()
    """Columns that may be scores, but were not taken."""
    passed_over: Sequence[str] = ()
    """The same, where other columns were taken or these are another model's."""

    @property
    def is_told(self) -> bool:
        return self.evidence is Evidence.TOLD


class Answers(Struct, frozen=True):
    """Where one release's answers are."""

    prediction: Role | None
    scores: ScoreColumns = field(default_factory=ScoreColumns)
    confidence: Role | None = None

    @property
    def numbers(self) -> list[str]:
        """The columns of scores or of confidence."""
        return columns_of(self.confidence) or list(self.scores.labels)

    @property
    def can_spare_scores(self) -> bool:
        """Scores that cannot be placed may be left out, unless they were asked for or there is nothing else."""
        return self.prediction is not None and not self.scores.is_told


class Roles(Struct, frozen=True, kw_only=True):
    """Which column is what. Slices and shown columns are always told."""

    truth: Role
    answers: Answers
    baseline: Answers | None = None
    indicators: Indicators = field(default_factory=dict)
    id: Role | None = None
    count: Role | None = None
    weight: Role | None = None
    split: Role | None = None
    fold: Role | None = None
    cluster: Role | None = None
    """A guessed one counts only if its values turn out to repeat."""
    sentence: str | None = None
    """For tagged tokens, the column that says where a sentence ends."""
    slices: Sequence[str] = ()
    shown: Sequence[str] = ()
    image: str | None = None
    time: str | None = None
    twins: Mapping[str, str] = field(default_factory=dict)
    """Repeated columns that begin alike, each with its original. The scan checks that they stay alike."""
    notes: Notes = NO_NOTES

    @property
    def label_columns(self) -> list[str]:
        return columns_of(self.truth, self.answers.prediction)

    def by_role(self) -> dict[str, list[str]]:
        """The source's own columns, for each role that has any."""
        columns = {
            "truth": [] if self.truth.column == NO_TRUTH else self._spelt_out(self.truth),
            "prediction": self._spelt_out(self.answers.prediction),
            "score": self.answers.numbers,
            "id": columns_of(self.id),
            "count": columns_of(self.count),
            "weight": columns_of(self.weight),
            "split": columns_of(self.split),
            "fold": columns_of(self.fold),
            "time": [self.time] if self.time else [],
        }
        return {role: names for role, names in columns.items() if names}

    def _spelt_out(self, role: Role | None) -> list[str]:
        if role and role.column in self.indicators:
            return list(self.indicators[role.column].values())
        return columns_of(role)


class LabelRules(Struct, frozen=True, kw_only=True, dict=True):
    """What the user said about labels, as typed. It holds for every source alike."""

    classes: tuple[str, ...]
    rename: Mapping[str, str]
    rename_prediction: Mapping[str, str]
    missing: tuple[str, ...]
    exact: bool
    separator: str | None
    background: str | None

    @cached_property
    def declared(self) -> list[str]:
        """The classes, spelt as labels are."""
        return [clean(label) for label in self.classes]

    @cached_property
    def absent(self) -> set[str]:
        """The labels that mean no value."""
        return {"", *map(clean, self.missing)}

    @cached_property
    def renames(self) -> dict[str, str]:
        return {clean(old): clean(new) for old, new in self.rename.items()}

    def renamed(self, label: str) -> str:
        return self.renames.get(label, label)

    @cached_property
    def prediction_renames(self) -> dict[str, str]:
        return {clean(old): clean(new) for old, new in self.rename_prediction.items()}

    @cached_property
    def for_predictions(self) -> "LabelRules":
        """Each label is renamed once, so that 0=1 and 1=2 do not make 0 a 2."""
        pairs = {old: self.renamed(new) for old, new in self.prediction_renames.items()}
        return replace(self, rename=self.renames | pairs)


class Question(Struct, frozen=True, kw_only=True):
    """What is asked of one release's answers. A baseline and training rows take theirs from the cases read first."""

    positive: str | None
    threshold: float | None
    blank: str | None
    """How blank predictions count: "wrong", "skip", or None if nobody said."""
    min_confidence: float | None = None
    low_is_positive: bool = False
    known_classes: Sequence[str] = ()
    """Where there is no truth, those of the baseline."""
    is_one_of_several: bool = False
    """Several models are read with the same flags, which need not all apply to each."""
    earlier_classes: Sequence[str] = ()
    """The classes of the cases read first, whose spelling these take."""

    @property
    def is_for_the_input(self) -> bool:
        """Flags are about the input's own answers first, so a hint for a baseline cannot rely on them."""
        return not self.earlier_classes


class Shape(Struct, frozen=True, kw_only=True):
    """What the user said about the unit that is judged."""

    is_ordered: bool
    positive_from: str | None
    combine: Combining | None


class Timing(Struct, frozen=True, kw_only=True):
    """What the user said about following the model in use."""

    follows_output: bool = False
    """There are periods or a baseline, so the answers say something even where they have no truth."""
    truth_is_known_absent: bool = False
    """The baseline had its truth under a name that the input lacks."""
    period: PeriodLength | None = None
    order: str | None = None
    today: datetime.date | None = None
    max_unlabelled: float = 0.0


class ReadPlan(Struct, frozen=True, kw_only=True):
    roles: Roles
    labels: LabelRules
    question: Question
    shape: Shape
    timing: Timing
    is_multi_label: bool
    is_tagged: bool
    """The labels are tags such as B-PER, so the order of the rows matters."""
    numbers_rows: bool
    """Each case keeps its row's place in the source."""
    held_out: str | None
    bins: int
    orders: Mapping[str, Sequence[str]]
    """The values, in order, of each column that is an ordered category."""

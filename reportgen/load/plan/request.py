"""What is asked of one source before it is looked at: the settings that concern it, with names as they were typed."""

import datetime
import fnmatch
from collections.abc import Mapping, Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from reportgen.core.data.cases import Cases
from reportgen.core.tasks.task import Task
from reportgen.load.plan.read_plan import Evidence, LabelRules, Question, Shape, Timing
from reportgen.load.sources.source import Source
from reportgen.settings import NONE, Settings

KEY_JOINER = " | "
"""Stands between the parts of a key of several columns, in its name and in its values."""


class Request(Struct, frozen=True, kw_only=True):
    """A role that is None is to be inferred, and one that is NONE is to stay vacant."""

    labels: LabelRules
    question: Question
    shape: Shape
    bins: int
    truth: str | None
    prediction: str | None
    score: Sequence[str]
    confidence: str | None
    id: str | None
    count: str | None
    weight: str | None
    split: str | None
    held_out: str | None
    slices: Sequence[str]
    matrix_rows: str | None
    id_parts: Sequence[str] = ()
    """Where the id is a key of several columns, those columns."""
    fold: str | None = None
    cluster: str | None = None
    show: Sequence[str] = ()
    image: str | None = None
    time: str | None = None
    timing: Timing = field(default_factory=Timing)
    lists_mistakes: bool = False
    baseline_prediction: str | None = None
    baseline_score: Sequence[str] = ()
    """With `baseline_prediction`, the last release's answers where they stand in this same source."""
    baseline_threshold: float | None = None
    earlier_task: Task | None = None
    """For a baseline, the task of the release that it is compared with."""
    guessed: Mapping[str, Evidence] = field(default_factory=dict)
    """The roles above that a join or a matrix filled in. The user told the rest."""

    def evidence_for(self, role: str) -> Evidence:
        return self.guessed.get(role, Evidence.TOLD)

    @property
    def named_columns(self) -> list[str]:
        """Those that are asked for as something other than the id."""
        answers = (self.truth, self.prediction, self.confidence, self.baseline_prediction)
        others = (self.count, self.weight, self.split, self.fold, self.cluster, self.image, self.time)
        return [*filter(None, answers + others), *self.score, *self.baseline_score, *self.slices, *self.show]


def with_id(request: Request, columns: Sequence[str]) -> Request:
    parts = list(dict.fromkeys(" ".join(column.split()) for column in columns))
    return replace(request, id=KEY_JOINER.join(parts) or None, id_parts=parts if len(parts) > 1 else ())


def input_request(settings: Settings, gated_columns: Sequence[str] = ()) -> Request:
    labels = LabelRules(
        classes=settings.classes,
        rename=settings.rename,
        rename_prediction=settings.rename_prediction,
        missing=settings.missing,
        exact=settings.exact_labels,
        separator=settings.label_separator,
        background=settings.background,
    )
    request = Request(
        labels=labels,
        question=Question(
            positive=settings.positive,
            threshold=settings.threshold,
            blank=settings.blank,
            min_confidence=settings.min_confidence,
            low_is_positive=settings.score_direction == "low",
        ),
        shape=Shape(
            is_ordered=settings.ordered or settings.positive_from is not None,
            positive_from=settings.positive_from,
            combine=settings.combine,
        ),
        bins=settings.bins,
        truth=settings.truth,
        prediction=next(iter(settings.prediction), None),
        score=settings.score,
        confidence=settings.confidence,
        id=None,
        count=settings.count,
        weight=settings.weight,
        split=settings.split,
        held_out=settings.held_out,
        slices=(*settings.slice, *gated_columns),
        matrix_rows=settings.rows,
        fold=settings.fold,
        cluster=settings.cluster,
        show=settings.show,
        image=settings.image,
        time=settings.time,
        timing=Timing(
            follows_output=settings.has_periods or settings.has_baseline,
            period=settings.period,
            order=settings.date_order,
            today=settings.date or datetime.date.today(),
            max_unlabelled=settings.max_unlabelled,
        ),
        lists_mistakes=bool(settings.example_count or settings.mistakes),
        baseline_prediction=None if settings.baseline else settings.baseline_prediction,
        baseline_score=() if settings.baseline else settings.baseline_score,
        baseline_threshold=settings.baseline_threshold,
    )
    return with_id(request, settings.id)


def same_question(question: Question, cases: Cases) -> Question:
    """For other rows or another release, which must look for the same class as these cases, and spell it alike."""
    positive = None if cases.positive is None else cases.classes[cases.positive]
    return replace(question, positive=positive, earlier_classes=cases.classes)


def training_question(question: Question, cases: Cases) -> Question:
    """A model is often not run on its training rows, which is no failure to answer."""
    return replace(same_question(question, cases), blank="skip")


def baseline_question(question: Question, cases: Cases, baseline_threshold: float | None) -> Question:
    threshold = question.threshold if baseline_threshold is None else baseline_threshold
    return replace(same_question(question, cases), threshold=threshold)


def _could_be_matrix(source: Source) -> bool:
    return len(source.sample) >= max(map(len, source.sample.values()))


def baseline_request(baseline: Source, main: Request, cases: Cases, settings: Settings) -> Request:
    question = baseline_question(main.question, cases, settings.baseline_threshold)
    return replace(asked_of_another(baseline, main, question, settings), earlier_task=cases.task)


def asked_of_another(baseline: Source, main: Request, question: Question, settings: Settings) -> Request:
    """Column names carry over from the main input where the baseline has them too. The rest are inferred afresh."""
    folded_columns = {column.casefold() for column in baseline.sample}

    def if_shared(name: str | None) -> str | None:
        return name if name and (name.casefold() in folded_columns or name == NONE) else None

    scores = [pattern for pattern in main.score if if_shared(pattern) or fnmatch.filter(baseline.sample, pattern)]
    truth = main.truth if settings.truth_file else if_shared(main.truth)
    split, time = if_shared(main.split), if_shared(main.time)
    return Request(
        labels=main.labels,
        question=question,
        shape=main.shape,
        bins=main.bins,
        truth=None if truth == NONE else truth,
        prediction=settings.baseline_prediction or if_shared(main.prediction),
        score=settings.baseline_score or scores,
        confidence=if_shared(main.confidence),
        id=if_shared(main.id) or (NONE if main.id_parts else None),
        count=if_shared(main.count),
        weight=if_shared(main.weight),
        cluster=if_shared(main.cluster),
        split=split,
        held_out=None if split in (None, NONE) else main.held_out,
        slices=tuple(filter(if_shared, main.slices)),
        time=time,
        timing=replace(main.timing, period=main.timing.period if time else None),
        guessed=main.guessed,
        matrix_rows=main.matrix_rows if _could_be_matrix(baseline) else None,
    )

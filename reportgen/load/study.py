"""Everything that the settings name, read into one Study."""

import dataclasses
import fnmatch
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any

import pyarrow as pa
from msgspec.structs import replace

from reportgen.core.data.cases import Baseline, Cases, Study
from reportgen.core.result import Evaluation, InputFile, Note, Reading
from reportgen.core.tasks.task import task_of
from reportgen.errors import InputError, listed, quoted
from reportgen.load.meaning import pairing
from reportgen.load.plan.columns import id_columns
from reportgen.load.reader import Judged, Read, baseline_threshold, following, read
from reportgen.load.scan.joins import repeats, with_truth
from reportgen.load.sources.opening import opened, opened_file
from reportgen.load.sources.source import Source
from reportgen.load.vocabulary import role_of
from reportgen.settings import NONE, Settings


def _for_baseline_file(source: Source, settings: Settings, cases: Cases) -> Settings:
    """Column names carry over where the baseline has them too. The rest are inferred afresh."""
    folded = {name.casefold() for name in source.sample}

    def shared(name: str | None) -> str | None:
        return name if name and (name.casefold() in folded or name == NONE) else None

    named = {
        role: shared(getattr(settings, role))
        for role in ("truth", "prediction", "confidence", "id", "count", "weight", "split")
    }
    named["truth"] = settings.truth if settings.truth_file else named["truth"]
    named["prediction"] = settings.baseline_prediction or named["prediction"]
    scores = tuple(p for p in settings.score if shared(p) or fnmatch.filter(source.sample, p))
    has_split = named["split"] not in (None, NONE)
    return replace(
        following(settings, cases),
        **named,
        score=settings.baseline_score or scores,
        slice=tuple(filter(shared, settings.slice)),
        threshold=baseline_threshold(settings),
        held_out=settings.held_out if has_split else None,
        rows=settings.rows if len(source.sample) >= max(map(len, source.sample.values())) else None,
        fold=None,
        show=(),
        examples=0,
        baseline=None,
        baseline_prediction=None,
        baseline_score=(),
    )


def _baseline_file(
    main: Read, source: Source, truths: Source | None, settings: Settings
) -> tuple[Baseline, InputFile, Judged]:
    assert settings.baseline
    with opened_file(settings.baseline, "baseline", settings) as old:
        own, origin = _for_baseline_file(old, settings, main.judged.cases), old.inputs[0]
        has_truth = (
            own.truth
            or any(role_of(name) in ("truth", "label") for name in old.sample if name != own.prediction)
            or own.rows
        )
        if (
            truths is None
            and not has_truth
            and any(role_of(name) for name in old.sample)
            and main.judged.ids is not None
        ):
            truths, own = source, replace(own, truth=settings.truth)
        if truths:
            old, own = with_truth(old, truths, own)
        try:
            earlier = read(old, own, keep_order=True, like=main.judged.cases.classes)
        except InputError as error:
            raise InputError(f"In the baseline: {error}") from None
    baseline = pairing.across_files(origin.name or "", main, earlier)
    ours, theirs = (next((n.facts for n in one.judged.notes if n.id == "columns"), {}) for one in (main, earlier))
    column = theirs.get("truth", [""])[0]
    could_be_answers = role_of(column) == "label" and [column] != ours.get("truth") and "prediction" not in theirs
    if could_be_answers and "id" in theirs and baseline.basis == "other_truth":
        raise InputError(
            f"In the baseline, {quoted(column)} disagrees with the truth of the same ids. "
            f"If it is the old model's answer, add --baseline-prediction {column}; otherwise rename it to truth."
        )
    return baseline, origin, earlier.judged


def _refuse_other_question(cases: Cases, old: Cases | Evaluation) -> None:
    if (cases.task.has_label_sets) != (old.task if isinstance(old, Cases) else task_of(old)).has_label_sets:
        raise InputError(
            "The baseline cannot be compared: in one of the two, cases have several labels, and in the other one."
        )
    if not set(cases.classes) & set(old.classes):
        raise InputError(
            f"The baseline's classes ({listed(old.classes, 6)}) are none of this release's. Match them with --rename."
        )


def _refuse_idle_threshold(threshold: float | None, release: Cases | Evaluation | None, flag: str, scores: str) -> None:
    can_cut = isinstance(release, Cases) and (release.scores or release.sets) and not release.task.picks_one_of_many
    if threshold is not None and not can_cut:
        raise InputError(f"{flag} needs two classes and a score for the positive one. Name that column with {scores}.")


def _with_its_reading(baseline: Baseline, earlier: Judged | None, origins: list[InputFile], own: InputFile) -> Baseline:
    """`origins` are the files that the baseline's answers came from."""
    if isinstance(baseline.old, Evaluation):
        blank, origins = baseline.old.reading.without_prediction, baseline.old.reading.inputs[:1]
    else:
        assert earlier
        blank = earlier.no_answer.get("blank", 0) + earlier.left_out.get("no_prediction", 0)
    same_input = own.sha256 is not None and any(origin.sha256 == own.sha256 for origin in origins)
    return dataclasses.replace(baseline, blank=blank, same_input=same_input)


def _baseline_notes(earlier: Judged) -> list[Note]:
    told = ("lone_score", "score_turned", "confidence", "scores_left_out", "predictions_derived", "split", "softmax")
    return [replace(note, facts=note.facts | {"baseline": True}) for note in earlier.notes if note.id in told]


def _repeated_ids(source: Source, judged: Judged, settings: Settings) -> int:
    if judged.ids is not None:
        return repeats(judged.ids)
    # It costs an engine another pass, which only a gate is worth.
    ids = id_columns(source, source.sample) if settings.gate and settings.id is None and not source.has_rows else []
    return source.repeats(ids[0]) if len(ids) == 1 else 0


def load_study(
    data: Any,
    settings: Settings,
    stored: tuple[Evaluation, InputFile] | None,
    progress: Callable[[float], None] | None,
    gated_columns: Sequence[str] = (),
) -> Study:
    """`stored` is the baseline, where that is an earlier result. Columns that gates name are slices too."""
    settings = replace(settings, slice=(*settings.slice, *gated_columns))
    baseline, inputs = None, []
    with opened(data, settings) as source, ExitStack() as files:
        source.progress = progress or source.progress
        truths, own, joined = None, settings, source
        if settings.truth_file:
            truths = files.enter_context(opened_file(settings.truth_file, "truth", settings))
            joined, own = with_truth(source, truths, settings)
        main = read(joined, own, keep_order=bool(settings.baseline and not stored))
        earlier = main.baseline
        if stored:
            baseline, inputs = (
                Baseline(stored[0].about.model_version or stored[1].name or "", "stored", stored[0]),
                [stored[1]],
            )
        elif settings.baseline:
            baseline, origin, earlier = _baseline_file(main, source, truths, settings)
            inputs = [origin]
        elif main.baseline:
            baseline = pairing.by_row(
                settings.baseline_prediction or settings.baseline_score[0], "columns", main.judged, main.baseline
            )
    judged = main.judged
    _refuse_idle_threshold(settings.threshold, judged.cases, "--threshold", "--score")
    _refuse_idle_threshold(
        settings.baseline_threshold, baseline.old if baseline else None, "--baseline-threshold", "--baseline-score"
    )
    if baseline:
        baseline = _with_its_reading(baseline, earlier, inputs, joined.inputs[0])
        _refuse_other_question(judged.cases, baseline.old)
        was_weighted = (
            baseline.old.reading.weighted if isinstance(baseline.old, Evaluation) else baseline.old.mass.weighted
        )
        if not baseline.pair and was_weighted != judged.cases.mass.weighted:
            judged.notes.append(Note("weights_differ", assumed=True))
    reading = Reading(
        inputs=joined.inputs + inputs,
        read=judged.cases.mass.cases + sum(judged.left_out.values()),
        left_out=judged.left_out,
        notes=judged.notes + (_baseline_notes(earlier) if earlier else []),
        weighted=judged.cases.mass.weighted,
        duplicate_ids=_repeated_ids(joined, judged, settings),
        no_answer=judged.no_answer,
    )
    pa.default_memory_pool().release_unused()
    return Study(judged.cases, reading, baseline, main.training)

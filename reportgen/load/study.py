"""Everything that the settings name, read into one Study."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pyarrow as pa

from reportgen.core.data.cases import Cases, Study
from reportgen.core.result import Evaluation, InputFile, Reading
from reportgen.errors import InputError
from reportgen.load import baseline
from reportgen.load.baseline import LastRelease, MainInput
from reportgen.load.plan.headers import input_options, truth_file_options
from reportgen.load.plan.request import input_request
from reportgen.load.plan.roles.case_columns import infer_id
from reportgen.load.reader import Loaded, read
from reportgen.load.scan.batches import Progress
from reportgen.load.scan.ids import repeats
from reportgen.load.sources.opening import opened_file, opened_input
from reportgen.load.truth_file import with_truth
from reportgen.settings import Settings

Stored = tuple[Evaluation, InputFile]


@contextmanager
def _opened(data: Any, settings: Settings, gated_columns: Sequence[str]) -> Iterator[MainInput]:
    request = input_request(settings, gated_columns)
    with opened_input(data, settings.input, input_options(settings)) as source:
        if not settings.truth_file:
            yield MainInput(source, None, request)
            return
        with opened_file(settings.truth_file, "truth", truth_file_options(settings)) as truths:
            yield MainInput(source, truths, request)


def _read_main(main_input: MainInput, keep_order: bool, progress: Progress | None) -> Loaded:
    if main_input.truths is None:
        return read(main_input.source, main_input.request, keep_order, progress)
    joined, request = with_truth(main_input.source, main_input.truths, main_input.request, progress)
    return read(joined, request, keep_order)


def _last_release(main_input: MainInput, main: Loaded, settings: Settings, stored: Stored | None) -> LastRelease | None:
    if stored:
        return baseline.from_result(*stored, main)
    if settings.baseline:
        return baseline.from_file(settings.baseline, main_input, main, settings)
    if main.baseline:
        name = settings.baseline_prediction or settings.baseline_score[0]
        return baseline.from_columns(name, main.release, main.baseline)
    return None


def _can_be_cut(release: Cases | Evaluation) -> bool:
    return isinstance(release, Cases) and bool(release.scores or release.sets) and not release.task.picks_one_of_many


def _refuse_idle_thresholds(cases: Cases, last: LastRelease | None, settings: Settings) -> None:
    needs = "needs two classes and a score for the positive one. Name that column with"
    if settings.threshold is not None and not _can_be_cut(cases):
        raise InputError(f"--threshold {needs} --score.")
    if settings.baseline_threshold is not None and not (last and _can_be_cut(last.baseline.old)):
        raise InputError(f"--baseline-threshold {needs} --baseline-score.")


def _repeated_ids(main: Loaded, settings: Settings) -> int:
    if main.release.ids is not None:
        return repeats(main.release.ids)
    # It costs an engine another pass, which only a gate is worth.
    if main.source.has_rows or not settings.gate or settings.id is not None:
        return 0
    case_id = infer_id(main.source, main.source.sample)
    return main.source.repeats(case_id.column) if case_id else 0


def _reading(main: Loaded, last: LastRelease | None, settings: Settings) -> Reading:
    release = main.release
    inputs = list(main.source.inputs)
    notes = list(release.notes.as_release)
    if last:
        inputs += last.inputs
        notes += baseline.comparison_notes(release.cases, last)
    return Reading(
        inputs=inputs,
        read=release.cases.mass.cases + sum(release.left_out.values()),
        left_out=release.left_out,
        notes=notes,
        weighted=release.cases.mass.weighted,
        duplicate_ids=_repeated_ids(main, settings),
        no_answer=release.no_answer,
    )


def load_study(
    data: Any,
    settings: Settings,
    stored: Stored | None,
    progress: Progress | None,
    gated_columns: Sequence[str] = (),
) -> Study:
    """`stored` is the baseline, where that is an earlier result. Columns that gates name are slices too."""
    with _opened(data, settings, gated_columns) as main_input:
        has_baseline_file = bool(settings.baseline) and stored is None
        main = _read_main(main_input, keep_order=has_baseline_file, progress=progress)
        last = _last_release(main_input, main, settings, stored)
    cases = main.release.cases
    _refuse_idle_thresholds(cases, last, settings)
    if last:
        baseline.refuse_other_question(cases, last.baseline.old)
    reading = _reading(main, last, settings)
    pa.default_memory_pool().release_unused()
    return Study(cases, reading, last.baseline if last else None, main.training)

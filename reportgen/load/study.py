"""Everything that the settings name, read into one Study."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import pyarrow as pa
from msgspec.structs import replace

from reportgen.core.data.cases import Cases, Study
from reportgen.core.result import Evaluation, InputFile, Reading
from reportgen.errors import InputError
from reportgen.load import baseline
from reportgen.load.baseline import LastRelease, OpenFiles
from reportgen.load.plan import vocabulary
from reportgen.load.plan.headers import baseline_options, input_options, truth_file_options
from reportgen.load.plan.read_plan import Evidence
from reportgen.load.plan.request import Request, input_request, with_id
from reportgen.load.plan.roles.case_columns import id_columns, infer_id
from reportgen.load.reader import Loaded, read
from reportgen.load.scan import shared_columns
from reportgen.load.scan.batches import Progress
from reportgen.load.scan.ids import repeats
from reportgen.load.scan.keys import has_key, with_key
from reportgen.load.sources.opening import opened_file, opened_input
from reportgen.load.sources.source import Source
from reportgen.load.thumbnails import with_thumbnails
from reportgen.load.truth_file import with_truth
from reportgen.settings import Settings

Stored = tuple[Evaluation, InputFile]


def with_inferred_id(request: Request, source: Source, truths: Source | None, old: Source | None) -> Request:
    """An id that only the rows of both files can show."""
    other = truths or old
    if request.id is not None or other is None or not source.has_rows:
        return request
    columns = shared_columns.key_among_ids(source, other)
    if not columns and not truths and not id_columns(source, source.sample):
        columns = shared_columns.reordered_names(source, other, request)
    return replace(with_id(request, columns), guessed={"id": Evidence.JOIN}) if columns else request


@contextmanager
def _opened(data: Any, settings: Settings, request: Request, baseline_path: str | None) -> Iterator[OpenFiles]:
    with ExitStack() as stack:
        source = stack.enter_context(opened_input(data, settings.input, input_options(settings)))
        truths = None
        if settings.truth_file:
            truths = stack.enter_context(opened_file(settings.truth_file, "truth", truth_file_options(settings)))
        old = None
        if baseline_path:
            old = stack.enter_context(opened_file(baseline_path, "baseline", baseline_options(settings)))
        request = with_inferred_id(request, source, truths, old)
        if old and has_key(old, request):
            old = with_key(old, request)
        yield OpenFiles(with_key(source, request), truths and with_key(truths, request), old, request)


def read_main(files: OpenFiles, keep_order: bool, progress: Progress | None) -> Loaded:
    if files.truths is None:
        return read(files.source, files.request, keep_order, progress)
    joined, request = with_truth(files.source, files.truths, files.request, progress)
    return read(joined, request, keep_order)


def _last_release(files: OpenFiles, main: Loaded, settings: Settings, stored: Stored | None) -> LastRelease | None:
    if stored:
        return baseline.from_result(*stored, main)
    if files.baseline:
        return baseline.from_file(files.baseline, files, main, settings)
    if main.baseline:
        name = settings.baseline_prediction or settings.baseline_score[0]
        return baseline.from_columns(name, main.release, main.baseline)
    return None


def _can_be_cut(release: Cases | Evaluation) -> bool:
    return isinstance(release, Cases) and bool(release.scores or release.sets) and not release.task.picks_one_of_many


def refuse_idle_thresholds(releases: Iterable[Cases], last: LastRelease | None, settings: Settings) -> None:
    needs = "needs two classes and a score for the positive one. Name that column with"
    if settings.threshold is not None and not any(map(_can_be_cut, releases)):
        raise InputError(f"--threshold {needs} --score.")
    if settings.baseline_threshold is not None and not (last and _can_be_cut(last.baseline.old)):
        raise InputError(f"--baseline-threshold {needs} --baseline-score.")


def _repeated_ids(main: Loaded, settings: Settings) -> int:
    if main.release.ids is not None:
        return repeats(main.release.ids)
    # It costs an engine another pass, which only a gate is worth.
    if main.source.has_rows or not settings.gate or settings.id or main.release.clusters:
        return 0
    case_id = infer_id(main.source, main.source.sample)
    return main.source.repeats(case_id.column) if case_id else 0


def _truth_name(main: Loaded) -> str | None:
    columns = main.columns.get("truth", [])
    return columns[0] if len(columns) == 1 and vocabulary.says_what_it_holds(columns[0]) else None


def reading_of(main: Loaded, last: LastRelease | None, settings: Settings) -> Reading:
    release = main.release
    inputs = list(main.source.inputs)
    notes = list(release.notes.as_release)
    if last:
        inputs += last.inputs
        notes += baseline.comparison_notes(release.cases, last)
    return Reading(
        inputs=inputs,
        read=main.as_read.mass.cases + sum(release.left_out.values()),
        left_out=release.left_out,
        notes=notes,
        weighted=release.cases.mass.weighted,
        duplicate_ids=_repeated_ids(main, settings),
        no_answer=release.no_answer,
        unknown_cells=release.cases.unknown_cells,
        truth_name=_truth_name(main),
    )


def load_study(
    data: Any,
    settings: Settings,
    stored: Stored | None,
    progress: Progress | None,
    gated_columns: Sequence[str] = (),
) -> Study:
    """`stored` is the baseline, where that is an earlier result. Columns that gates name are slices too."""
    if settings.inputs or settings.by or len(settings.prediction) > 1:
        raise InputError(
            "Several inputs, --by and a repeated --prediction are for several models. Run reportgen compare."
        )
    baseline_path = None if stored else settings.baseline
    with _opened(data, settings, input_request(settings, gated_columns), baseline_path) as files:
        main = read_main(files, keep_order=files.baseline is not None, progress=progress)
        last = _last_release(files, main, settings, stored)
    cases = with_thumbnails(main.release.cases, settings.input)
    refuse_idle_thresholds([cases], last, settings)
    reading = reading_of(main, last, settings)
    pa.default_memory_pool().release_unused()
    return Study(cases, reading, last.baseline if last else None, main.training, main.release.clusters)

"""Everything that the settings name, read into one Study."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import pyarrow as pa
from msgspec.structs import replace

from reportgen.core.data.cases import Cases, Study
from reportgen.core.result import Evaluation, InputFile, Note, Reading
from reportgen.errors import InputError
from reportgen.load import baseline, in_use
from reportgen.load.baseline import LastRelease, OpenFiles
from reportgen.load.plan import vocabulary
from reportgen.load.plan.headers import baseline_options, input_options, truth_file_options
from reportgen.load.plan.join_plan import OF_THE_TRUTH_FILE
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


def _latest_approved(approved: Sequence[Evaluation], main: Loaded) -> Stored | None:
    """Without a version, an earlier run on this very input is this release, and no baseline for it."""
    own = main.source.inputs[0].sha256
    for result in approved:
        origin = result.reading.inputs[0]
        if result.about.model_version or not own or origin.sha256 != own:
            return result, replace(origin, role="approved")
    return None


def _last_release(files: OpenFiles, main: Loaded, settings: Settings, stored: Stored | None) -> LastRelease | None:
    if stored:
        return baseline.from_result(*stored, main) if stored[0].has_truth else None
    if files.baseline:
        return baseline.from_file(files.baseline, files, main, settings)
    if main.baseline:
        name = settings.baseline_prediction or settings.baseline_score[0].removesuffix("_*")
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
    columns = [name.removesuffix(OF_THE_TRUTH_FILE) for name in main.columns.get("truth", [])]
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


def _reading_of_a_reference(main: Loaded, stored: Stored | None, settings: Settings) -> Reading:
    """Where nothing is compared with the baseline but the spread of the answers."""
    reading = reading_of(main, None, settings)
    lacks_approved = settings.baseline_approved and not (stored or settings.baseline)
    notes = [*reading.notes, Note("none_approved", assumed=True)] if lacks_approved else reading.notes
    return replace(reading, inputs=[*reading.inputs, *(stored[1:] if stored else ())], notes=notes)


def _without_truth(files: OpenFiles, main: Loaded, stored: Stored | None, settings: Settings) -> Study:
    old = None if stored else in_use.read_reference(files, settings)
    asked_before = old.as_read if old else None
    if like := stored[0] if stored else asked_before:
        main = read_main(replace(files, request=in_use.asked_like(files.request, like)), False, None)
    reference: Cases | Evaluation | None = main.baseline.cases if main.baseline else None
    reading = _reading_of_a_reference(main, stored, settings)
    if stored:
        reference = stored[0]
    elif old and old.output:
        reference, reading = old.output.cases, replace(reading, inputs=[*reading.inputs, old.source.inputs[0]])
    cases = main.release.cases
    if reference:
        baseline.refuse_other_question(cases, reference)
    assert main.output
    output = replace(main.output, of_baseline=reference)
    return Study(cases, reading, clusters=main.release.clusters, output=output, has_truth=False)


def _with_truth(files: OpenFiles, main: Loaded, stored: Stored | None, settings: Settings) -> Study:
    last = _last_release(files, main, settings, stored)
    cases = with_thumbnails(main.release.cases, settings.input)
    refuse_idle_thresholds([cases], last, settings)
    reference: Cases | Evaluation | None = stored[0] if stored else None
    if last is None:
        reading = _reading_of_a_reference(main, stored, settings)
    else:
        reading, reference = reading_of(main, last, settings), last.output or last.baseline.old
    output = main.output and replace(main.output, of_baseline=reference)
    return Study(cases, reading, last.baseline if last else None, main.training, main.release.clusters, output)


def load_study(
    data: Any,
    settings: Settings,
    stored: Stored | None,
    progress: Progress | None,
    gated_columns: Sequence[str] = (),
    approved: Sequence[Evaluation] = (),
) -> Study:
    """`stored` is the baseline, where that is an earlier result, and the first of `approved` wins over any baseline.

    Columns that gates name are slices too.
    """
    if settings.inputs or settings.by or len(settings.prediction) > 1:
        raise InputError(
            "Several inputs, --by and a repeated --prediction are for several models. Run reportgen compare."
        )
    baseline_path = None if stored else settings.baseline
    with _opened(data, settings, input_request(settings, gated_columns), baseline_path) as opened:
        files = in_use.knowing_the_baseline(opened, stored[0] if stored else next(iter(approved), None))
        main = read_main(files, keep_order=files.baseline is not None, progress=progress)
        stored = _latest_approved(approved, main) or stored
        if stored and stored[0].models:
            raise InputError("The baseline is a comparison of several models. Give one model's result or predictions.")
        study = (_with_truth if main.has_truth else _without_truth)(files, main, stored, settings)
    pa.default_memory_pool().release_unused()
    return study

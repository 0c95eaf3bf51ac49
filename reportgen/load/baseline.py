"""The last release: a stored result, a file of its predictions, or other columns of the input."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reportgen.core.data.cases import Baseline, Cases
from reportgen.core.result import Clusters, Evaluation, InputFile, Note, are_combined
from reportgen.core.tasks.task import task_of
from reportgen.errors import InputError, listed, quoted
from reportgen.load.meaning import pairing
from reportgen.load.meaning.release import Release
from reportgen.load.plan.join_keys import describing_columns
from reportgen.load.plan.request import Request, baseline_request
from reportgen.load.plan.vocabulary import role_of
from reportgen.load.reader import Loaded, read
from reportgen.load.scan.shared_columns import refuse_other_order, starting_differently
from reportgen.load.sources.source import Source
from reportgen.load.truth_file import with_truth
from reportgen.settings import Settings

THE_BASELINE = "The baseline"


class LastRelease(Struct, frozen=True):
    """The baseline, and what it adds to the account of the reading."""

    baseline: Baseline
    inputs: tuple[InputFile, ...] = ()
    notes: tuple[Note, ...] = ()
    output: Cases | None = None
    """Its answers to every case, where it was read from a file."""


class OpenFiles(Struct, frozen=True):
    """The input, any truth file and any baseline file, and what is asked of the input."""

    source: Source
    truths: Source | None
    baseline: Source | None
    request: Request


def _is_the_input(origin: InputFile, main: Loaded) -> bool:
    checksum = main.source.inputs[0].sha256
    return checksum is not None and origin.sha256 == checksum


def _without_prediction(release: Release) -> int:
    return release.no_answer.get("blank", 0) + release.left_out.get("no_prediction", 0)


def _refuse_other_unit(new: Clusters | None, old: Clusters | None) -> None:
    """Figures for patients and for their images differ even where the model is the same."""
    if are_combined(new) != are_combined(old):
        raise InputError(
            "The baseline cannot be compared: only one of the two was made with --combine, so their cases may differ. "
            "Make both alike, or give the baseline's predictions instead of its result."
        )


def from_result(result: Evaluation, file: InputFile, main: Loaded) -> LastRelease:
    if main.plan.shape.positive_from is not None and set(main.release.cases.classes).isdisjoint(result.classes):
        raise InputError(
            "The baseline was not made with this --positive-from. Make it so, or give its predictions instead."
        )
    refuse_other_question(main.release.cases, result)
    _refuse_other_unit(main.release.clusters, result.clusters)
    baseline = Baseline(
        result.about.model_version or file.name or "",
        "stored",
        result,
        blank=result.reading.without_prediction,
        same_input=any(_is_the_input(origin, main) for origin in result.reading.inputs[:1]),
    )
    return LastRelease(baseline, inputs=(file,))


def from_columns(name: str, new: Release, old: Release) -> LastRelease:
    refuse_other_question(new.cases, old.cases)
    baseline = replace(pairing.by_row(name, "columns", new, old), blank=_without_prediction(old))
    return LastRelease(baseline, notes=old.notes.as_baseline)


def _has_answers_alone(source: Source, request: Request) -> bool:
    if request.truth or request.matrix_rows:
        return False
    has_truth = any(role_of(column) in ("truth", "label") for column in source.sample if column != request.prediction)
    return not has_truth and any(map(role_of, source.sample))


def _with_cluster_of(truths: Source, request: Request, cluster: str | None) -> Request:
    """The file that gives a baseline its truth can give it the clusters too."""
    is_there = cluster is not None and cluster.casefold() in map(str.casefold, truths.sample)
    return replace(request, cluster=cluster) if is_there else request


def with_a_truth(source: Source, files: OpenFiles, main: Loaded, settings: Settings) -> tuple[Source, Request]:
    """Another model's table, with any truth that it lacks, and what is asked of it."""
    request = baseline_request(source, files.request, main.as_read, settings)
    if files.truths:
        request = _with_cluster_of(files.truths, request, files.request.cluster)
        source, request = with_truth(source, files.truths, request)
    elif main.plan.roles.id and _has_answers_alone(source, request):
        request = _with_cluster_of(files.source, request, files.request.cluster)
        source, request = with_truth(source, files.source, replace(request, truth=files.request.truth))
    return source, request


def _read_file(source: Source, files: OpenFiles, main: Loaded, settings: Settings) -> Loaded:
    source, request = with_a_truth(source, files, main, settings)
    try:
        return read(source, request, keep_order=True)
    except InputError as error:
        raise InputError(f"In the baseline: {error}") from None


def _refuse_truth_that_may_be_answers(new: Loaded, old: Loaded) -> None:
    """For a baseline whose truth disagrees with this release's."""
    columns = old.columns
    if "id" not in columns or "prediction" in columns or "truth" not in columns:
        return
    truth = columns["truth"][0]
    if role_of(truth) == "label" and [truth] != new.columns.get("truth"):
        raise InputError(
            f"In the baseline, {quoted(truth)} disagrees with the truth of the same ids. "
            f"If it is the old model's answer, add --baseline-prediction {truth}; otherwise rename it to truth."
        )


def _refuse_contradicted_position(source: Source, files: OpenFiles, main: Loaded) -> None:
    """Truths that agree row for row prove little where both files are sorted by them."""
    # Beside a truth file, a column of answers may be named after nothing but its label.
    answers = {*main.columns.get("prediction", ()), *main.columns.get("score", ()), *main.release.cases.classes}
    shared = [key for key in describing_columns(files.source, source, files.request) if key.in_answers not in answers]
    refuse_other_order(files.source, source, starting_differently(files.source, source, shared), files.request)


def _refuse_other_entities(baseline: Baseline, new: Cases, old: Cases, called: str) -> None:
    """The same tokens with the same tags make other entities in another order, or without their sentences."""
    is_same_test = baseline.pair and baseline.pair.new.mass.size == new.mass.size == old.mass.size
    if not is_same_test or new.spans is None:
        return
    if old.spans is None or not np.array_equal(np.bincount(new.spans.true), np.bincount(old.spans.true)):
        raise InputError(
            f"{called} has the same tokens, but they make other true entities. "
            "Give both files the same order of rows and the same column of sentences."
        )


def matched(source: Source, files: OpenFiles, main: Loaded, old: Loaded, called: str = THE_BASELINE) -> Baseline:
    """`old` was read from `source`, and messages say `called` for it."""
    refuse_other_question(main.release.cases, old.release.cases, called)
    name = source.inputs[0].name or ""
    if main.is_counts or old.is_counts:
        baseline = Baseline(name, "counts", old.release.cases)
    else:
        baseline = pairing.across_files(name, main.release, old.release)
    _refuse_other_entities(baseline, main.release.cases, old.release.cases, called)
    if baseline.basis == "position" and files.request.id is None:
        _refuse_contradicted_position(source, files, main)
    return baseline


def from_file(source: Source, files: OpenFiles, main: Loaded, settings: Settings) -> LastRelease:
    old = _read_file(source, files, main, settings)
    if not old.has_truth:
        raise InputError(
            f"The baseline {source.name} has no truth. Give it one, or give both files an id so that it can take ours."
        )
    baseline = matched(source, files, main, old)
    file = source.inputs[0]
    if baseline.basis == "other_truth":
        _refuse_truth_that_may_be_answers(main, old)
    baseline = replace(baseline, blank=_without_prediction(old.release), same_input=_is_the_input(file, main))
    return LastRelease(baseline, (file,), old.release.notes.as_baseline, old.output.cases if old.output else None)


def refuse_other_question(cases: Cases, old: Cases | Evaluation, called: str = THE_BASELINE) -> None:
    old_task = old.task if isinstance(old, Cases) else task_of(old)
    if cases.task.has_label_sets != old_task.has_label_sets:
        raise InputError(
            f"{called} cannot be compared: in one of the two, cases have several labels, and in the other one."
        )
    if set(cases.classes).isdisjoint(old.classes):
        raise InputError(
            f"{called} has other classes ({listed(old.classes, 6)}) than the rest ({listed(cases.classes, 6)}). "
            "Match them with --rename."
        )


def comparison_notes(cases: Cases, last: LastRelease) -> list[Note]:
    old = last.baseline.old
    was_weighted = old.mass.weighted if isinstance(old, Cases) else old.reading.weighted
    if last.baseline.pair is None and was_weighted != cases.mass.weighted:
        return [Note("weights_differ", assumed=True), *last.notes]
    return list(last.notes)

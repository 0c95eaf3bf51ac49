"""The figures of successive releases. Naming a release must not need numpy, so what does is imported late."""

import datetime
import re
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from reportgen.core.result import About, Clusters, Evaluation, Metrics, Note, Reading, Release, are_combined
from reportgen.core.review.question import Question
from reportgen.core.tasks.task import Task, task_of

MOST_RELEASES = 12


class Past(Struct, frozen=True):
    """What a history holds, and the notes from reading it."""

    results: Sequence[Evaluation] = ()
    notes: Sequence[Note] = ()


class ThisRelease(Struct, frozen=True):
    about: About
    task: Task
    question: Question
    cases: int
    metrics: Metrics
    shown: Sequence[str]
    """The metrics that the trend follows."""
    clusters: Clusters | None = None


def natural_order(text: str) -> list[tuple[int, str]]:
    """Sorts v2 before v10."""
    return [(int(part), "") if part.isdecimal() else (-1, part) for part in re.split(r"(\d{1,18})", text.casefold())]


def _key(about: About, reading: Reading) -> str:
    fingerprint = reading.inputs[0].sha256
    return about.model_version or (fingerprint[:16] if fingerprint else about.date.isoformat())


def release_key(result: Evaluation) -> str:
    """A release is its version or, without one, its input."""
    return _key(result.about, result.reading)


def first_run(result: Evaluation, earlier: Evaluation | None) -> Evaluation:
    """What the history keeps of a release: its newest figures under its first date, so a rerun keeps its place."""
    date = min(result.about.date, earlier.about.date) if earlier else result.about.date
    return replace(result, about=replace(result.about, date=date), trend=[])


def releases_up_to(current: ThisRelease, stored: Iterable[Evaluation]) -> list[Release]:
    """Releases of the same model and question, ending with this one. Nothing if it is the first."""
    runs = sorted((run for run in stored if _is_of_same_series(run, current)), key=lambda run: run.about.date)
    if not runs:
        return []
    current_key = _key(current.about, current.question.reading)
    latest_run = {release_key(run): run for run in runs}
    places = _places(runs, current_key, current.about)
    order = sorted(places, key=places.__getitem__)
    earlier = order[: order.index(current_key)][1 - MOST_RELEASES :]
    if not earlier:
        return []
    date = places[current_key][0]
    last = Release(current.about.model_version, date, current.cases, _shown(current.metrics, current), current=True)
    return [*(_earlier_release(latest_run[key], places[key][0], current) for key in earlier), last]


def _is_of_same_series(run: Evaluation, current: ThisRelease) -> bool:
    return (
        run.about.model == current.about.model
        and run.positive == current.question.positive
        and task_of(run).has_label_sets == current.task.has_label_sets
        and are_combined(run.clusters) == are_combined(current.clusters)
    )


def _places(
    runs: list[Evaluation], current_key: str, current: About
) -> dict[str, tuple[datetime.date, list[tuple[int, str]]]]:
    """What each release is sorted by: the date of its first run, so that a rerun keeps its place, then its version."""
    first_dates: dict[str, datetime.date] = {}
    versions = {}
    for key, about in [*((release_key(run), run.about) for run in runs), (current_key, current)]:
        first_dates.setdefault(key, about.date)
        versions[key] = natural_order(about.model_version or "")
    return {key: (date, versions[key]) for key, date in first_dates.items()}


def _shown(figures: Metrics, current: ThisRelease) -> Metrics:
    return {metric: figures[metric] for metric in current.shown if metric in figures}


def _earlier_release(run: Evaluation, date: datetime.date, current: ThisRelease) -> Release:
    from reportgen.core.review.comparison.alike import as_asked_now

    figures = as_asked_now(run, current.question).figures
    return Release(run.about.model_version, date, run.cases, _shown(figures.metrics, current))

"""The figures of successive releases. Naming a release must not need numpy, so what does is imported late."""

import datetime
import re
from collections.abc import Iterable, Sequence
from typing import Literal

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
    verdict: Literal["pass", "fail"] | None = None
    has_periods: bool = False


def natural_order(text: str) -> list[tuple[int, str]]:
    """Sorts v2 before v10."""
    return [(int(part), "") if part.isdecimal() else (-1, part) for part in re.split(r"(\d{1,18})", text.casefold())]


def _key(about: About, reading: Reading, has_periods: bool) -> str:
    if has_periods:
        return about.model_version or ""
    fingerprint = reading.inputs[0].sha256
    return about.model_version or (fingerprint[:16] if fingerprint else about.date.isoformat())


def release_key(result: Evaluation) -> str:
    """A release is its version or, without one, its input. Periods without a version are all of one release."""
    return _key(result.about, result.reading, bool(result.periods))


def first_run(result: Evaluation, earlier: Evaluation | None) -> Evaluation:
    """What the history keeps of a release: its newest figures under its first date, so a rerun keeps its place."""
    date = min(result.about.date, earlier.about.date) if earlier else result.about.date
    return replace(result, about=replace(result.about, date=date), trend=[])


def releases_up_to(current: ThisRelease, stored: Iterable[Evaluation]) -> list[Release]:
    """Releases of the same model and question, ending with this one. Nothing if it is the first."""
    runs = sorted((run for run in stored if run.has_truth and _is_of_same_series(run, current)), key=_date)
    if not runs:
        return []
    current_key = _key(current.about, current.question.reading, current.has_periods)
    latest_run = _latest_runs(runs)
    places = _places(runs, current_key, current.about)
    order = sorted(places, key=places.__getitem__)
    earlier = order[: order.index(current_key)][1 - MOST_RELEASES :]
    if not earlier:
        return []
    date = places[current_key][0]
    last = Release(
        current.about.model_version, date, current.cases, _shown(current.metrics, current), True, current.verdict
    )
    return [*(_earlier_release(latest_run[key], places[key][0], current) for key in earlier), last]


def runs_of_this_version(stored: Iterable[Evaluation], about: About, positive: str | None) -> list[Evaluation]:
    """Oldest first. Another version is another model, whose periods say nothing of this one's decline."""
    runs = [
        run
        for run in stored
        if (run.about.model, run.about.model_version, run.positive) == (about.model, about.model_version, positive)
    ]
    return sorted(runs, key=_date)


def approved_before(stored: Iterable[Evaluation], current: About, is_in_use: bool) -> list[Evaluation]:
    """This model's earlier releases that met their gates, the latest first. A release in use has its own test too."""
    runs = sorted((run for run in stored if run.about.model == current.model and run.has_truth), key=_date)
    current_key = current.model_version or "(this one)"
    places = _places(runs, current_key, current)
    latest_run = _latest_runs(runs)
    earlier = [key for key in latest_run if places[key] <= places[current_key]]
    if current_key in latest_run and (latest_run[current_key].periods or not is_in_use):
        earlier.remove(current_key)
    return [
        latest_run[key] for key in sorted(earlier, key=places.__getitem__)[::-1] if latest_run[key].verdict == "pass"
    ]


def _latest_runs(runs: list[Evaluation]) -> dict[str, Evaluation]:
    """A release's own test stands for it, whatever came of its periods in use."""
    return {release_key(run): run for run in sorted(runs, key=lambda run: not run.periods)}


def _date(run: Evaluation) -> datetime.date:
    return run.about.date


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
    return Release(run.about.model_version, date, run.cases, _shown(figures.metrics, current), verdict=run.verdict)

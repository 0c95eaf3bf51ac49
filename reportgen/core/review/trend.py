"""The figures of successive releases."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from reportgen.core.result import Evaluation, Metrics, Release
from reportgen.core.tasks.task import task_of

MOST_RELEASES = 12


def natural_order(text: str) -> list[tuple[int, str]]:
    """Sorts v2 before v10."""
    return [(int(part), "") if part.isdecimal() else (-1, part) for part in re.split(r"(\d{1,18})", text.casefold())]


def release_key(result: Evaluation) -> str:
    """A release is its version or, without one, its input."""
    fingerprint = result.reading.inputs[0].sha256
    return result.about.model_version or (fingerprint[:16] if fingerprint else result.about.date.isoformat())


def first_run(result: Evaluation, earlier: Evaluation | None) -> Evaluation:
    """What the history keeps of a release: its newest figures under its first date, so a rerun keeps its place."""
    date = min(result.about.date, earlier.about.date) if earlier else result.about.date
    return replace(result, about=replace(result.about, date=date), trend=[])


def _comparable_figures(release: Evaluation, result: Evaluation) -> Metrics:
    from reportgen.core.review.alike import Question, as_asked_now  # It needs numpy, which naming a release does not.

    question = Question(result.positive, result.background, result.beta, result.prevalence, False, result.reading)
    figures = result.metrics if release is result else as_asked_now(release, question).figures.metrics
    return {metric: figures[metric] for metric in (*result.headline, result.primary) if metric in figures}


def trend(result: Evaluation, stored: Iterable[Evaluation]) -> list[Release]:
    """Releases of the same model and question, up to this one. A release that was run again keeps its first place."""
    question = (result.about.model, result.positive, task_of(result).has_label_sets)
    runs = [one for one in stored if (one.about.model, one.positive, task_of(one).has_label_sets) == question]
    runs.sort(key=lambda one: one.about.date)
    latest = {release_key(one): one for one in [*runs, result]}
    first_date = {release_key(one): one.about.date for one in [result, *reversed(runs)]}
    order = sorted(latest, key=lambda key: (first_date[key], natural_order(latest[key].about.model_version or "")))
    releases = [
        Release(
            latest[key].about.model_version,
            first_date[key],
            latest[key].cases,
            _comparable_figures(latest[key], result),
            latest[key] is result,
        )
        for key in order[: order.index(release_key(result)) + 1][-MOST_RELEASES:]
    ]
    return releases if len(releases) > 1 else []

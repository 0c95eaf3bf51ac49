"""Puts together the periods, the move from the reference, and the findings about them."""

import datetime
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from reportgen.core.data.cases import Cases, Output
from reportgen.core.measurement.groups import groups
from reportgen.core.metrics.definition import Metric
from reportgen.core.metrics.of_scores import PSI
from reportgen.core.metrics.shares import BASE_RATE, SELECTION_RATE
from reportgen.core.result import Evaluation, Finding, Metrics, Move, Period, Profile, Reference, Watch, undefined
from reportgen.core.watch.calendar import key_of
from reportgen.core.watch.decline import clearest_fall
from reportgen.core.watch.profiles import profile_of, sorted_scores, stored_profile
from reportgen.core.watch.stability import gravity, move_from

MOST_EARLIER_PERIODS = 36


class Watched(Struct, frozen=True):
    watch: Watch
    periods: dict[str, Period]
    metrics: Metrics
    """Those that need no truth."""


def _profile(cases: Cases) -> Profile:
    return profile_of(cases, sorted_scores(cases))


def _moved(cases: Cases, reference: Reference | None, period: datetime.date | None) -> tuple[Profile, Move | None]:
    scores = sorted_scores(cases)
    profile = profile_of(cases, scores)
    if reference is None or (period and period == reference.period):
        return profile, None
    return profile, move_from(reference.profile, profile, scores, cases.task.has_label_sets, period)


def _truthless(profile: Profile, move: Move | None) -> Metrics:
    flagged = {SELECTION_RATE.id: profile.flagged} if profile.flagged else {}
    return flagged | {PSI.id: move.psi if move else undefined(PSI.why_undefined)}


def _by_period(cases: Cases) -> dict[datetime.date, Cases]:
    dated = cases.by(cases.period) if cases.period else ()
    return {datetime.date.fromisoformat(start): members for start, members in dated if start}


def _reference(
    output: Output, by_period: dict[datetime.date, Cases], stored: Sequence[Reference], fewest: int
) -> Reference | None:
    """The baseline, or else the first period that is large enough, here or in the history."""
    old = output.of_baseline
    if old is not None:
        return Reference(None, stored_profile(old) if isinstance(old, Evaluation) else _profile(old))
    first = next((start for start, cases in by_period.items() if cases.mass.cases >= fewest), None)
    earlier = [one for one in stored if one.period and (first is None or one.period < first)]
    if earlier:
        return min(earlier, key=lambda one: one.period or datetime.date.max)
    return Reference(first, _profile(by_period[first])) if first else None


def _earlier_periods(runs: Sequence[Evaluation], before: datetime.date) -> dict[str, Period]:
    """Each as the run with most of its truths has it."""
    every = [(key, period) for run in runs for key, period in run.periods.items() if period.start < before]
    fullest = dict(sorted(every, key=lambda entry: (entry[1].judged, entry[1].cases)))
    in_order = sorted(fullest.items(), key=lambda entry: entry[1].start)[-MOST_EARLIER_PERIODS:]
    return {key: replace(period, from_history=True) for key, period in in_order}


def watched(output: Output, followed: Sequence[Metric], runs: Sequence[Evaluation], fewest: int) -> Watched:
    """`runs` are the history's results for this model and version, oldest first."""
    by_period = _by_period(output.cases)
    runs = [run for run in runs if run.watch and run.watch.length == output.length]
    stored = [run.watch.reference for run in runs if run.watch and run.watch.reference]
    reference = _reference(output, by_period, stored, fewest)
    is_of_baseline = reference is not None and reference.period is None
    profile, move = _moved(output.cases, reference if is_of_baseline else None, None)
    if output.length is None or not by_period:
        return Watched(Watch(profile, None, reference, move), {}, _truthless(profile, move))

    labelled = output.labelled
    judged = groups(labelled, labelled.period, [*followed, BASE_RATE], 0) if labelled and labelled.period else {}
    periods, latest = _earlier_periods(runs, min(by_period)), None
    for start, cases in by_period.items():
        own_profile, own_move = _moved(cases, reference, start)
        latest = own_move if own_profile.cases >= fewest else latest
        group = judged.get(start.isoformat())
        periods[key_of(start, output.length)] = Period(
            start=start,
            cases=own_profile.cases,
            judged=group.cases if group else 0,
            is_complete=group is not None and start.isoformat() not in output.incomplete,
            metrics=(group.metrics if group else {}) | _truthless(own_profile, own_move),
        )
    return Watched(
        Watch(profile, output.length, reference, latest or move), periods, _truthless(profile, move or latest)
    )


def shift(watch: Watch) -> list[Finding]:
    severity = gravity(watch.move)
    return [Finding("shift", severity, watch.move.cases)] if severity and watch.move else []


def decline(periods: dict[str, Period], metrics: Sequence[str], fewest: int) -> list[Finding]:
    fall = clearest_fall(list(periods.values()), metrics, fewest)
    if fall is None:
        return []
    keys = {period.start: key for key, period in periods.items()}
    facts = {
        "metric": fall.metric,
        "latest": [keys[period.start] for period in fall.latest],
        "earlier": len(fall.earlier),
        "new": fall.change.new,
        "old": fall.change.old,
    }
    return [Finding("decline", "serious", sum(period.judged for period in fall.latest), facts)]

"""How a model's scores and answers are spread, from its cases or from a stored result."""

import numpy as np
from msgspec.structs import replace

from reportgen.core.data.cases import Cases
from reportgen.core.data.ranking import Sorted, tenth_edges
from reportgen.core.data.table import Table
from reportgen.core.metrics.shares import SELECTION_RATE
from reportgen.core.result import Estimate, Evaluation, Profile
from reportgen.core.tasks.task import task_of
from reportgen.core.uncertainty.choice import uncertainty_of
from reportgen.core.uncertainty.interface import GROUP_EFFORT
from reportgen.core.uncertainty.intervals import bounded, wilson


def _scale(scale: str, positive: str | None, is_negated: bool) -> str:
    return f"{scale}, {'low' if is_negated else 'high'} for {positive}"


def sorted_scores(cases: Cases) -> Sorted | None:
    """Only a lone score has one spread."""
    scored = cases.scored()
    if not cases.task.is_yes_or_no or not scored.scores or not scored.mass.size:
        return None
    return Sorted(scored.scores.values[0], lambda rows: np.ones(scored.mass.take(rows).size, bool), scored.mass)


def _flagged(table: Table) -> Estimate | None:
    """Of the cases that got an answer. Otherwise blanks would look like a fall in flags."""
    answered = table.cases.answered()
    if not answered.mass.size:
        return None
    table = table if answered is table.cases else Table.of(answered) or table
    estimates = uncertainty_of(table.cases).label_estimates(table, [SELECTION_RATE], False, GROUP_EFFORT)
    return estimates.metrics.get(SELECTION_RATE.id)


def profile_of(cases: Cases, scores: Sorted | None) -> Profile:
    """With clusters, each counts as one case, which is cautious."""
    table = Table.of(replace(cases, spans=None))
    mass = table.mass if table else cases.mass
    total = float(mass.weights.sum())
    given = zip(cases.classes, table.totals.predicted.tolist(), strict=False) if table else ()
    profile = Profile(
        cases=mass.cases,
        independent=min(total**2 / float(mass.squares.sum()), cases.cluster_count),
        answers={name: weight / total for name, weight in given if weight},
        flagged=_flagged(table) if table else None,
        threshold=cases.written_threshold,
    )
    if scores is None or cases.scores is None:
        return profile
    edges = tenth_edges([scores])
    shares = np.diff(scores.at_least(edges), prepend=0) / scores.weight
    scale = _scale(cases.scores.scale, cases.name_of(cases.positive), cases.scores.is_negated)
    scored = cases.scored().mass.cases
    return replace(
        profile,
        independent=profile.independent * scored / mass.cases,
        scale=scale,
        edges=edges.tolist(),
        shares=shares.tolist(),
        unscored=mass.cases - scored,
    )


def stored_profile(result: Evaluation) -> Profile:
    """A result that followed no output has its tenths and counts. One from before the tenths has its counts alone."""
    if result.watch:
        return result.watch.profile
    independent = result.clusters.count if result.clusters else result.cases
    total = result.overall.total if result.overall else 0
    answers = {name: counts.predicted / total for name, counts in result.counts.items() if total and counts.predicted}
    flagged = None
    if result.overall and result.positive is not None:
        share = answers.get(result.positive, 0.0) / (sum(answers.values()) or 1)
        flagged = bounded(share, *wilson(share, independent))
    profile = Profile(result.cases, independent, answers, flagged, result.threshold)
    if not result.scores or not result.scores.tenths or not task_of(result).is_yes_or_no:
        return profile
    tenths = result.scores.tenths
    return replace(
        profile,
        scale=_scale(result.scores.scale, result.positive, result.low_is_positive),
        edges=[-tenth.last if result.low_is_positive else tenth.last for tenth in tenths],
        shares=[tenth.cases / sum(other.cases for other in tenths) for tenth in tenths],
    )

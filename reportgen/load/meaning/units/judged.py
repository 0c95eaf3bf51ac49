"""From a release that was read row by row to the one that is judged."""

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from reportgen.core.data.cases import NO_ANSWER, Cases
from reportgen.core.result import Clusters
from reportgen.errors import InputError
from reportgen.load.meaning.release import Release
from reportgen.load.meaning.scores.cutting import derived_note
from reportgen.load.meaning.units.clusters import Clustered
from reportgen.load.meaning.units.combining import combined
from reportgen.load.meaning.units.entities import as_entities
from reportgen.load.meaning.units.grades import as_grades, cut_in_two
from reportgen.load.notes import Notes, note
from reportgen.load.plan.read_plan import ReadPlan, Role
from reportgen.load.plan.vocabulary import cluster_noun
from reportgen.load.scan.rows import Rows


def as_judged(release: Release, rows: Rows, plan: ReadPlan, clusters: Clustered | None, has_rows: bool) -> Release:
    if clusters:
        release = _in_clusters(release, plan, clusters)
    if plan.is_tagged:
        cases, notes = as_entities(release.cases, rows, release.places, plan, has_rows)
        earlier = release.notes.without("positive", "positive_assumed") if cases.spans else release.notes
        release = replace(release, cases=cases, notes=earlier + notes)
    if plan.shape.is_ordered:
        release = replace(release, cases=as_grades(release.cases, plan))
    if plan.shape.positive_from is not None:
        release = replace(release, cases=cut_in_two(release.cases, plan))
    return _one_for_each_cluster(release, plan, clusters) if plan.shape.combine else release


def _in_clusters(release: Release, plan: ReadPlan, clusters: Clustered) -> Release:
    role = plan.roles.cluster
    assert role
    cases = replace(
        release.cases, clusters=clusters.codes if release.places is None else clusters.codes[release.places]
    )
    are_sentences = plan.is_tagged and role.column == plan.roles.sentence
    described = Clusters(role.column, cases.cluster_count, "sentence" if are_sentences else cluster_noun(role.column))
    release = replace(release, cases=cases, clusters=described)
    if not role.is_told and not are_sentences:
        release = replace(release, notes=release.notes + note("cluster_inferred", column=role.column))
    case_id = plan.roles.id
    if case_id and case_id.column == role.column and described.count < cases.mass.cases:
        return _without_id(release, case_id)
    return release


def _without_id(release: Release, case_id: Role) -> Release:
    """What names a cluster tells no cases apart, and is shown only to someone who called it the id."""
    origins = release.cases.origins
    if origins and not case_id.is_told:
        shown = {name: cells for name, cells in origins.shown.items() if name != case_id.column}
        origins = replace(origins, shown=shown, id_column=None)
    return replace(release, cases=replace(release.cases, origins=origins), ids=None)


def _notes_on_means(notes: Notes, cases: Cases) -> Notes:
    """Answers are made anew from the mean scores, even where each row had its own."""
    origin = note("ranking_only") if cases.prediction is None else derived_note(cases.written_threshold)
    return notes.without("predictions_kept", "predictions_derived", "ranking_only") + origin


def _one_for_each_cluster(release: Release, plan: ReadPlan, clusters: Clustered | None) -> Release:
    """Each is then known by its cluster, which pairs it with the last release's."""
    how = plan.shape.combine
    if not (how and clusters and release.clusters):
        raise InputError("--combine needs to know which rows belong together. Name that column with --cluster.")
    cases, numbers = combined(release.cases, how, release.clusters.column, plan.question.threshold)
    names = clusters.names.take(pa.array(numbers, mask=numbers >= len(clusters.names)))
    unanswered = 0 if cases.prediction is None else int(np.count_nonzero(cases.prediction == NO_ANSWER))
    return replace(
        release,
        cases=cases,
        notes=_notes_on_means(release.notes, cases) if how == "mean" else release.notes,
        places=numbers,
        ids=names,
        no_answer={next(iter(release.no_answer), "blank"): unanswered} if unanswered else {},
        clusters=replace(release.clusters, combined=how, rows=release.cases.mass.cases),
    )

"""Reads one release's answers, with each check as soon as what it needs is known."""

from msgspec.structs import replace

from reportgen.errors import InputError
from reportgen.load.checks.codings import check_coding_of_vectors, check_codings
from reportgen.load.checks.scores import check_scores
from reportgen.load.checks.stacks import check_stacks
from reportgen.load.checks.truth import check_for_a_likelier_truth, check_truth, check_truth_beside_confidence
from reportgen.load.meaning.labels.columns import read_labels
from reportgen.load.meaning.release import Release, read_release
from reportgen.load.plan.read_plan import ReadPlan
from reportgen.load.scan.rows import Rows
from reportgen.load.sources.source import Source


def _agreeing(rows: Rows, plan: ReadPlan) -> float:
    try:
        pairs = read_labels(rows, plan).pairs
    except InputError:
        return -1  # Any reading that works is better.
    return pairs.agreeing if pairs else 0


def _in_its_own_coding(rows: Rows, plan: ReadPlan) -> ReadPlan:
    """A baseline may share this release's coding or the truth's, so it is renamed unless that makes it worse."""
    is_surely_meant = plan.question.is_for_the_input and not plan.question.is_one_of_several
    if is_surely_meant or not plan.labels.rename_prediction:
        return plan
    as_written = replace(plan, labels=replace(plan.labels, rename_prediction={}))
    return as_written if _agreeing(rows, as_written) > _agreeing(rows, plan) else plan


def checked_answers(rows: Rows, plan: ReadPlan) -> Release:
    """For answers whose truth and rows have been checked already."""
    if plan.is_multi_label:
        return read_release(rows, plan)
    plan = _in_its_own_coding(rows, plan)
    labels = read_labels(rows, plan)
    check_codings(labels, plan)
    return read_release(rows, plan, labels)


def checked_release(source: Source, rows: Rows, plan: ReadPlan) -> Release:
    check_stacks(source, rows, plan)
    check_for_a_likelier_truth(source, plan)
    check_truth_beside_confidence(source, rows, plan)
    release = checked_answers(rows, plan)
    check_truth(source, rows, release.cases, plan)
    if not plan.is_multi_label:
        check_scores(release.cases, rows, release.places, plan)
        check_coding_of_vectors(release.cases, plan)
    return release

"""Takes one source through plan, scan and meaning, with an account of every row."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reportgen.core.data.cases import Cases, Coded, Output
from reportgen.errors import ColumnError, InputError, NothingToJudgeError, listed, quoted
from reportgen.load.checks.checked import checked_answers, checked_release
from reportgen.load.meaning.one_hot import decode_one_hot
from reportgen.load.meaning.release import Release, labels_in, read_release
from reportgen.load.meaning.splits import Split, split_rows
from reportgen.load.meaning.time.output import answers_to_all, has_truth
from reportgen.load.meaning.time.periods import followed, periods_of, without_pending
from reportgen.load.meaning.units.clusters import clustered
from reportgen.load.meaning.units.judged import as_judged
from reportgen.load.notes import NO_NOTES, assumption, note
from reportgen.load.plan.matrix.counts import as_counts, counts_request
from reportgen.load.plan.read_plan import NO_TRUTH, Evidence, ReadPlan
from reportgen.load.plan.request import Request, baseline_question, same_question, training_question
from reportgen.load.plan.resolve import resolve, with_all_labels, with_true_labels
from reportgen.load.scan.batches import Progress
from reportgen.load.scan.rows import Rows, Scan, scan_rows
from reportgen.load.scan.sentences import as_tokens
from reportgen.load.scan.wanted import wanted_by
from reportgen.load.sources.source import Source, TooManyTalliesError
from reportgen.settings import NONE


class Loaded(Struct, frozen=True, kw_only=True):
    """All that one source holds."""

    source: Source
    """As it was scanned: joined to its truth, or a matrix as its table of counts."""
    plan: ReadPlan
    release: Release
    as_read: Cases
    """Its cases before any were combined or cut into two, which is how a baseline must be read."""
    baseline: Release | None
    """The last release, where its answers stand in other columns."""
    training: Cases | None
    output: Output | None = None
    has_truth: bool = True
    """If not, `release` holds the answers to every row."""

    @property
    def is_counts(self) -> bool:
        """Rows that stand for several cases cannot be paired with another file's."""
        return (self.plan.roles.count is not None or not self.source.has_rows) and not self.plan.shape.combine

    @property
    def columns(self) -> dict[str, list[str]]:
        return _users_columns(self.plan)


def _users_columns(plan: ReadPlan) -> dict[str, list[str]]:
    """The columns by role. A matrix has none that its author would know."""
    return {} if plan.roles.truth.evidence is Evidence.MATRIX else plan.roles.by_role()


def _as_rows_of_cases(source: Source, request: Request) -> tuple[Source, Request]:
    if tokens := as_tokens(source, request):
        return tokens, request
    counts = as_counts(source, request)
    if counts and request.lists_mistakes:
        raise InputError(f"{source.name} is a confusion matrix, so it has no single mistakes to list.")
    if counts:
        return counts, counts_request(request)
    if not any(source.sample.values()):
        raise InputError(f"{source.name} has no rows.")
    return source, request


def _could_hold_scores(source: Source, plan: ReadPlan, rows: Rows) -> bool:
    other_columns = len(rows.texts.keys() - {NO_TRUTH}) + len(rows.cells) + (1 if plan.roles.count else 0)
    return len(source.sample) > other_columns


def _first_scan(
    source: Source, request: Request, keep_order: bool, progress: Progress | None
) -> tuple[Request, ReadPlan, Scan]:
    """An engine groups by the cluster too. A guessed one that never repeats is none, and must not cost the report."""
    draft = resolve(source, request)
    try:
        return request, draft, scan_rows(source, wanted_by(draft, source, keep_order), progress)
    except TooManyTalliesError as error:
        cluster = draft.roles.cluster
        if cluster is None:
            raise
        if cluster.is_told or draft.roles.count or draft.shape.combine or source.repeats(cluster.column):
            raise InputError(
                f"{error} Rows with the same {quoted(cluster.column)} belong together, so each of its values needs "
                "tallies of its own. To take all rows as independent, which narrows the ranges, add --cluster none."
            ) from None
    return _first_scan(source, replace(request, cluster=NONE), keep_order, progress)


def _with_any_blank_truth(scan: Scan, plan: ReadPlan) -> Scan:
    if plan.roles.truth.column != NO_TRUTH:
        return scan
    blank = Coded(np.zeros(scan.rows.mass.size, np.int8), [""])
    return replace(scan, rows=replace(scan.rows, texts=scan.rows.texts | {NO_TRUTH: blank}))


def _plan_and_scan(
    source: Source, request: Request, keep_order: bool, progress: Progress | None
) -> tuple[ReadPlan, Scan]:
    """The source is scanned again only if a class beyond its first rows changes the columns that are needed."""
    request, draft, scan = _first_scan(source, request, keep_order, progress)
    scan = _with_any_blank_truth(scan, draft)
    plan = with_true_labels(draft, scan.rows.texts[draft.roles.truth.column].values)
    if _could_hold_scores(source, draft, scan.rows):
        plan = with_all_labels(plan, source, request, labels_in(scan.rows, draft))
    wanted = wanted_by(plan, source, keep_order)
    has_columns = wanted.numbers.keys() == scan.rows.numbers.keys() and wanted.texts.keys() <= scan.rows.texts.keys()
    if has_columns and (draft.is_tagged or not plan.is_tagged):
        return plan, scan
    return plan, _with_any_blank_truth(scan_rows(source, wanted, progress), plan)


def _plan_of_baseline_columns(plan: ReadPlan, cases: Cases, threshold: float | None) -> ReadPlan | None:
    if plan.roles.baseline is None:
        return None
    roles = replace(plan.roles, answers=plan.roles.baseline)
    return replace(plan, roles=roles, question=baseline_question(plan.question, cases, threshold))


def _training_cases(rows: Rows | None, plan: ReadPlan, cases: Cases, has_rows: bool) -> Cases | None:
    if rows is None:
        return None
    roles = replace(plan.roles, id=None, fold=None, slices=(), shown=(), image=None)
    plan = replace(plan, roles=roles, question=training_question(plan.question, cases))
    try:
        return as_judged(read_release(rows, plan), rows, plan, clustered(rows, plan), has_rows).cases
    except NothingToJudgeError:
        return None  # The model need not have been run on its training rows.


def _added_up(*accounts: Mapping[str, int]) -> dict[str, int]:
    total: Counter[str] = Counter()
    for account in accounts:
        total.update(account)
    return dict(total)


def read(source: Source, request: Request, keep_order: bool = False, progress: Progress | None = None) -> Loaded:
    """`keep_order` keeps single rows, so that they can be paired with another file's."""
    try:
        return _read(source, request, keep_order, progress)
    except ColumnError as error:
        raise InputError(f"{error} The columns are {listed(source.sample, 40)}.") from None


def _read(source: Source, request: Request, keep_order: bool, progress: Progress | None) -> Loaded:
    source, request = _as_rows_of_cases(source, request)
    plan, scan = _plan_and_scan(source, request, keep_order, progress)
    columns = _users_columns(plan)
    notes = source.notes + scan.notes + (note("columns", **columns) if columns else NO_NOTES) + plan.roles.notes
    left_out = _added_up(source.left_out, scan.left_out)
    rows, plan = decode_one_hot(scan.rows, plan, request.earlier_task)
    split = split_rows(rows, plan)
    del scan, rows  # Where there is a split, this frees the undivided rows.
    rows, length = split.held_out, None
    if dated := periods_of(rows, plan):
        period, length, date_notes = dated
        rows, notes = replace(rows, period=period), notes + date_notes
    read_rows = _with_truth if has_truth(rows, plan) else _without_truth
    loaded = read_rows(source, rows, plan, split, request)
    release = replace(
        loaded.release,
        left_out=_added_up(left_out, split.left_out, loaded.release.left_out),
        notes=notes + split.notes + loaded.release.notes,
    )
    return replace(loaded, release=release, output=loaded.output and replace(loaded.output, length=length))


def _judged(source: Source, rows: Rows, plan: ReadPlan, split: Split, request: Request) -> Loaded:
    as_read = checked_release(source, rows, plan)
    clusters = clustered(rows, plan)
    old = _plan_of_baseline_columns(plan, as_read.cases, request.baseline_threshold)
    return Loaded(
        source=source,
        plan=plan,
        release=as_judged(as_read, rows, plan, clusters, source.has_rows),
        as_read=as_read.cases,
        baseline=as_judged(checked_answers(rows, old), rows, old, clusters, source.has_rows) if old else None,
        training=_training_cases(split.training, plan, as_read.cases, source.has_rows),
    )


def _with_truth(source: Source, rows: Rows, plan: ReadPlan, split: Split, request: Request) -> Loaded:
    loaded = _judged(source, rows, plan, split, request)
    if not plan.timing.follows_output:
        return loaded
    everyone = labelled = loaded.release.cases
    same = replace(plan, question=same_question(plan.question, loaded.as_read))
    if loaded.release.left_out.keys() & {"no_truth", "no_labels"}:
        everyone = answers_to_all(rows, same, clustered(rows, plan), source.has_rows).cases
    output, pending = followed(everyone, labelled, plan)
    if pending:
        complete = without_pending(rows, pending)
        loaded = _judged(source, complete, plan, split, request)
        left_out = loaded.release.left_out | {"pending": rows.mass.cases - complete.mass.cases}
        loaded = replace(loaded, release=replace(loaded.release, left_out=left_out))
    return replace(loaded, output=output)


def _without_truth(source: Source, rows: Rows, plan: ReadPlan, split: Split, request: Request) -> Loaded:
    clusters = clustered(rows, plan)
    release = answers_to_all(rows, plan, clusters, source.has_rows)
    old_plan = _plan_of_baseline_columns(plan, release.cases, request.baseline_threshold)
    is_sure = plan.roles.truth.column != NO_TRUTH or plan.roles.truth.is_told or plan.timing.truth_is_known_absent
    return Loaded(
        source=source,
        plan=plan,
        release=replace(release, notes=release.notes + (NO_NOTES if is_sure else assumption("no_truth_column"))),
        as_read=release.cases,
        baseline=answers_to_all(rows, old_plan, clusters, source.has_rows) if old_plan else None,
        training=None,
        output=followed(release.cases, None, plan)[0],
        has_truth=False,
    )

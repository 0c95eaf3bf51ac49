"""Predictions and a truth file, as one table."""

from reportgen.errors import InputError
from reportgen.load.plan import join_keys
from reportgen.load.plan.join_keys import JoinKey
from reportgen.load.plan.join_plan import JoinPlan, plan_join
from reportgen.load.plan.request import Request
from reportgen.load.scan import joins, shared_columns
from reportgen.load.scan.batches import Progress
from reportgen.load.sources.row_numbers import with_index_like
from reportgen.load.sources.source import Source


def _key(answers: Source, truths: Source, request: Request) -> JoinKey | None:
    key = join_keys.find_key(answers, truths, request)
    if key or request.id is not None:
        return key
    key = joins.key_among_row_names(answers, truths, join_keys.row_name_keys(answers, truths, request))
    if key is None:
        join_keys.refuse_unshared_ids(answers, truths)
    return key


def _refuse_contradicted_position(answers: Source, truths: Source, plan: JoinPlan, request: Request) -> None:
    shared = join_keys.describing_columns(answers, truths, request)
    witnesses = [key for key in shared if key.in_truths not in plan.truth_columns]
    shared_columns.refuse_other_order(answers, truths, witnesses, request)


def with_truth(
    answers: Source, truths: Source, request: Request, progress: Progress | None = None
) -> tuple[Source, Request]:
    """The joined table, and what is asked of it."""
    answers, truths = with_index_like(answers, truths), with_index_like(truths, answers)
    join_keys.refuse_doubtful_header(answers, truths, request)
    plan = plan_join(answers, truths, _key(answers, truths, request), request)
    if plan.key is None and request.id is None:
        _refuse_contradicted_position(answers, truths, plan, request)
    try:
        return joins.join(answers, truths, plan, progress), plan.request
    except joins.AmbiguousIdError as error:
        flags = None if request.id_parts else shared_columns.id_flags(answers, truths, request, plan.truth_columns)
        advice = f" If it takes more to tell the cases apart, use {flags}." if flags else ""
        raise InputError(f"{error}{advice}") from None

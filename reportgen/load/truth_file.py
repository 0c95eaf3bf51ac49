"""Predictions and a truth file, as one table."""

from reportgen.load.plan import join_keys
from reportgen.load.plan.join_plan import plan_join
from reportgen.load.plan.request import Request
from reportgen.load.scan import joins
from reportgen.load.scan.batches import Progress
from reportgen.load.sources.source import Source


def with_truth(
    answers: Source, truths: Source, request: Request, progress: Progress | None = None
) -> tuple[Source, Request]:
    """The joined table, and what is asked of it."""
    join_keys.refuse_doubtful_header(answers, truths, request)
    key = join_keys.find_key(answers, truths, request)
    if key is None:
        key = joins.key_among_row_names(answers, truths, join_keys.shared_row_names(answers, truths, request))
    plan = plan_join(answers, truths, key, request)
    return joins.join(answers, truths, plan, progress), plan.request

"""Which table stands on page one, besides the criteria and the pinned figures."""

from collections.abc import Callable

from reportgen.core.review import judgements
from reportgen.core.review.conclusion import Conclusion, conclusion_of
from reportgen.document import limits
from reportgen.document.context import Context
from reportgen.document.model.tables import Table
from reportgen.document.summary.tables.answers import answers_table
from reportgen.document.summary.tables.classes import classes_table
from reportgen.document.summary.tables.groups import groups_table
from reportgen.document.summary.tables.kinds import entities_table, offsets_table
from reportgen.document.summary.tables.releases import releases_table
from reportgen.document.watch.tables import periods_table

Builder = Callable[[Context], Table | None]
OF_MISTAKES: tuple[Builder, ...] = (entities_table, offsets_table, classes_table)


def _latest_periods(context: Context) -> Table:
    fallen = [finding.facts["metric"] for finding in context.result.findings if finding.id == "decline"]
    flagged = ["selection_rate"] if context.result.positive and context.result.overall else []
    return periods_table(context, limits.PERIODS_ON_PAGE_ONE, [*flagged, fallen[0]], as_mistakes=True)


def most_useful_table(context: Context, conclusion: Conclusion) -> Table | None:
    """The one that bears out the conclusion. Failing that, and if there are no criteria, the first that can be had."""
    result = context.result
    builders: list[Builder]
    if conclusion.finding and conclusion.finding.id == "weak_slice":
        builders = [groups_table]
    elif judgements.has_finding(result, "decline"):
        builders = [_latest_periods]
    elif conclusion.topic == "release":
        builders = [releases_table]
    else:
        builders = []
    if not result.gates:
        groups_first = context.task.is_yes_or_no or judgements.has_finding(result, "weak_slice")
        of_parts = [groups_table, *OF_MISTAKES] if groups_first else [*OF_MISTAKES, groups_table]
        builders += [releases_table, *of_parts, answers_table]
    return next(filter(None, (build(context) for build in builders)), None)


def unless_on_page_one(context: Context, table: Table | None) -> list[Table]:
    return [table] if table and table != most_useful_table(context, conclusion_of(context.result)) else []

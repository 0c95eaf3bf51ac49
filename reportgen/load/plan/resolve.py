"""From a source and what is asked of it to its ReadPlan."""

from collections.abc import Collection

from msgspec.structs import replace

from reportgen.load.plan.read_plan import ReadPlan
from reportgen.load.plan.request import Request
from reportgen.load.plan.roles.assign import assign_roles
from reportgen.load.plan.samples import holds_label_lists
from reportgen.load.plan.tags import are_tags, refuse_lower_case, refuse_strays
from reportgen.load.sources.source import Source
from reportgen.load.texts import clean


def resolve(source: Source, request: Request) -> ReadPlan:
    roles = assign_roles(source, request)
    labelled = [column for column in roles.label_columns if any(source.sample.get(column, ()))]
    has_lists = bool(labelled) and holds_label_lists(source, labelled[0])
    is_multi_label = bool(roles.indicators or request.labels.separator) or has_lists
    plan = ReadPlan(
        roles=roles,
        labels=request.labels,
        question=request.question,
        shape=request.shape,
        timing=request.timing,
        is_multi_label=is_multi_label,
        is_tagged=False,
        numbers_rows=request.lists_mistakes,
        held_out=request.held_out,
        bins=request.bins,
        orders=source.orders,
    )
    return with_true_labels(plan, source.sample.get(roles.truth.column, ()))


def with_true_labels(plan: ReadPlan, texts: Collection[str]) -> ReadPlan:
    """The first rows of tagged tokens may all be outside any entity."""
    rules = plan.labels
    if plan.is_multi_label or plan.shape.is_ordered or rules.exact:
        return plan
    labels = {rules.renamed(label) for label in set(map(clean, set(texts))) - rules.absent}
    refuse_lower_case(labels)
    refuse_strays(labels)
    return replace(plan, is_tagged=are_tags(labels))


def with_all_labels(plan: ReadPlan, source: Source, request: Request, labels: Collection[str]) -> ReadPlan:
    """The first rows may not show every class, and score columns are found by their classes' names."""
    return replace(plan, roles=assign_roles(source, request, labels))

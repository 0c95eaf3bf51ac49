"""The threshold slider, and the whole tables of classes and groups. Each is a list of one block, or of none."""

from collections.abc import Sequence

from reportgen.core.result import Estimate, Metrics, Stops
from reportgen.document.context import Context
from reportgen.document.model.blocks import Block
from reportgen.document.model.controls import Slider, SortableCell, SortableRow, Stop, WholeTable
from reportgen.document.model.text import Text
from reportgen.document.words import numbers

NO_FIGURE = SortableCell("–", None)


def slider(context: Context, stops: Stops | None) -> list[Block]:
    if context.medium != "html" or stops is None:
        return []
    say = context.phrases("controls")
    positives = stops.found[0] + stops.missed[0]
    wholes = (positives, positives, max(stops.false_alarms) or 1)

    def stop(threshold: float, *counts: float) -> Stop:
        shares = tuple(round(count / whole, 3) for count, whole in zip(counts, wholes, strict=True))
        return Stop(numbers.exact(threshold), tuple(map(numbers.count, counts)), shares)

    block = Slider(
        title=say("slider_title"),
        label=say("threshold"),
        counted=(say("found"), say("missed"), say("false_alarms")),
        stops=tuple(map(stop, stops.threshold, stops.found, stops.missed, stops.false_alarms)),
        start=stops.start,
        note=say("slider_note"),
    )
    return [block]


def _count(count: float) -> SortableCell:
    return SortableCell(numbers.count(count), count)


class _Figures:
    """Words the same few metrics for many rows. A template is too slow to call for each of them."""

    def __init__(self, context: Context, metric_ids: Sequence[str]) -> None:
        self._metric_ids = metric_ids
        self._between = str(context.wording.common("span", low="{}", high="{}"))
        self._seen: dict[tuple[str, Estimate], SortableCell] = {}
        self.headings = tuple(context.metric(metric_id).title for metric_id in metric_ids)

    def of(self, estimates: Metrics) -> list[SortableCell]:
        return [self._cell(metric_id, estimates.get(metric_id)) for metric_id in self._metric_ids]

    def _cell(self, metric_id: str, estimate: Estimate | None) -> SortableCell:
        if estimate is None or estimate.value is None:
            return NO_FIGURE
        if (metric_id, estimate) not in self._seen:
            low, high = estimate.low, estimate.high
            note = "" if low is None or high is None else self._between.format(*numbers.ends(low, high, metric_id))
            cell = SortableCell(numbers.figure(estimate.value, metric_id), round(estimate.value, 6), note)
            self._seen[metric_id, estimate] = cell
        return self._seen[metric_id, estimate]


def _whole_table(context: Context, title: Text, headings: tuple[Text, ...], rows: list[SortableRow]) -> list[Block]:
    say = context.phrases("controls")
    words = {"filter_label": say("filter"), "show_all": say("show_all"), "no_match": say("no_match")}
    return [WholeTable(title=title, headings=headings, rows=tuple(rows), **words)]


def whole_classes(context: Context, labels: list[str], metric_ids: Sequence[str]) -> list[Block]:
    if context.medium != "html" or not labels:
        return []
    result = context.result
    figures = _Figures(context, metric_ids)
    rows = []
    for label in labels:
        counts = result.counts[label]
        cells = (*map(_count, (counts.tp, counts.fn, counts.fp)), *figures.of(result.per_class[label]))
        rows.append(SortableRow((result.about.names.get(label, label),), cells))
    columns = context.phrases("sections/classes").columns("class", "found", "missed", "false_alarms")
    headings = (*(column.heading for column in columns), *figures.headings)
    return _whole_table(context, context.phrases("controls")("classes_title", count=len(rows)), headings, rows)


def whole_groups(context: Context, metric_ids: Sequence[str]) -> list[Block]:
    if context.medium != "html":
        return []
    say = context.phrases("controls")
    figures = _Figures(context, metric_ids)
    rows = [
        SortableRow((column, value), (_count(group.cases), *figures.of(group.metrics)))
        for column, groups in context.result.slices.items()
        for value, group in groups.items()
    ]
    columns = context.phrases("groups").columns("group", "size")
    headings = (say("column"), *(column.heading for column in columns), *figures.headings)
    return _whole_table(context, say("groups_title", count=len(rows)), headings, rows)

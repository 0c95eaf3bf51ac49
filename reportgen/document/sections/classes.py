"""Class by class, and the averages over the classes."""

from reportgen.core.metrics.catalogue import metric_named
from reportgen.core.result import Evaluation
from reportgen.core.review import judgements
from reportgen.document import controls, limits, parts
from reportgen.document.contents import class_table
from reportgen.document.context import Context
from reportgen.document.model.blocks import KeptTogether, Paragraph, Section
from reportgen.document.model.tables import Column, Number, Plot, Row, RowName, Table, Words
from reportgen.document.model.text import EMPTY, literal
from reportgen.document.words import numbers
from reportgen.document.words.phrasebook import Phrasebook

FIRST_AVERAGED = ("recall", "precision", "f1")


def build(context: Context) -> Section:
    say = context.phrases("sections/classes")
    found_least = judgements.classes_by_share_found(context.result)
    weakest = list(dict.fromkeys(found_least + context.result.weakest))
    if len(weakest) > limits.CLASSES:
        shown = weakest[: limits.WEAKEST_OF_MANY_CLASSES]
        file = parts.attachment(context, class_table(context.result))
        introduction = say("introduction_to_some", shown=len(shown), total=len(weakest), file=file)
    else:
        shown = weakest
        introduction = say("introduction")
    tokens = context.of_rows
    averages = _averages(tokens, tokens.phrases("sections/classes"))
    has_ranking = weakest and "roc_auc" in context.result.per_class[weakest[0]]
    metric_ids = ("precision", "f1", "roc_auc") if has_ranking else ("precision", "f1")
    whole = controls.whole_classes(context, weakest, ("recall", *metric_ids))
    blocks = (Paragraph(introduction), _class_table(context, say, shown, metric_ids), *whole, averages)
    return Section("classes", say("title"), blocks)


def _count_cell(count: float) -> Number:
    if count >= limits.WHOLE_COUNT_IN_CLASS_TABLE:
        return Number(literal(numbers.brief(count)))
    return parts.count_cell(count)


def _class_table(context: Context, say: Phrasebook, labels: list[str], metric_ids: tuple[str, ...]) -> Table:
    """`metric_ids` stand after the recall."""
    result = context.result

    def row(label: str) -> Row:
        counts = result.counts[label]
        estimates = result.per_class[label]
        return Row(
            (
                RowName(context.names.of_class(label)),
                *map(_count_cell, (counts.tp, counts.fn, counts.fp)),
                parts.estimate_cell(context, estimates["recall"], "recall"),
                Plot(parts.bar(estimates["recall"], "recall")),
                *(parts.estimate_cell(context, estimates.get(metric_id), metric_id) for metric_id in metric_ids),
            )
        )

    columns = (
        *say.columns("class"),
        *say.columns("found", "missed", "false_alarms", kind="number"),
        Column(context.metric("recall").title, "number"),
        Column(EMPTY, "plot", context.wording.common("scale", top=1)),
        *(Column(context.metric(metric_id).title, "number") for metric_id in metric_ids),
    )
    return Table(say("caption"), columns, tuple(map(row, labels)), "classes")


def _averages_by_kind(result: Evaluation) -> dict[str, dict[str, str]]:
    """For each kind of average, the id of that average of each base metric."""
    averages: dict[str, dict[str, str]] = {}
    for metric in map(metric_named, result.metrics):
        if metric.average and metric.base:
            averages.setdefault(metric.average, {})[metric.base.id] = metric.id
    return averages


def _averages(context: Context, say: Phrasebook) -> KeptTogether:
    result = context.result
    averages = _averages_by_kind(result)
    bases = list(dict.fromkeys([*FIRST_AVERAGED, *(base for by_base in averages.values() for base in by_base)]))

    def row(kind: str, by_base: dict[str, str]) -> Row:
        meaning = context.metric(next(iter(by_base.values()))).say("meaning")
        estimates = {base: result.metrics[metric_id] for base, metric_id in by_base.items()}
        cells = (parts.estimate_cell(context, estimates.get(base), base) for base in bases)
        return Row((Words(say("average", kind=kind, meaning=meaning)), *cells))

    columns = (*say.columns("average"), *(Column(context.metric(base).title, "number") for base in bases))
    lacks_range = result.metrics["macro_f1"].why == "small_classes"
    reason = context.wording.reason("small_classes") if lacks_range else EMPTY
    note = say("averages_note", averaging=judgements.averaging(result), why_no_range=reason)
    rows = tuple(row(*average) for average in averages.items())
    return KeptTogether((Table(say("averages_title"), columns, rows, note=note),))

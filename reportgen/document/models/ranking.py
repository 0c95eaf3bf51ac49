"""The ranking as a table, with each model's range drawn on one scale and its mistakes in counts."""

import math

from reportgen.core.result import Estimate
from reportgen.core.review import judgements, mistake_rates
from reportgen.core.tasks.task import MistakeKind
from reportgen.document import parts
from reportgen.document.model.tables import Band, Bar, Cell, Column, Number, Plot, Row, Table, Words
from reportgen.document.model.text import EMPTY, Text, joined, literal
from reportgen.document.models.lineup import Lineup
from reportgen.document.summary import gates
from reportgen.document.words import numbers

Scale = tuple[float, float]


def _scale(estimates: list[Estimate]) -> Scale:
    """Round ends that hold every range. From 0, close models would all look alike."""
    ends = [end for one in estimates for end in (one.value, one.low, one.high) if end is not None] or [0.0]
    step = 10.0 ** math.floor(math.log10(max((max(ends) - min(ends)) / 2, 0.001)))
    least = math.floor(min(ends) / step + 1e-9) * step
    return least, max(math.ceil(max(ends) / step - 1e-9) * step, least + step)


def _bar(estimate: Estimate, scale: Scale) -> Bar | None:
    if estimate.value is None:
        return None
    least, width = scale[0], scale[1] - scale[0]
    band = None
    if estimate.low is not None and estimate.high is not None:
        band = Band((estimate.low - least) / width, (estimate.high - estimate.low) / width)
    return Bar((estimate.value - least) / width, band, None, is_off_scale=False)


def _rates(lineup: Lineup, model: str) -> dict[str, mistake_rates.Rate]:
    """Only of answers that the model gave, as a cut that stands in for them differs from model to model."""
    result = lineup.contexts[model].result
    return {rate.kind: rate for rate in mistake_rates.rates(result)} if result.overall else {}


def _kinds(lineup: Lineup, names: list[str]) -> list[MistakeKind]:
    """The first two of the best model that has any."""
    answering = (lineup.contexts[name].result for name in names if lineup.models[name].overall)
    return next((list(mistake_rates.kinds_of(result)[:2]) for result in answering), [])


def is_named(lineup: Lineup) -> bool:
    """Whether page one calls the metric by its name."""
    metric = lineup.metric
    return lineup.context.is_for_experts or metric.id in judgements.pinned(lineup.result) or not metric.has("judged_on")


def ranking_table(lineup: Lineup, names: list[str], caption: Text) -> Table:
    say, metric = lineup.say, lineup.metric
    scale = _scale([lineup.models[name].metrics[metric.id] for name in names])
    kinds = _kinds(lineup, names)

    def mistakes(rate: mistake_rates.Rate | None) -> Cell:
        if rate is None or rate.mistakes is None:
            return parts.NO_NUMBER
        return Number(literal(numbers.count(rate.mistakes.wrong)), say("among", count=rate.mistakes.among))

    def row(name: str) -> Row:
        model, rates = lineup.models[name], _rates(lineup, name)
        estimate = model.metrics[metric.id]
        cells: list[Cell] = [lineup.row_name(name), Words(EMPTY, badges=(lineup.badge(name),))]
        cells += [parts.estimate_cell(lineup.context, estimate, metric.id), Plot(_bar(estimate, scale))]
        cells += [mistakes(rates.get(kind)) for kind in kinds]
        if lineup.result.costs:
            cells.append(parts.count_cell(model.costs.total) if model.costs else parts.NO_NUMBER)
        if model.verdict:
            is_close = any(gate.within_noise for gate in model.gates)
            cells.append(Words(EMPTY, badges=(gates.result_badge(lineup.context, model.verdict == "pass", is_close),)))
        return Row(tuple(cells))

    ends = map(numbers.exact_percent if metric.is_percentage else numbers.exact, (round(end, 9) for end in scale))
    columns = (
        *say.columns("model", "standing"),
        Column(metric.title, "number") if is_named(lineup) else say.column("result", "number"),
        Column(EMPTY, "plot", say("scale", low=next(ends), high=next(ends))),
        *(Column(say.pick("mistakes", kind), "number") for kind in kinds),
        *(say.columns("cost", kind="number") if lineup.result.costs else ()),
        *(say.columns("criteria") if lineup.result.gates else ()),
    )
    return Table(caption, columns, tuple(map(row, names)), "ranking", _note(lineup, names))


def _note(lineup: Lineup, names: list[str]) -> Text:
    say = lineup.say
    uncut = [name for name in names if lineup.models[name].default_cut]
    return joined(
        say("ranking_note", metric=lineup.metric, is_named=is_named(lineup)),
        say("uncut", models=uncut, threshold=lineup.models[uncut[0]].threshold) if uncut else EMPTY,
        say("some_models", shown=len(names), total=len(lineup.models)) if len(names) < len(lineup.models) else EMPTY,
    )

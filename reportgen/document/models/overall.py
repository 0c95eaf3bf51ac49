"""The section `comparison` for several models: their gaps to the best, figures, criteria and findings."""

from msgspec.structs import replace

from reportgen.core.review import judgements
from reportgen.core.tasks.task import HEADLINE_OF_SCORES, focus_of
from reportgen.document import limits, parts
from reportgen.document.context import Context
from reportgen.document.model.blocks import Block, Bullets, Heading, KeptTogether, Paragraph, Section
from reportgen.document.model.tables import Cell, Row, RowName, Table, Words
from reportgen.document.model.text import EMPTY, Text, joined, literal
from reportgen.document.models.lineup import Lineup
from reportgen.document.models.ranking import ranking_table
from reportgen.document.summary import findings, gates
from reportgen.document.words import numbers


def build(context: Context) -> Section:
    lineup = Lineup(context)
    say = lineup.say
    blocks: list[Block] = [Paragraph(_introduction(lineup))]
    if len(lineup.models) > limits.MODELS_ON_PAGE_ONE:
        blocks.append(ranking_table(lineup, list(lineup.models), say("whole_ranking_title")))
    blocks += [_gaps(lineup), KeptTogether((_figures(lineup),))]
    if context.result.gates:
        blocks.append(KeptTogether((_criteria(lineup),)))
    return Section("comparison", say("title"), (*blocks, *_findings(lineup)))


def _introduction(lineup: Lineup) -> Text:
    replaced = lineup.contest.replaced
    stood_in_for = lineup.context.metric(replaced) if replaced else None
    return lineup.say("introduction", metric=lineup.metric, replaced=stood_in_for, paired=lineup.contest.paired)


def _gaps(lineup: Lineup) -> Table:
    say, metric = lineup.say, lineup.metric
    rows = []
    for name, model in lineup.models.items():
        if gap := model.behind:
            size = EMPTY if gap.value is None else metric.change(gap.value)
            p_value = EMPTY if gap.p is None else literal(numbers.p_value(gap.p))
            why = say("doubt", model=name, doubt=model.doubt) if model.doubt else lineup.context.wording.reason(gap.why)
            figures = map(parts.number_cell, (size, metric.change_range(gap), p_value))
            rows.append(Row((lineup.row_name(name), *figures, Words(EMPTY, why, (lineup.badge(name),)))))
    columns = (say.column("model"), *say.columns("gap", "likely_range", "p", kind="number"), say.column("standing"))
    caption = say("gaps_title", best=next(iter(lineup.models)), metric=metric)
    note = say("gaps_note", level=lineup.contest.clear_under, total=len(lineup.models))
    return Table(caption, columns, tuple(rows), "gaps", note)


def _figures(lineup: Lineup) -> Table:
    result, context = lineup.result, lineup.context
    usual = [*context.task.explained(focus_of(result)), *HEADLINE_OF_SCORES, "automated_rate", "automated_accuracy"]
    wanted = dict.fromkeys([result.primary, *judgements.pinned(result), *usual])
    rows = []
    for metric_id in wanted:
        owners = [name for name in lineup.abreast if metric_id in lineup.models[name].metrics]
        if owners:
            metric = lineup.contexts[owners[0]].metric(metric_id)
            figures = {name: lineup.models[name].metrics for name in lineup.models}
            name = RowName(metric.title, EMPTY if context.is_for_experts else metric.question)
            rows.append(Row((name, *lineup.cells(figures, metric_id))))
    columns = (lineup.say.column("figure"), *lineup.columns())
    note = joined(lineup.say("grid_note"), lineup.note_on_columns())
    return Table(lineup.say("figures_title"), columns, tuple(rows), "abreast", note)


def _criteria(lineup: Lineup) -> Table:
    say = lineup.context.phrases("summary/gates")

    def cell(name: str, place: int) -> Cell:
        gate = lineup.models[name].gates[place]
        criterion = gates.criterion(lineup.contexts[name], gate)
        why = lineup.contexts[name].wording.reason(gate.why, gate.affected)
        return Words(criterion.measured, why, (gates.result_badge(lineup.context, gate.met, gate.within_noise),))

    rows = []
    for place, gate in enumerate(lineup.result.gates):
        criterion = gates.criterion(lineup.context, gate)
        rows.append(
            Row((RowName(criterion.measure, criterion.required), *(cell(one, place) for one in lineup.abreast)))
        )
    columns = (say.column("measure"), *(replace(column, kind="words") for column in lineup.columns()))
    return Table(lineup.say("criteria_title"), columns, tuple(rows), "abreast", lineup.note_on_columns())


def _findings(lineup: Lineup) -> list[Block]:
    entries = []
    for name, context in lineup.contexts.items():
        worded = [findings.worded(context, one) for one in context.result.findings if one.severity != "note"]
        if worded:
            entries.append(lineup.say("findings_of", model=name, findings=worded))
    note = Paragraph(lineup.say("findings_note"), "note")
    return [Heading(lineup.say("findings_title")), Bullets(tuple(entries)), note] if entries else []

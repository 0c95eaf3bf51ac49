"""The appendix: every row accounted for, the inputs, the methods that were used, and a glossary."""

from reportgen.core.metrics.catalogue import metric_named
from reportgen.core.result import InputFile
from reportgen.core.review import judgements
from reportgen.document import limits
from reportgen.document.context import Context
from reportgen.document.model.blocks import (
    Block,
    Bullets,
    Definition,
    Glossary,
    Heading,
    InputLine,
    KeptTogether,
    Paragraph,
    Provenance,
    Section,
    SmallPrint,
)
from reportgen.document.model.text import Text
from reportgen.document.words.names import short
from reportgen.document.words.phrasebook import Phrasebook


def build(context: Context) -> Section:
    result = context.result
    say = context.phrases("sections/appendix")
    reading = result.reading
    unscored = judgements.unscored_cases(result)
    rows = say(
        "rows",
        read=reading.read,
        judged=result.cases,
        left_out=reading.left_out,
        unscored=unscored,
        has_truth=result.has_truth,
    )
    blocks: list[Block] = [Heading(say("rows_title")), Paragraph(rows)]
    if reading.notes:
        blocks += [Heading(say("notes_title")), Bullets(tuple(map(context.wording.note, reading.notes)))]
    blocks += [Heading(say("inputs_title")), _provenance(context, say)]
    methods = (say("intervals"), *_methods_for_answers(context, say), *_other_methods(context, say))
    blocks += [Heading(say("methods_title")), Bullets(methods)]
    if not context.is_for_experts:
        blocks += [Heading(say("glossary_title")), _glossary(context, say)]
    # Kept together, so that the last page never holds only a few lines.
    return Section("appendix", say("title"), (KeptTogether((SmallPrint(tuple(blocks)),)),))


def _methods_for_answers(context: Context, say: Phrasebook) -> list[Text]:
    result = context.result
    if not result.overall:
        return []
    named = [*judgements.pinned(result), *(gate.metric for gate in result.gates)]
    shows_averages = not context.task.is_yes_or_no or any(metric_named(metric_id).average for metric_id in named)
    methods = [say("label_methods", shows_averages=shows_averages, is_over_truth=result.averages_over == "truth")]
    if shows_averages and result.averages_over_every_answer:
        metrics = map(context.metric, result.averages_over_every_answer)
        figures = [(metric.term, metric.figure(result.averages_over_every_answer[metric.id])) for metric in metrics]
        methods.append(say("scikit_learn_averages", figures=figures, has_unanswered=bool(result.overall.unanswered)))
    if result.overall.unanswered:
        methods.append(say("unanswered_method"))
    return methods


def _other_methods(context: Context, say: Phrasebook) -> list[Text]:
    result = context.result
    methods = []
    if result.entities:
        methods.append(say("entity_method"))
    if result.grades:
        methods.append(say("grade_method", grades=list(result.grades)))
    if result.entities or (result.clusters and not result.clusters.combined):
        methods.append(say("cluster_method"))
    if result.scores:
        methods.append(say("score_methods", measured=list(result.metrics)))
    if result.reading.weighted:
        methods.append(say("weight_method"))
    if result.comparison:
        methods.append(say("change_methods", comparison=result.comparison, has_scores=bool(result.scores)))
    if result.watch:
        methods.append(say("watch_methods", has_periods=bool(result.periods), has_truth=result.has_truth))
    if result.contest:
        methods.append(say("ranking_method", paired=result.contest.paired, level=result.contest.clear_under))
    if result.slices and result.overall:
        methods.append(say("group_method"))
    return methods


def _glossary(context: Context, say: Phrasebook) -> Glossary:
    result = context.result
    scores = context.result.scores
    is_used = {
        "positive": result.positive,
        "miss": result.overall,
        "false_alarm": result.overall,
        "likely_range": True,
        "no_skill": result.has_truth,
        "threshold": scores and scores.curves,
        "points": result.comparison or result.models or result.training or "ece" in result.metrics,
        "exploratory": result.segments,
    }
    terms = [term for term in is_used if is_used[term]]
    return Glossary(tuple(Definition(say.pick("terms", term), say(f"meaning_of_{term}")) for term in terms))


def _input_line(say: Phrasebook, file: InputFile) -> InputLine:
    name = short(file.name or "", limits.FILE_NAME)
    return InputLine(say("input", role=file.role, name=name, has_checksum=bool(file.sha256)), file.sha256)


def _provenance(context: Context, say: Phrasebook) -> Provenance:
    result = context.result
    versions = say("versions", libraries=result.about.versions, result_format=result.format, medium=context.medium)
    return Provenance(tuple(_input_line(say, file) for file in result.reading.inputs), versions)

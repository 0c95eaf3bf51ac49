"""The conclusion in words."""

from reportgen.core.measurement.mistake_kinds import metrics_behind
from reportgen.core.review import judgements, mistake_rates
from reportgen.core.review.conclusion import Conclusion, clearly_weakest, open_questions
from reportgen.document import limits
from reportgen.document.context import Context
from reportgen.document.model.summary import ConclusionBox, Link, Statement
from reportgen.document.model.text import Text, joined
from reportgen.document.summary import findings, gates, outcome, pictures
from reportgen.document.words.phrasebook import Phrasebook
from reportgen.document.words.scales import scaled_alike


def _phrases(context: Context) -> Phrasebook:
    return context.phrases("summary/conclusion")


def conclusion_box(context: Context, conclusion: Conclusion) -> ConclusionBox:
    result = context.result
    say = _phrases(context)
    statement, link = _statement(context, conclusion)
    passes_even_so = result.verdict == "pass" and conclusion.topic != "criteria"
    fails_too = result.verdict == "fail" and conclusion.topic != "criteria"
    facts = {"threshold": mistake_rates.threshold_in_use(result), "has_codes": bool(context.names.bare())}
    return ConclusionBox(
        tone=conclusion.tone,
        label=say("label", tone=conclusion.tone, has_criteria=bool(result.gates)),
        call=statement.call,
        reason=joined(statement.reason, say("criteria_too", passes=passes_even_so, fails=fails_too)),
        link=link,
        open_title=say("open_title"),
        still_open=tuple(say.choosing_facts(question, facts.get) for question in open_questions(result)),
    )


def _statement(context: Context, conclusion: Conclusion) -> tuple[Statement, Link | None]:
    comparison = context.result.comparison
    if conclusion.topic == "criteria":
        return gates.verdict(context), None
    if conclusion.topic == "release" and comparison:
        return outcome.release_outcome(context, comparison), findings.link_to(context, "comparison")
    if conclusion.finding:
        finding = findings.worded(context, conclusion.finding)
        return Statement(finding.headline, finding.detail), finding.link
    call = _figures_for_experts(context) if context.is_for_experts else _how_often_wrong(context)
    return Statement(call, _for_comparison(context)), None


def _how_often_wrong(context: Context) -> Text:
    result = context.result
    say = _phrases(context)
    rates = mistake_rates.pictured(result)
    scales = {rate.kind: scale for rate, scale in zip(rates, scaled_alike(rates), strict=True)}
    if not rates:
        return say("nothing_to_count")
    if not mistake_rates.answers_of(result).overall:
        return say("misordered", scale=scales["misordered"])
    if context.task.is_yes_or_no:
        return say("yes_or_no", scales=scales, is_example=not result.overall)
    if context.task.has_label_sets:
        return say("label_sets", scales=scales)
    if context.task.is_of_entities:
        return say("entities", scales=scales)
    if context.task.is_ordered:
        return say("grades", scales=scales)
    return say(
        "one_of_many",
        scales=scales,
        label=rates[-1].label,
        weakest=clearly_weakest(result),
        mostly_missed=judgements.classes_mostly_missed(result),
        classes=len(result.measured().true_classes),
    )


def _figures_for_experts(context: Context) -> Text:
    result = context.result
    kinds = mistake_rates.kinds_of(result)[:2] if result.overall else ("misordered",)
    estimates = {context.metric(metric_id): result.metrics[metric_id] for metric_id in metrics_behind(kinds)}
    figures = [
        (metric.term, metric.figure(estimate.value), metric.likely_range(estimate))
        for metric, estimate in estimates.items()
        if estimate.value is not None
    ]
    return _phrases(context)("figures", figures=figures).capitalized or _phrases(context)("nothing_to_count")


def _for_comparison(context: Context) -> Text:
    """What makes the figures mean something: the other way round, or beside an answer that needs no model."""
    result = context.result
    say = _phrases(context)
    overall = result.overall
    if context.task.is_yes_or_no or not overall:
        return pictures.about_flags(context)
    if context.task.has_label_sets:
        return say("imperfect", overall=overall, weakest=clearly_weakest(result))
    if context.task.is_of_entities:
        return say("whole_entities", weakest=clearly_weakest(result))
    if context.task.is_ordered:
        return say("high_and_low", overall=overall, weakest=clearly_weakest(result))
    fixed = mistake_rates.of_the_commonest_answer(result, overall)
    if 0 < fixed.share <= 1 - limits.TELLING_FIXED_ANSWER:
        *_, scale = scaled_alike([*mistake_rates.pictured(result), fixed])
        return say("fixed_answer", commonest=judgements.commonest_class(result), scale=scale)
    confusion = max(judgements.confusions(result), key=lambda confusion: confusion.cases, default=None)
    is_telling = confusion and confusion.cases >= limits.TELLING_CONFUSION * overall.wrong
    return say("in_counts", overall=overall, confusion=confusion if is_telling else None)

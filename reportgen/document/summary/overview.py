"""Gathers the Summary."""

from reportgen.core.result import Overall
from reportgen.core.review import judgements
from reportgen.document import limits
from reportgen.document.context import Context
from reportgen.document.model.summary import HeadlineFigure, Masthead, Recommendation, Summary
from reportgen.document.model.text import EMPTY, Text, joined
from reportgen.document.summary import findings, gates, outcome
from reportgen.document.words.names import short


def summarise(context: Context) -> Summary:
    result = context.result
    return Summary(
        masthead=_masthead(context),
        verdict=gates.verdict_box(context) if result.gates else None,
        recommendation=_recommendation(context),
        lead=_lead(context),
        outcome=outcome.release_outcome(context, result.comparison) if result.comparison else None,
        figures=tuple(_headline_figure(context, metric_id) for metric_id in result.headline),
        findings=tuple(findings.worded(context, finding) for finding in result.findings),
        criteria=tuple(gates.criterion(context, gate) for gate in result.gates),
        notes=tuple(context.wording.note(note) for note in result.reading.notes),
    )


def _title(context: Context) -> Text:
    about = context.result.about
    if about.title:
        return short(about.title, limits.TITLE)
    if about.model:
        return joined(short(about.model, limits.MODEL_NAME), short(about.model_version or ""))
    return context.phrases("summary/overview")("untitled")


def _masthead(context: Context) -> Masthead:
    result = context.result
    say = context.phrases("summary/overview")
    about = result.about
    logo = result.style.logo
    source = joined(
        say("release", model=about.model, version=about.model_version, has_title=bool(about.title)),
        say(
            "test",
            date=about.date,
            cases=result.cases,
            file=result.reading.inputs[0].name,
            left_out=result.reading.left_out,
        ),
        say("question", classes=len(result.classes), threshold=result.threshold),
    )
    # A stored result can be edited, and its logo must not point outside the report.
    embedded_logo = logo if logo and logo.startswith("data:image/") else None
    return Masthead(say("eyebrow"), _title(context), source, embedded_logo, say("logo"))


def _recommendation(context: Context) -> Recommendation | None:
    markdown = context.result.about.texts.get("recommendation")
    return Recommendation(context.phrases("summary/overview")("recommendation"), markdown) if markdown else None


def _lead(context: Context) -> Text:
    """How the model did, in counts."""
    result = context.result
    say = context.phrases("summary/overview")
    opening = _lead_for_answers(context, result.overall) if result.overall else _lead_for_scores(context)
    unanswered = result.overall.unanswered if result.overall else 0
    return joined(opening, say("lead_caveats", unanswered=unanswered, cases=result.cases))


def _lead_for_scores(context: Context) -> Text:
    result = context.result
    counts = result.counts[result.positive] if result.positive else None
    return context.phrases("summary/overview")(
        "scores_only",
        total=counts and counts.actual + counts.others,
        positives=counts and counts.actual,
        share_in_order=result.metrics["roc_auc"].value,
    )


def _lead_for_answers(context: Context, overall: Overall) -> Text:
    result = context.result
    say = context.phrases("summary/overview")
    if context.task.is_yes_or_no and result.positive:
        return say("yes_or_no", total=overall.total, counts=result.counts[result.positive])
    true_labels = overall.tp + overall.fn
    if context.task.has_label_sets:
        return say("label_sets", overall=overall, true_labels=true_labels)
    if result.background:
        return say("against_background", overall=overall, real=true_labels, named=overall.tp + overall.fp)
    return say(
        "one_of_many",
        overall=overall,
        classes=len(result.classes),
        commonest=judgements.commonest_class(result),
        is_tied=judgements.commonest_class_is_tied(result),
        right_by_commonest=judgements.right_by_commonest_answer(result, overall),
    )


def _headline_figure(context: Context, metric_id: str) -> HeadlineFigure:
    estimate = context.result.metrics[metric_id]
    metric = context.metric(metric_id)
    change = judgements.change_in(context.result, metric_id)
    change_text = EMPTY
    if change and change.value is not None:
        verdict = outcome.change_badge(context, change).text
        change_text = context.phrases("summary/overview")("change", size=metric.change(change.value), verdict=verdict)
    return HeadlineFigure(
        question=metric.short_question,
        title=metric.title,
        value=metric.figure(estimate.value),
        likely_range=metric.likely_range(estimate),
        reason=context.wording.reason(estimate.why),
        change=change_text,
    )

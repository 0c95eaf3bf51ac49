"""Gathers the Summary."""

import re
from pathlib import PurePath

from reportgen.core.review.conclusion import Conclusion, conclusion_of, findings_after, is_about_the_whole_release
from reportgen.core.review.grades import looks_ordered
from reportgen.core.review.judgements import has_finding
from reportgen.document import limits
from reportgen.document.context import Context
from reportgen.document.model.summary import HeadlineFigure, Masthead, Recommendation, Summary, WordedFinding
from reportgen.document.model.text import EMPTY, Text, joined
from reportgen.document.sections.scores import automation
from reportgen.document.summary import findings, gates, outcome, pictures
from reportgen.document.summary.conclusion import conclusion_box
from reportgen.document.summary.tables.choice import most_useful_table
from reportgen.document.summary.tables.figures import named_figures
from reportgen.document.watch import sentences
from reportgen.document.words.names import short
from reportgen.errors import flag
from reportgen.settings import DECLARED

DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}")


def summarise(context: Context) -> Summary:
    result = context.result
    conclusion = conclusion_of(result)
    on_page_one, lesser = _findings(context, conclusion)
    return Summary(
        masthead=masthead(context),
        conclusion=conclusion_box(context, conclusion),
        recommendation=recommendation(context),
        setting=pictures.setting(context),
        pictures=None if context.is_for_experts else pictures.pictures(context),
        remarks=_remarks(context, conclusion),
        criteria=tuple(gates.criterion(context, gate) for gate in result.gates),
        named_figures=named_figures(context),
        table=most_useful_table(context, conclusion),
        findings=on_page_one,
        lesser_findings=lesser,
        figures=tuple(headline_figure(context, metric_id) for metric_id in result.headline),
        notes=tuple(context.wording.note(note) for note in result.reading.notes),
    )


def hint(context: Context) -> Text:
    about = context.result.about
    bare = context.names.bare()
    has_unit = about.unit != DECLARED["unit"].default or context.wording.has_own_unit
    return context.phrases("plain_text")("hint", has_purpose=bool(about.purpose), has_unit=has_unit, bare=bare)


def suggestion(context: Context) -> Text:
    say, result = context.phrases("plain_text"), context.result
    is_reversed = has_finding(result, "scores_reversed")
    if is_reversed and context.task.is_yes_or_no and not result.low_is_positive:
        return say("try_low")
    for column, groups in result.slices.items():
        if len(groups) > limits.GROUPS and DATE.match(next(iter(groups))):
            return say("try_time", flag=flag("time", column))
    return say("try_ordered") if result.has_truth and looks_ordered(result) else EMPTY


def _title(context: Context) -> Text:
    about = context.result.about
    file = context.result.reading.inputs[0].name
    if about.title:
        return short(about.title, limits.TITLE)
    if about.model:
        return joined(short(about.model, limits.MODEL_NAME), short(about.model_version or ""))
    if context.result.models:
        return context.phrases("summary/overview")("several", count=len(context.result.models))
    if file:
        return short(PurePath(file.removesuffix(".gz")).stem, limits.FILE_NAME)
    return context.phrases("summary/overview")("untitled")


def masthead(context: Context) -> Masthead:
    result = context.result
    say = context.phrases("summary/overview")
    about = result.about
    logo = result.style.logo
    inputs = result.reading.inputs
    source = joined(
        say("release", model=about.model, version=about.model_version, has_title=bool(about.title)),
        say(
            "test",
            date=about.date,
            cases=result.cases,
            file=None if sum(file.role == "input" for file in inputs) > 1 else inputs[0].name,
            left_out=result.reading.left_out,
            has_truth=result.has_truth,
        ),
    )
    # A stored result can be edited, and its logo must not point outside the report.
    embedded_logo = logo if logo and logo.startswith("data:image/") else None
    purpose = short(about.purpose or "", limits.PURPOSE)
    return Masthead(say("eyebrow"), _title(context), purpose, source, embedded_logo, say("logo"))


def recommendation(context: Context) -> Recommendation | None:
    markdown = context.result.about.texts.get("recommendation")
    return Recommendation(context.phrases("summary/overview")("recommendation"), markdown) if markdown else None


def _remarks(context: Context, conclusion: Conclusion) -> tuple[Text, ...]:
    comparison = context.result.comparison
    flags = EMPTY if conclusion.topic == "mistakes" or context.is_for_experts else pictures.about_flags(context)
    release = EMPTY
    if comparison and conclusion.topic != "release" and not comparison.same_input:
        release = context.phrases("summary/overview")("aside", statement=outcome.release_outcome(context, comparison))
    costs = EMPTY if comparison and comparison.trade else pictures.about_costs(context)
    handled = automation.asked_for(context.of_rows)
    periods = sentences.about_periods(context)
    return tuple(filter(None, (periods, joined(flags, costs), handled, release, pictures.about_groups(context))))


def _findings(context: Context, conclusion: Conclusion) -> tuple[tuple[WordedFinding, ...], tuple[WordedFinding, ...]]:
    """Those for page one, and those for the pages after it. The comparison speaks for itself."""
    result = context.result
    rest = [one for one in result.findings if one is not conclusion.finding and not is_about_the_whole_release(one)]
    bearing = findings_after(result, conclusion)
    return (
        tuple(findings.worded(context, finding) for finding in rest if finding in bearing),
        tuple(findings.worded(context, finding) for finding in rest if finding not in bearing),
    )


def headline_figure(context: Context, metric_id: str) -> HeadlineFigure:
    estimate = context.result.metrics[metric_id]
    metric = context.metric(metric_id)
    return HeadlineFigure(
        title=metric.title,
        value=metric.figure(estimate.value),
        likely_range=metric.likely_range(estimate),
        reason=context.wording.reason(estimate.why),
    )

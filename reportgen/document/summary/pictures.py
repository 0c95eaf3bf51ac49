"""The pictures of "every 100", and the sentences around them."""

from reportgen.core.review import judgements, mistake_rates
from reportgen.core.review.mistake_rates import Rate
from reportgen.document.context import Context
from reportgen.document.model.summary import Picture, Pictures
from reportgen.document.model.text import EMPTY, Text, joined
from reportgen.document.words.phrasebook import Phrasebook
from reportgen.document.words.scales import Scaled, scaled_alike


def _phrases(context: Context) -> Phrasebook:
    return context.phrases("summary/pictures")


def pictures(context: Context) -> Pictures | None:
    rates = mistake_rates.pictured(context.result)
    drawn = tuple(_picture(context, rate, scale) for rate, scale in zip(rates, scaled_alike(rates), strict=True))
    return Pictures(drawn) if drawn else None


def _picture(context: Context, rate: Rate, scale: Scaled) -> Picture:
    say = _phrases(context)
    result = context.result
    counts = result.counts.get(result.positive or "")
    has_unanswered = bool(counts.others_unanswered if counts else result.overall and result.overall.unanswered)
    lines = {
        "heading": say("heading", rate=rate, scale=scale),
        "wrong": say("wrong", kind=rate.kind, count=scale.wrong, has_unanswered=has_unanswered),
        "likely_range": say("likely_range", scale=scale),
        "counts": say("counts", kind=rate.kind, mistakes=rate.mistakes, scale=scale),
    }
    return Picture(
        marks=scale.marks,
        crosses=scale.crosses,
        right=say("right", kind=rate.kind, count=scale.right),
        in_one_line=say("in_one_line", **lines),
        **lines,
    )


def job(context: Context) -> Text:
    """What the model is asked to do."""
    result = context.result
    has_answers = bool(result.overall or mistake_rates.stand_in_cut(result))
    grades = sorted(result.grades, key=result.grades.__getitem__)
    return _phrases(context)("job", classes=len(result.measured().true_classes), has_answers=has_answers, ends=grades)


def setting(context: Context) -> Text:
    """What the model is asked to do, and how its mistakes were counted."""
    result = context.result
    say = _phrases(context)
    cut = mistake_rates.stand_in_cut(result)
    return joined(
        job(context),
        say("cut", threshold=mistake_rates.threshold_in_use(result), is_example=bool(cut)),
        say("counting", cases=result.cases, unknown=result.overall.unknown if result.overall else 0),
    )


def about_flags(context: Context) -> Text:
    """For a yes-or-no question: a small share of false alarms can still be most of the flags."""
    result = context.result
    figures = mistake_rates.answers_of(result)
    if not context.task.is_yes_or_no or not figures.overall or result.positive is None:
        return EMPTY
    restated = result.metrics.get("precision_at_prevalence")
    return _phrases(context)(
        "flags",
        counts=figures.counts[result.positive],
        prevalence=result.prevalence,
        wrong_at_prevalence=None if restated is None or restated.value is None else 1 - restated.value,
    )


def about_costs(context: Context) -> Text:
    costs = context.result.costs
    if not costs or judgements.has_finding(context.result, "fixed_answer"):
        return EMPTY
    cheapest = judgements.cheapest_fixed_answer(costs)
    return _phrases(context)("costs", costs=costs, fixed_answer=cheapest, fixed_total=costs.always[cheapest])


def about_groups(context: Context) -> Text:
    result = context.result
    is_even = result.slices and result.overall and not judgements.has_finding(result, "weak_slice")
    return _phrases(context)("even_groups", columns=list(result.slices)) if is_even else EMPTY

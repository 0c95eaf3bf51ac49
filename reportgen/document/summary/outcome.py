"""Better or worse than the last release, in words: the call, what decided it, and what was traded."""

from reportgen.core.metrics.catalogue import metric_named
from reportgen.core.result import Change, Comparison, Trade
from reportgen.core.review import judgements
from reportgen.document.context import Context
from reportgen.document.model.summary import ReleaseOutcome
from reportgen.document.model.tables import Badge
from reportgen.document.model.text import EMPTY, Text, joined
from reportgen.document.words.names import Few
from reportgen.document.words.phrasebook import Phrasebook


def _phrases(context: Context) -> Phrasebook:
    return context.phrases("summary/verdicts")


def release_outcome(context: Context, comparison: Comparison) -> ReleaseOutcome:
    if comparison.same_input:
        return ReleaseOutcome(comparison.outcome, call(context, comparison), _phrases(context)("same_file"), EMPTY)
    reason = joined(
        _deciding_figure(context, comparison),
        _why_that_figure(context, comparison),
        doubt(context, comparison),
        _cases_compared(context, comparison),
    )
    return ReleaseOutcome(comparison.outcome, call(context, comparison), reason, _what_changed(context, comparison))


def call(context: Context, comparison: Comparison) -> Text:
    return _phrases(context).pick("calls", judgements.standing(context.result, comparison))


def change_badge(context: Context, change: Change) -> Badge:
    verdict = "untested" if change.p is None else change.outcome
    return Badge(change.outcome, _phrases(context).pick("change_verdicts", verdict))


def _deciding_figure(context: Context, comparison: Comparison) -> Text:
    metric = context.metric(context.result.primary)
    change = comparison.metrics[metric.id]
    say = _phrases(context)
    reason = context.wording.reason(change.why)
    if change.value is None:
        return say("not_comparable", metric=metric, reason=reason)
    movement = metric.movement(change)
    if change.low is None:
        return say("not_testable", metric=metric, movement=movement, reason=reason)
    if change.outcome == "unclear":
        return say("unclear_change", metric=metric, movement=movement, likely_range=metric.change_range(change))
    return say("clear_change", metric=metric, movement=movement)


def _why_that_figure(context: Context, comparison: Comparison) -> Text:
    say = _phrases(context)
    if not comparison.replaced:
        return say("answers_do_not_decide") if comparison.default_cut else EMPTY
    metric = context.metric(comparison.replaced)
    change = comparison.metrics.get(comparison.replaced)
    if change is None or change.value is None:
        return say("replaces_unlike", term=metric.term)
    reason = context.wording.reason(change.why)
    return say("replaces_untestable", term=metric.term, movement=metric.movement(change), reason=reason)


def doubt(context: Context, comparison: Comparison) -> Text:
    if comparison.doubt is None:
        return EMPTY
    say = _phrases(context)
    why = comparison.doubt.why
    opposing = comparison.doubt.metric
    if why == "opposed" and opposing:
        metric = context.metric(opposing)
        if opposing == comparison.replaced:
            return say("opposed_by_replaced", term=metric.term)
        return say("opposed", metric=metric, movement=metric.movement(comparison.metrics[opposing]))
    if why == "class_opposed":
        return say("class_opposed", label=comparison.doubt.label)
    if why == "default_cut":
        return say("default_cut", is_this_release=comparison.metrics[context.result.primary].outcome == "worse")
    if why == "withheld":
        return say("withheld")
    return say("flattered", cases=comparison.doubt.cases, why=why)


def _cases_compared(context: Context, comparison: Comparison) -> Text:
    result = context.result
    say = _phrases(context)
    if comparison.paired:
        only_new = result.cases - comparison.cases
        matching = say("unmatched", compared=comparison.cases, only_new=only_new, only_old=comparison.only_in_old)
    else:
        matching = say("unpaired", missing=comparison.missing, shared_classes=comparison.shared_classes)
    unscored = judgements.unscored_cases(result) if metric_named(result.primary).needs_scores else 0
    gaps = say("gaps", vanished=comparison.vanished, old_blank=comparison.old_blank, unscored=unscored)
    return joined(matching, gaps)


def _what_changed(context: Context, comparison: Comparison) -> Text:
    if comparison.trade:
        return _trade(context, comparison.trade, comparison.paired)
    if comparison.default_cut:
        return EMPTY
    fallen = judgements.other_headline_figures_that_fell(context.result, comparison)
    return _phrases(context)(
        "fixed_and_broken",
        fixed=comparison.fixed,
        broken=comparison.broken,
        worse_classes=judgements.classes_that_got_worse(context.result, comparison),
        worse_figures=Few(tuple(context.metric(metric_id).term for metric_id in fallen), 0),
    )


def _trade(context: Context, trade: Trade, is_paired: bool) -> Text:
    say = _phrases(context)

    def old_count(count: float) -> float:
        """Without pairing it is scaled to this test, so its decimals mean nothing."""
        return count if is_paired else round(count)

    if trade.old_found or trade.old_false_alarms:
        found = old_count(trade.old_found)
        false_alarms = old_count(trade.old_false_alarms)
        old = say("old_caught", found=found, positives=trade.positives, false_alarms=false_alarms, is_exact=is_paired)
    else:
        old = say("old_flagged_none", positives=trade.positives)
    sentences = [old, say("new_catches", found=trade.found, false_alarms=trade.false_alarms)]
    if trade.break_even is not None:
        price = round(trade.break_even, 1 if trade.break_even >= 1 else 4)
        sentences.append(say("break_even", false_alarms=price, finds_more=trade.found > trade.old_found))
    if trade.cost is not None:
        sentences.append(say("costs", old=trade.old_cost, new=trade.cost, is_exact=is_paired))
    if trade.old_found_with_as_many_flags is not None:
        flags = trade.found + trade.false_alarms
        sentences.append(say("as_many_flags", flags=flags, old_found=round(trade.old_found_with_as_many_flags)))
    return joined(*sentences)

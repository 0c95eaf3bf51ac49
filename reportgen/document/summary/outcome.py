"""Better or worse than the last release, in words: the call, what moved, and how far that can be trusted."""

from reportgen.core.metrics.catalogue import metric_named
from reportgen.core.result import Change, Comparison, Trade
from reportgen.core.review import judgements, mistake_rates
from reportgen.core.review.conclusion import release_standing
from reportgen.document.context import Context
from reportgen.document.model.summary import Statement
from reportgen.document.model.tables import Badge
from reportgen.document.model.text import EMPTY, Text, joined
from reportgen.document.words.phrasebook import Phrasebook


def _phrases(context: Context) -> Phrasebook:
    return context.phrases("summary/verdicts")


def release_outcome(context: Context, comparison: Comparison) -> Statement:
    say = _phrases(context)
    standing = release_standing(context.result, comparison)
    trade = comparison.trade
    if standing == "same_input":
        return Statement(say.pick("sentences", standing), say("same_file"))
    caveats = joined(doubt(context, comparison), _cases_compared(context, comparison))
    if standing == "trade" and trade and trade.break_even is not None:
        differences = _differences(trade, comparison.paired)
        price = say("price", ratio=trade.break_even, finds_more=trade.found > trade.old_found)
        reason = joined(say("old_flags", trade=trade), _costs(context, comparison) or price, caveats)
        return Statement(say("trade", **differences), reason)
    if standing == "trade":
        standing = "mixed" if comparison.outcome == "better" else "worse_in_one_way"
    reason = joined(_what_moved(context, comparison), _costs(context, comparison), _how_surely(context, comparison))
    return Statement(say.pick("sentences", standing), joined(reason, caveats))


def call(context: Context, comparison: Comparison) -> Text:
    """By the deciding metric alone."""
    return _phrases(context).pick("calls", judgements.standing(context.result, comparison))


def change_badge(context: Context, change: Change) -> Badge:
    verdict = "untested" if change.p is None else change.outcome
    return Badge(change.outcome, _phrases(context).pick("change_verdicts", verdict))


def _differences(trade: Trade, is_paired: bool) -> dict[str, float | bool]:
    """Without pairing the old counts are scaled to this test, so their decimals mean nothing."""
    differences = {"found": trade.found - trade.old_found, "false_alarms": trade.false_alarms - trade.old_false_alarms}
    return {name: size if is_paired else round(size) for name, size in differences.items()} | {"is_exact": is_paired}


def _what_moved(context: Context, comparison: Comparison) -> Text:
    say = _phrases(context)
    if comparison.trade:
        return say("both_kinds", **_differences(comparison.trade, comparison.paired))
    changes = [one for one in mistake_rates.rate_changes(context.result, comparison) if one.change.value is not None]
    has_one_kind = context.task.picks_one_of_many and not context.task.is_of_entities
    if comparison.fixed is not None and has_one_kind and not comparison.default_cut:
        return say("fixed_and_broken", fixed=comparison.fixed, broken=comparison.broken)
    clear = [one for one in changes if one.change.outcome != "unclear"]
    return say("rates_moved", changes=(clear or changes)[:2])


def _costs(context: Context, comparison: Comparison) -> Text:
    trade = comparison.trade
    if trade is None or trade.cost is None:
        return EMPTY
    return _phrases(context)("costs", prices=context.result.costs, trade=trade, is_exact=comparison.paired)


def _how_surely(context: Context, comparison: Comparison) -> Text:
    """The deciding metric is named only if the author chose it."""
    result = context.result
    metric = context.metric(result.primary)
    change = comparison.metrics[metric.id]
    say = _phrases(context)
    if change.p is None:
        return say("not_testable", reason=context.wording.reason(change.why))
    is_named = context.is_for_experts or metric.id in judgements.pinned(result) or not metric.has("judged_on")
    basis = say("named_basis", metric=metric, movement=metric.movement(change)) if is_named else metric.say("judged_on")
    return say("how_surely", basis=basis, outcome=change.outcome)


def doubt(context: Context, comparison: Comparison) -> Text:
    if comparison.doubt is None:
        return EMPTY
    say = _phrases(context)
    why = comparison.doubt.why
    opposing = comparison.doubt.metric
    if why == "opposed" and opposing:
        if opposing == comparison.replaced:
            metric = context.metric(opposing)
            return say("opposed_by_replaced", basis=metric.optional("judged_on") or metric.term)
        return say("opposed", outcome=comparison.metrics[opposing].outcome)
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

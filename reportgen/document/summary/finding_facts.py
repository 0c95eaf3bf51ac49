"""What the wording of a finding needs from the result, beyond the facts that the finding holds."""

from typing import Any

from reportgen.core.review import judgements, mistake_rates
from reportgen.core.review.conclusion import named_weaknesses
from reportgen.document.context import Context
from reportgen.document.model.text import joined

Facts = dict[str, Any]


def beside_fixed_answer(context: Context, facts: Facts) -> Facts:
    result = context.result
    assert result.overall
    return {
        "overall": result.overall,
        "fixed_wrong": mistake_rates.of_the_commonest_answer(result, result.overall).mistakes,
        "costs": result.costs,
        "fixed_cost": result.costs and result.costs.always.get(facts["commonest"]),
        "is_only_answer": judgements.only_answer(result) == facts["commonest"],
    }


def counts_of_answers(context: Context, facts: Facts) -> Facts:
    result = context.result
    counts = result.counts.get(result.positive or "") if context.task.is_yes_or_no else None
    return {"overall": result.overall, "counts": counts, "only_answer": judgements.only_answer(result)}


def miscalibrated(context: Context, facts: Facts) -> Facts:
    assert context.result.scores
    worst = context.result.scores.calibration[facts["bin"]]
    return {"stated": worst.said, "happened": worst.happened.value}


def no_answer(context: Context, facts: Facts) -> Facts:
    return {**context.result.reading.no_answer, "has_truth": context.result.has_truth}


def regression(context: Context, facts: Facts) -> Facts:
    """How the group or class fell: in which kinds of mistake, or else in the figure that decides."""
    result = context.result
    comparison = result.comparison
    assert comparison
    metric_id = facts.get("metric", result.primary)
    changes, kinds = comparison.metrics, mistake_rates.kinds_of(result)
    if facts["kind"] == "class":
        metric_id = comparison.class_metric
        changes, kinds = comparison.per_class[facts["label"]], context.task.class_mistakes
    elif facts["kind"] == "slice":
        changes = comparison.slices[facts["column"]][facts["value"]]
    metric = context.metric(metric_id)
    return {
        "rises": [one for one in mistake_rates.changes_in(changes, [*kinds, "misordered"]) if one.rose][:2],
        "metric": metric,
        "movement": metric.movement(changes[metric_id]),
        "others": facts.get("number", 1) - 1,
    }


def weak_class(context: Context, facts: Facts) -> Facts:
    weakest = facts["classes"][0]
    return {"weakest": weakest, "counts": context.result.counts[weakest]}


def weak_slice(context: Context, facts: Facts) -> Facts:
    named = named_weaknesses(context.result)
    wording = context.wording
    return {
        "named": [(peers, wording.conditions(peers[0]), wording.weakness(peers[0])) for peers in named],
        "others": facts["number"] - sum(map(len, named)),
    }


def assumed(context: Context, facts: Facts) -> Facts:
    notes = [note for note in context.result.reading.notes if note.assumed]
    return {"assumptions": joined(*map(context.wording.note, notes))}


def rows_set_aside(context: Context, facts: Facts) -> Facts:
    return dict(context.result.reading.left_out)


def small_sample(context: Context, facts: Facts) -> Facts:
    result = context.result
    small = [label for label in result.measured().true_classes if judgements.is_small_class(result, label)]
    positives = result.counts[result.positive].cases if result.positive and context.task.is_yes_or_no else None
    return {
        "cases": result.cases,
        "small": small,
        "positives": positives,
        "negatives": None if positives is None else result.cases - positives,
    }

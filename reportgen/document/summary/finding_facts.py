"""What the wording of a finding needs from the result, beyond the facts that the finding holds."""

from typing import Any

from reportgen.core.review import judgements
from reportgen.document.context import Context
from reportgen.document.model.text import joined
from reportgen.document.words import numbers

Facts = dict[str, Any]


def accuracy_beside_fixed_answer(context: Context, facts: Facts) -> Facts:
    accuracy = context.result.metrics["accuracy"]
    metric = context.metric("accuracy")
    return {
        "accuracy": metric.figure(accuracy.value),
        "finer_accuracy": metric.figure(accuracy.value, accuracy.no_skill or 0),
        "fixed_accuracy": metric.figure(accuracy.no_skill, accuracy.value or 0),
        "is_level": judgements.is_level_with_no_skill(accuracy),
        "misses_positives": context.task.is_yes_or_no and facts["commonest"] != context.result.positive,
    }


def counts_of_answers(context: Context, facts: Facts) -> Facts:
    overall = context.result.overall
    if overall is None:
        return {"has_answers": False}
    return {"has_answers": True, "right": overall.right, "wrong": overall.wrong, "lucky": round(overall.lucky)}


def miscalibrated(context: Context, facts: Facts) -> Facts:
    assert context.result.scores
    worst = context.result.scores.calibration[facts["bin"]]
    return {"stated": worst.said, "happened": worst.happened.value, "runs_high": judgements.runs_high(worst)}


def no_answer(context: Context, facts: Facts) -> Facts:
    return dict(context.result.reading.no_answer)


def overfitting(context: Context, facts: Facts) -> Facts:
    assert context.result.training
    gap = context.result.training.gaps[facts["metric"]]
    metric = context.metric(facts["metric"])
    return {"term": metric.term, "held_out": metric.figure(gap.old), "training": metric.figure(gap.new)}


def regression(context: Context, facts: Facts) -> Facts:
    comparison = context.result.comparison
    assert comparison
    metric_id = facts.get("metric", context.result.primary)
    changes = comparison.metrics
    if facts["kind"] == "class":
        metric_id = comparison.class_metric
        changes = comparison.per_class[facts["label"]]
    elif facts["kind"] == "slice":
        changes = comparison.slices[facts["column"]][facts["value"]]
    metric = context.metric(metric_id)
    return {"term": metric.term, "movement": metric.movement(changes[metric_id]), "others": facts.get("number", 1) - 1}


def scores_reversed(context: Context, facts: Facts) -> Facts:
    return {"share_in_order": context.result.metrics["roc_auc"].value}


def weak_class(context: Context, facts: Facts) -> Facts:
    weakest, *next_weakest = facts["classes"]
    return {
        "weakest": weakest,
        "counts": context.result.counts[weakest],
        "share_found": context.result.per_class[weakest]["recall"].value,
        "next_weakest": next_weakest,
        "others": facts["number"] - 1,
    }


def weak_slice(context: Context, facts: Facts) -> Facts:
    weakness = context.result.segments[0] if facts["segment"] else context.result.weak_groups[0]
    return {
        "mistake": weakness.kind,
        "conditions": context.wording.conditions(weakness),
        "evidence": context.wording.weakness(weakness),
        "others": facts["number"] - 1,
    }


def assumed(context: Context, facts: Facts) -> Facts:
    notes = [note for note in context.result.reading.notes if note.assumed]
    return {"assumptions": joined(*map(context.wording.note, notes))}


def rows_set_aside(context: Context, facts: Facts) -> Facts:
    return dict(context.result.reading.left_out)


def small_sample(context: Context, facts: Facts) -> Facts:
    if facts["kind"] != "wide":
        return {}
    result = context.result
    metric = context.metric(facts["metric"])
    positives = result.counts[result.positive].cases if result.positive else 0
    needed_positives = numbers.count(round(facts["needed"] * positives / result.cases, -1))
    return {
        "metric": metric,
        "likely_range": metric.likely_range(result.metrics[metric.id]),
        "too_few_cases": metric.optional("too_few_cases", tested_positives=positives),
        "cases_needed": metric.optional("cases_needed", needed_positives=needed_positives),
    }

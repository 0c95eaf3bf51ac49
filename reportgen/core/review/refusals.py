"""Settings that are sound in themselves, and cannot apply to these cases."""

from collections.abc import Iterable

from reportgen.core.data.cases import Cases
from reportgen.core.data.confidence import has_confidence
from reportgen.core.metrics.catalogue import metric_named
from reportgen.core.result import Measured
from reportgen.core.review.rules import Rule
from reportgen.errors import InputError, quoted
from reportgen.settings import Settings

NEEDS = {
    "grades": " It needs --ordered, and three grades or more.",
    "entities": " It needs tags such as B-PER on single rows in reading order, which counts and engines do not keep.",
}


def refuse_what_cannot_apply(cases: Cases, settings: Settings, rules: list[Rule]) -> None:
    _refuse_costs_and_prevalence(cases, settings)
    _refuse_automation(cases, settings)
    if settings.mistakes and cases.prediction is None:
        raise InputError("--mistakes needs predictions. Set --threshold to make them from the scores.")
    if cases.positive is None:
        _refuse_questions_about_one_class(cases, settings, rules)
    if cases.positive_is_assumed:
        _refuse_resting_on_a_guess(cases, settings, rules)
    for rule in rules:
        if rule.metric.family not in cases.task.families:
            needs = NEEDS.get(rule.metric.family, "")
            raise InputError(f"{_gate(rule)}: {rule.metric.id} is not measured for {cases.task.name} tasks.{needs}")


def refuse_unmeasured(named: Iterable[str | None], figures: Measured) -> None:
    for metric in named:
        if metric and metric not in figures.metrics:
            needs = " It needs scores of the right kind." if metric_named(metric).needs_scores else ""
            raise InputError(
                f"{metric} cannot be measured on this input.{needs} Choose from: {', '.join(figures.metrics)}."
            )


def _gate(rule: Rule) -> str:
    return f"The gate {quoted(rule.text)}"


def _prices_two_classes(settings: Settings) -> bool:
    return settings.cost_fp is not None or settings.cost_fn is not None


def _refuse_costs_and_prevalence(cases: Cases, settings: Settings) -> None:
    if _prices_two_classes(settings) and not cases.task.is_yes_or_no:
        raise InputError("--cost-fp and --cost-fn are for two classes. For more, put a [costs] table in the settings.")
    if settings.costs and cases.task.has_label_sets:
        raise InputError("Costs apply where each case has one label, and these cases have several.")
    if (_prices_two_classes(settings) or settings.costs or settings.prevalence) and cases.prediction is None:
        raise InputError("Costs and --prevalence need predictions. Set --threshold to make them from the scores.")


def _refuse_automation(cases: Cases, settings: Settings) -> None:
    if (settings.min_confidence or settings.target_accuracy) and not has_confidence(cases):
        asker = "--min-confidence" if settings.min_confidence else "--target-accuracy"
        raise InputError(
            f"{asker} needs to know how sure the model was of each answer, from 0 to 1. "
            "Name that column with --confidence, or the probabilities of the classes with --score."
        )


def _about_one_class(settings: Settings, rules: list[Rule]) -> list[str]:
    askers = [_gate(rule) for rule in rules if rule.metric.of_class and not rule.label]
    return [*askers, "--prevalence"] if settings.prevalence else askers


def _refuse_questions_about_one_class(cases: Cases, settings: Settings, rules: list[Rule]) -> None:
    if askers := _about_one_class(settings, rules):
        raise InputError(
            f"{askers[0]} is about one class, and there are {len(cases.classes):,}. "
            "Name it with --positive or as in "
            "'recall[cat]>=0.8', cover all with 'recall[*]>=0.8', or use an average such as macro_recall."
        )


def _refuse_resting_on_a_guess(cases: Cases, settings: Settings, rules: list[Rule]) -> None:
    askers = _about_one_class(settings, rules)
    askers += [_gate(rule) for rule in rules if rule.metric.looks_for_positive and not rule.label]
    if _prices_two_classes(settings):
        askers.append("A cost")
    if askers:
        raise InputError(
            f"{askers[0]} depends on which class is looked for, and the labels do not say. "
            f"Add --positive with one of {', '.join(map(quoted, cases.classes))}."
        )

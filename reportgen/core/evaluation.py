"""Puts the sections of an Evaluation together."""

from msgspec.structs import replace

from reportgen.core.data.cases import Cases, Study
from reportgen.core.metrics import mistakes
from reportgen.core.metrics.catalogue import EVERY_METRIC, NO_ANSWER_RATE, OfRanking, catalogue, needs_scores
from reportgen.core.metrics.costs import costs_of, priced
from reportgen.core.metrics.curves import score_analysis
from reportgen.core.metrics.label_metrics import averages_over_every_answer
from reportgen.core.metrics.measure import folds, group_metrics, groups, measure
from reportgen.core.result import FORMAT, About, Evaluation, Measured, Training, undefined
from reportgen.core.review.alike import Question
from reportgen.core.review.comparison import compare, decide, side_by_side, unpaired_changes
from reportgen.core.review.findings import findings_of
from reportgen.core.review.gates import judged
from reportgen.core.review.rules import Rule, chosen_headline, chosen_primary
from reportgen.core.review.weaknesses import weaknesses
from reportgen.core.review.withheld import confirmed, if_forced
from reportgen.errors import InputError, quoted
from reportgen.settings import Settings


def _usual_headline(cases: Cases, figures: Measured) -> list[str]:
    if cases.prediction is None:
        return [metric for metric in ("roc_auc", "average_precision") if metric in figures.metrics]
    if cases.task.is_yes_or_no:
        return ["recall", "precision", "false_positive_rate", "f1"]
    if cases.task.has_label_sets:
        return ["micro_recall", "micro_precision", "macro_f1", "subset_accuracy"]
    if cases.background is not None:
        return ["micro_recall", "micro_precision", "micro_f1"]
    if cases.positive is not None:
        return ["accuracy", "macro_f1", "recall", "precision"]
    return ["accuracy", "balanced_accuracy", "macro_f1"]


def _usual_metric_of_answers(cases: Cases, figures: Measured) -> str:
    # A stray answer does not change the question that two true classes and a positive one ask.
    if cases.task.is_yes_or_no or (cases.positive is not None and len(figures.true_classes) == 2):
        return "f1"
    return "macro_f1" if cases.background is None else "micro_f1"


def _usual_primary(cases: Cases, figures: Measured) -> str:
    auc = figures.metrics.get("roc_auc")
    if cases.prediction is None or (cases.default_cut and auc and auc.value is not None):
        return "roc_auc"
    return _usual_metric_of_answers(cases, figures)


def _refuse_unmeasured(named: list[str], figures: Measured) -> None:
    for metric in named:
        if metric not in figures.metrics:
            needs = " It needs scores of the right kind." if needs_scores(EVERY_METRIC[metric]) else ""
            raise InputError(
                f"{metric} cannot be measured on this input.{needs} Choose from: {', '.join(figures.metrics)}."
            )


def _headline(usual: list[str], pinned: list[str], primary: str | None) -> list[str]:
    """Pinned figures come first. A chosen deciding metric takes the last place, unless it is there already."""
    wanted = list(dict.fromkeys([*pinned, *filter(None, [primary])]))[:4]
    kept = [metric for metric in usual if metric not in wanted][: 4 - len(wanted)]
    if pinned:
        return wanted + kept
    return [metric for metric in usual if metric in kept + wanted] + [m for m in wanted if m not in usual]


def _with_skipped_blanks(figures: Measured, study: Study) -> Measured:
    """A rate of no answers that left some of them out would mislead."""
    if NO_ANSWER_RATE.id not in figures.metrics or "no_prediction" not in study.reading.left_out:
        return figures
    return replace(figures, metrics=figures.metrics | {NO_ANSWER_RATE.id: undefined("blanks_left_out")})


def _refuse_what_cannot_apply(study: Study, settings: Settings, rules: list[Rule]) -> None:
    cases = study.cases
    has_costs = settings.cost_fp is not None or settings.cost_fn is not None
    if has_costs and not cases.task.is_yes_or_no:
        raise InputError("--cost-fp and --cost-fn are for two classes. For more, put a [costs] table in the settings.")
    if settings.costs and cases.sets:
        raise InputError("Costs apply where each case has one label, and these cases have several.")
    if (has_costs or settings.costs or settings.prevalence) and cases.prediction is None:
        raise InputError("Costs and --prevalence need predictions. Set --threshold to make them from the scores.")
    of_positive = [f"The gate {quoted(rule.text)}" for rule in rules if rule.metric.of_class and not rule.label]
    of_positive += ["--prevalence"] if settings.prevalence else []
    if of_positive and cases.positive is None:
        raise InputError(
            f"{of_positive[0]} is about one class, and there are {len(cases.classes):,}. "
            "Name it with --positive or as in "
            "'recall[cat]>=0.8', cover all with 'recall[*]>=0.8', or use an average such as macro_recall."
        )
    of_positive += [f"The gate {quoted(r.text)}" for r in rules if r.metric.id == "average_precision" and not r.label]
    of_positive += ["A cost"] if has_costs else []
    if of_positive and any(note.id == "positive_assumed" for note in study.reading.notes):
        raise InputError(
            f"{of_positive[0]} depends on which class is looked for, and the labels do not say. "
            f"Add --positive with one of {', '.join(map(quoted, cases.classes))}."
        )
    for rule in rules:
        if cases.task.name not in rule.metric.tasks:
            raise InputError(
                f"The gate {quoted(rule.text)}: {rule.metric.id} is not measured for {cases.task.name} tasks."
            )


def _weakest_first(cases: Cases, figures: Measured) -> list[str]:
    """By F1, or by AUC without predictions. Classes with no true case come last."""
    metric = "f1" if figures.overall else "roc_auc"
    values = {name: own[metric].value for name, own in figures.per_class.items() if metric in own}
    background = None if cases.background is None else cases.classes[cases.background]
    ranked = [name for name, value in values.items() if value is not None and name != background]
    return sorted(
        ranked, key=lambda name: (not figures.counts[name].actual, values[name], -figures.counts[name].actual)
    )


def evaluate_study(study: Study, settings: Settings, rules: list[Rule], about: About) -> Evaluation:
    _refuse_what_cannot_apply(study, settings, rules)
    cases, metrics = study.cases, catalogue(settings.beta, settings.prevalence)
    rules = [rule.among(cases.slices) for rule in rules]
    positive, background = (
        None if label is None else cases.classes[label] for label in (cases.positive, cases.background)
    )
    measurement = measure(cases, metrics.values())
    figures, table = _with_skipped_blanks(measurement.figures, study), measurement.table
    chosen, pinned = chosen_primary(settings), chosen_headline(settings)
    _refuse_unmeasured([*filter(None, [chosen]), *pinned], figures)
    costs = costs_of(table, settings) if table else None
    scores = score_analysis(cases, measurement.scored, settings, costs)
    del measurement  # It holds a sorted copy of the scores.

    primary, sides, deciding = chosen or _usual_primary(cases, figures), None, None
    if study.baseline:
        question = Question(
            positive, background, settings.beta, settings.prevalence, bool(settings.classes), study.reading
        )
        sides = side_by_side(cases, figures, study.baseline, question, metrics)
        deciding = decide(sides, chosen, _usual_metric_of_answers(cases, figures))
        primary = deciding.metric
    # The figure that decides a comparison stands on page one.
    headline = _headline(_usual_headline(cases, figures), pinned, primary if deciding else chosen)
    shown = list(dict.fromkeys([*headline, primary, *(["accuracy"] if "accuracy" in figures.metrics else [])]))
    in_groups = group_metrics(cases, metrics.values(), [*shown, *(rule.metric.id for rule in rules if rule.column)])
    slices = {
        name: groups(cases, column, in_groups, settings.min_group, any(r.label and r.column == name for r in rules))
        for name, column in cases.slices.items()
    }
    gated = {rule.metric.id for rule in rules if rule.is_change and (rule.label or rule.column)}
    comparison = compare(sides, deciding, slices, gated, settings) if sides and deciding else None
    training = None
    if study.training:
        trained = measure(
            study.training, [m for m in metrics.values() if m.id in shown or isinstance(m, OfRanking)]
        ).figures
        training = Training(trained.cases, unpaired_changes(trained.metrics, figures.metrics, shown))
    weak_groups, segments = weaknesses(cases)
    result = Evaluation(
        format=FORMAT,
        task=cases.task.name,
        cases=figures.cases,
        classes=cases.classes,
        positive=positive,
        matrix=mistakes.matrix(table),
        metrics=figures.metrics,
        per_class=figures.per_class,
        findings=[],
        slices=slices,
        comparison=priced(comparison, costs) if comparison else None,
        gates=[],
        verdict=None,
        counts=figures.counts,
        overall=figures.overall,
        primary=primary,
        headline=headline,
        weakest=_weakest_first(cases, figures),
        min_group=settings.min_group,
        about=about,
        reading=study.reading,
        threshold=cases.threshold,
        default_cut=cases.default_cut,
        averages_over="truth",
        averages_over_every_answer=averages_over_every_answer(table, figures.metrics, metrics.values())
        if table
        else {},
        background=background,
        beta=settings.beta,
        prevalence=settings.prevalence,
        overview=mistakes.overview(table),
        label_pairs=mistakes.label_pairs(table),
        scores=scores,
        costs=costs,
        weak_groups=weak_groups,
        segments=segments,
        training=training,
        folds=folds(groups(cases, cases.fold, in_groups, settings.min_group), shown) if cases.fold else None,
        examples=mistakes.examples(cases, settings.examples if settings.examples is not None else 10),
    )
    forced = if_forced(result, cases, sides, rules, settings)
    result = confirmed(result, forced)
    return judged(replace(result, findings=findings_of(result, table)), rules, settings, forced)

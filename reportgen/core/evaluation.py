"""Puts the sections of an Evaluation together."""

from msgspec.structs import replace

from reportgen.core import mistakes
from reportgen.core.cases import Cases, Study
from reportgen.core.comparison import compare, unpaired_changes
from reportgen.core.costs import costs_of, priced
from reportgen.core.curves import score_analysis
from reportgen.core.findings import findings_of
from reportgen.core.gates import judged
from reportgen.core.measure import folds, group_metrics, groups, measure
from reportgen.core.metrics import EVERY_METRIC, Metric, OfRanking, catalogue, needs_scores
from reportgen.core.result import FORMAT, About, Evaluation, Measured, Training
from reportgen.core.rules import Rule
from reportgen.core.weaknesses import weaknesses
from reportgen.errors import InputError, quoted
from reportgen.settings import Settings


def _usual_headline(cases: Cases, figures: Measured) -> list[str]:
    if cases.prediction is None:
        return [metric for metric in ("roc_auc", "average_precision") if metric in figures.metrics]
    if cases.task == "binary":
        return ["recall", "precision", "false_positive_rate", "f1"]
    if cases.task == "multilabel":
        return ["micro_recall", "micro_precision", "macro_f1", "subset_accuracy"]
    if cases.background is not None:
        return ["micro_recall", "micro_precision", "micro_f1"]
    if cases.positive is not None:
        return ["accuracy", "macro_f1", "recall", "precision"]
    return ["accuracy", "balanced_accuracy", "macro_f1"]


def _usual_primary(study: Study) -> str:
    cases, old = study.cases, study.baseline.old if study.baseline else None
    old_has_labels = old is None or (old.overall if isinstance(old, Evaluation) else old.prediction) is not None
    if cases.prediction is None or not old_has_labels:
        return "roc_auc"
    return "f1" if cases.task == "binary" else "macro_f1" if cases.background is None else "micro_f1"


def _refuse_what_cannot_apply(study: Study, settings: Settings, rules: list[Rule]) -> None:
    cases = study.cases
    has_costs = settings.cost_fp is not None or settings.cost_fn is not None
    if has_costs and cases.task != "binary":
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
        if cases.task not in rule.metric.tasks:
            raise InputError(f"The gate {quoted(rule.text)}: {rule.metric.id} is not measured for {cases.task} tasks.")


def _comparable(metrics: dict[str, Metric], study: Study, settings: Settings) -> dict[str, Metric]:
    """A stored F-beta or restated figure is another metric if it was made with other settings."""
    old = study.baseline.old if study.baseline else None
    if not isinstance(old, Evaluation):
        return metrics
    return catalogue(
        old.beta if old.beta == settings.beta else None,
        old.prevalence if old.prevalence == settings.prevalence else None,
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
    columns = {column.casefold(): column for column in study.cases.slices}
    rules = [rule.on(rule.column and columns[" ".join(rule.column.split()).casefold()]) for rule in rules]
    cases, metrics = study.cases, catalogue(settings.beta, settings.prevalence)
    measurement = measure(cases, metrics.values())
    figures, table = measurement.figures, measurement.table
    primary = settings.primary or _usual_primary(study)
    for metric in (primary, *settings.headline):
        if metric not in figures.metrics:
            needs = " It needs scores of the right kind." if needs_scores(EVERY_METRIC[metric]) else ""
            raise InputError(
                f"{metric} cannot be measured on this input.{needs} Choose from: {', '.join(figures.metrics)}."
            )
    pinned = list(dict.fromkeys([*settings.headline, *([settings.primary] if settings.primary else [])]))[:4]
    usual = _usual_headline(cases, figures)
    kept = [metric for metric in usual if metric not in pinned][: 4 - len(pinned)]
    headline = (
        pinned + kept
        if settings.headline
        else [m for m in usual if m in kept + pinned] + [m for m in pinned if m not in usual]
    )
    shown = list(dict.fromkeys([*headline, primary, *(["accuracy"] if "accuracy" in figures.metrics else [])]))

    costs = costs_of(table, settings) if table else None
    scores = score_analysis(cases, measurement.scored, settings, costs)
    del measurement  # It holds a sorted copy of the scores.

    in_groups = group_metrics(cases, metrics.values(), [*shown, *(rule.metric.id for rule in rules if rule.column)])
    slices = {
        name: groups(cases, column, in_groups, settings.min_group, any(r.label and r.column == name for r in rules))
        for name, column in cases.slices.items()
    }
    gated = {rule.metric.id for rule in rules if rule.part.startswith("change") and (rule.label or rule.column)}
    comparison = (
        compare(cases, figures, slices, study.baseline, _comparable(metrics, study, settings), primary, gated)
        if study.baseline
        else None
    )
    training = None
    if study.training:
        trained = measure(
            study.training, [m for m in metrics.values() if m.id in shown or isinstance(m, OfRanking)]
        ).figures
        training = Training(trained.cases, unpaired_changes(trained.metrics, figures.metrics, shown))
    weak_groups, segments = weaknesses(cases)
    result = Evaluation(
        format=FORMAT,
        task=cases.task,
        cases=figures.cases,
        classes=cases.classes,
        positive=None if cases.positive is None else cases.classes[cases.positive],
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
        background=None if cases.background is None else cases.classes[cases.background],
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
    return judged(replace(result, findings=findings_of(result, table)), rules, settings.max_missing)

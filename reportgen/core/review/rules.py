"""Release criteria as users write them, and the names of metrics in other settings."""

import re
from collections.abc import Collection, Iterable

from msgspec import Struct
from msgspec.structs import replace

from reportgen.core.metrics.catalogue import catalogue, describing_metrics, every_metric
from reportgen.core.metrics.definition import Metric
from reportgen.core.metrics.of_scores import PSI
from reportgen.errors import InputError, did_you_mean, quoted
from reportgen.settings import Settings

PARTS = ("low", "high", "gap", "ratio", "change", "change_low", "change_high")
BETWEEN_GROUPS = {"gap": "recall.gap@region<=0.1", "ratio": "selection_rate.ratio@region>=0.8"}
_RULE = re.compile(
    r"""\s* (?P<metric>\w+(?:[-\ ]\w+)*) (?:\.(?P<part>\w+))? (?:\[(?P<label>.+)\])? (?:\.(?P<late_part>\w+))? \s*
        (?:@(?P<column>.+?))? \s* (?P<operator>[<>]=?) \s*
        (?P<bound>[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?) \s* (?P<percent>%)? \s*""",
    re.VERBOSE,
)


class Rule(Struct, frozen=True):
    """`metric.part[label]@column operator bound`, such as recall.low[cat]@region>=0.7."""

    text: str
    metric: Metric
    part: str
    label: str | None
    column: str | None
    operator: str
    bound: float

    @property
    def is_change(self) -> bool:
        return self.part.startswith("change")

    @property
    def is_floor(self) -> bool:
        return self.operator.startswith(">")

    def among(self, columns: Collection[str]) -> "Rule":
        """With its column spelt as the data spell it. Letter case matters only where it tells two columns apart."""
        typed = " ".join((self.column or "").split())
        if not typed or typed in columns:
            return replace(self, column=typed or None)
        return replace(self, column=next(name for name in columns if name.casefold() == typed.casefold()))


def _spelling(name: str) -> str:
    """ROC-AUC, roc_auc and rocauc are one name."""
    return re.sub(r"[-_ ]", "", name.casefold())


def _by_name(metrics: Iterable[Metric]) -> dict[str, Metric]:
    return {name: metric for metric in metrics for name in (metric.id, *metric.aliases)}


def _setting_needed(spelling: str, settings: Settings) -> str | None:
    """The setting without which there is no metric of this name."""
    unset = {"beta": not settings.beta, "prevalence": not settings.prevalence}
    for name, metric in _by_name(every_metric().values()).items():
        if _spelling(name) in spelling:
            for choice in metric.depends_on:
                if unset.get(choice):
                    return choice
    return None


def named_metric(typed: str, settings: Settings, where: str, also: Iterable[Metric] = ()) -> Metric:
    known = _by_name([*catalogue(settings.beta, settings.prevalence).values(), *also])
    spelling = _spelling(typed)
    for name, metric in known.items():
        if _spelling(name) != spelling:
            continue
        if "min_confidence" in metric.depends_on and settings.min_confidence is None:
            raise InputError(f"{where}: {metric.id} needs --min-confidence.")
        return metric
    setting = _setting_needed(spelling, settings)
    hint = f" It needs --{setting}." if setting else did_you_mean(typed, known)
    raise InputError(f"{where}: there is no metric {quoted(typed)}.{hint}")


def chosen_primary(settings: Settings) -> str | None:
    return named_metric(settings.primary, settings, "--primary").id if settings.primary else None


def chosen_headline(settings: Settings) -> list[str]:
    return [named_metric(name, settings, "--headline").id for name in settings.headline]


def _parse(text: str, settings: Settings, where: str) -> Rule:
    match = _RULE.fullmatch(text)
    if not match or (match["part"] and match["late_part"]):
        raise InputError(
            f"{where} is no rule. Write it like 'recall>=0.8', 'recall[cat]>=0.7', 'recall@region>=0.7' "
            "or 'f1.change>=-0.01', in quotes."
        )
    label, column = match["label"], match["column"]
    return Rule(
        text=text.strip(),
        metric=named_metric(match["metric"], settings, where, describing_metrics()),
        part=match["part"] or match["late_part"] or "value",
        label=label and label.strip(),
        column=column and column.strip(),
        operator=match["operator"],
        bound=float(match["bound"]) / (100 if match["percent"] else 1),
    )


def _check_scope(rule: Rule, where: str) -> None:
    if rule.part not in (*PARTS, "value"):
        hint = did_you_mean(rule.part, PARTS)
        raise InputError(f"{where}: there is no .{rule.part}.{hint} Choose from {', '.join(PARTS)}.")
    if rule.part in BETWEEN_GROUPS and (rule.column is None or rule.label == "*"):
        example = BETWEEN_GROUPS[rule.part]
        raise InputError(f"{where}: a {rule.part} is between the groups of one column, as in '{example}'.")
    if rule.part == "ratio" and rule.metric.least < 0:
        raise InputError(f"{where}: {rule.metric.id} can be negative, so it has no ratio. Use .gap.")
    if rule.metric is PSI and rule.column:
        raise InputError(f"{where}: psi is not measured for groups.")
    if rule.metric.describes_cases and rule.metric.needs_truth and rule.column is None:
        raise InputError(f"{where}: {rule.metric.id} is measured for groups, as in '{rule.metric.id}@region>=0.1'.")
    if rule.label is not None and not rule.metric.has_per_class_form:
        raise InputError(f"{where}: {rule.metric.id} is not measured for single classes.")


def _check_change(rule: Rule, settings: Settings, where: str) -> None:
    if not settings.has_baseline:
        raise InputError(f"{where} needs a baseline: --baseline, --baseline-prediction or --baseline-score.")
    if (rule.label is not None and rule.column is not None) or rule.metric.describes_cases:
        raise InputError(f"{where}: a change is measured for a metric of one class or of each group, not both.")


def _check_bound(rule: Rule, where: str) -> None:
    metric, bound = rule.metric, rule.bound
    if rule.part == "ratio" and not 0 <= bound <= 1:
        raise InputError(f"{where}: a ratio is the lowest group over the highest, so it lies between 0 and 1.")
    if abs(bound) > metric.most - min(metric.least, 0):
        raise InputError(f"{where}: {metric.id} is at most {metric.most:g}. For a percentage, write {bound:g}%.")


def _rule(text: str, settings: Settings) -> Rule:
    where = f"The gate {quoted(text)}"
    rule = _parse(text, settings, where)
    _check_scope(rule, where)
    if rule.is_change:
        _check_change(rule, settings, where)
    if rule.metric is PSI and not (settings.has_baseline or settings.has_periods):
        raise InputError(f"{where} needs something to measure a move from: --baseline or --time.")
    _check_bound(rule, where)
    return rule


def rules_of(settings: Settings) -> list[Rule]:
    """Also checks every other metric name in the settings, so that a slip stops the run before any work."""
    chosen_primary(settings)
    chosen_headline(settings)
    return [_rule(text, settings) for text in settings.gate]


def of_classes_in(column: str, rules: Iterable[Rule]) -> list[tuple[Metric, str]]:
    """The figures of single classes that the rules need for the groups of this column."""
    return [(rule.metric, rule.label) for rule in rules if rule.column == column and rule.label]

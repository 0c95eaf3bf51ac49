"""Release criteria as users write them, and the names of metrics in other settings."""

import re
from dataclasses import dataclass, replace

from reportgen.core.metrics import GROUP_RATES, Metric, OfRanking, Share, catalogue
from reportgen.errors import InputError, did_you_mean, quoted
from reportgen.settings import Settings

PARTS = ("low", "high", "gap", "change", "change_low", "change_high")
_RULE = re.compile(
    r"""\s* (?P<metric>\w+) (?:\.(?P<part>\w+))? (?:\[(?P<label>.+)\])? (?:\.(?P<late_part>\w+))? \s*
        (?:@(?P<column>.+?))? \s* (?P<operator>[<>]=?) \s*
        (?P<bound>[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?) \s* (?P<percent>%)? \s*""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Rule:
    text: str
    metric: Metric
    part: str
    label: str | None
    column: str | None
    operator: str
    bound: float

    def on(self, column: str | None) -> "Rule":
        return replace(self, column=column)


def named_metric(name: str, settings: Settings, where: str) -> Metric:
    known = catalogue(settings.beta, settings.prevalence)
    if name in known:
        return known[name]
    needs = " It needs --beta." if "f_beta" in name else " It needs --prevalence." if "at_prevalence" in name else ""
    raise InputError(f"{where}: there is no metric {quoted(name)}.{needs or did_you_mean(name, known)}")


def _parse(text: str, settings: Settings) -> Rule:
    where = f"The gate {quoted(text)}"
    match = _RULE.fullmatch(text)
    if not match or (match["part"] and match["late_part"]):
        raise InputError(
            f"{where} is no rule. Write it like 'recall>=0.8', 'recall[cat]>=0.7', 'recall@region>=0.7' "
            "or 'f1.change>=-0.01', in quotes."
        )
    part, label, column = match["part"] or match["late_part"] or "value", match["label"], match["column"]
    rates = {rate.id: rate for rate in GROUP_RATES} if column else {}
    metric = rates.get(match["metric"]) or named_metric(match["metric"], settings, where)
    bound = float(match["bound"]) / (100 if match["percent"] else 1)
    if part not in (*PARTS, "value"):
        raise InputError(f"{where}: there is no .{part}.{did_you_mean(part, PARTS)} Choose from {', '.join(PARTS)}.")
    if part == "gap" and (not column or label == "*"):
        raise InputError(f"{where}: a gap is between the groups of one column, as in 'recall.gap@region<=0.1'.")
    if label and not (isinstance(metric, OfRanking) or (isinstance(metric, Share) and metric.of_class)):
        raise InputError(f"{where}: {metric.id} is not measured for single classes.")
    if part.startswith("change"):
        if not (settings.baseline or settings.baseline_prediction or settings.baseline_score):
            raise InputError(f"{where} needs a baseline: --baseline, --baseline-prediction or --baseline-score.")
        if (label and column) or metric.id in rates:
            raise InputError(f"{where}: a change is measured for a metric of one class or of each group, not both.")
    if abs(bound) > metric.most - min(metric.least, 0):
        raise InputError(f"{where}: {metric.id} is at most {metric.most:g}. For a percentage, write {bound:g}%.")
    return Rule(
        text.strip(), metric, part, label and label.strip(), column and column.strip(), match["operator"], bound
    )


def rules_of(settings: Settings) -> list[Rule]:
    """Also checks every other metric name in the settings, so that a slip stops the run before any work."""
    for flag, names in (
        ("--primary", [settings.primary] if settings.primary else []),
        ("--headline", settings.headline),
    ):
        for name in names:
            named_metric(name, settings, flag)
    return [_parse(text, settings) for text in settings.gate]

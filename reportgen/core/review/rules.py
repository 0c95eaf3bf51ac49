"""Release criteria as users write them, and the names of metrics in other settings."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from reportgen.core.metrics.catalogue import GROUP_RATES, Metric, OfRanking, Share, catalogue
from reportgen.errors import InputError, did_you_mean, quoted
from reportgen.settings import Settings

PARTS = ("low", "high", "gap", "change", "change_low", "change_high")
_RULE = re.compile(
    r"""\s* (?P<metric>\w+(?:[-\ ]\w+)*) (?:\.(?P<part>\w+))? (?:\[(?P<label>.+)\])? (?:\.(?P<late_part>\w+))? \s*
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

    @property
    def is_change(self) -> bool:
        return self.part.startswith("change")

    def among(self, columns: Collection[str]) -> "Rule":
        """With its column spelt as the data spell it. Letter case matters only where it tells two columns apart."""
        typed = " ".join((self.column or "").split())
        if not typed or typed in columns:
            return replace(self, column=typed or None)
        return replace(self, column=next(name for name in columns if name.casefold() == typed.casefold()))


def _spelling(name: str) -> str:
    """ROC-AUC, roc_auc and rocauc are one name."""
    return re.sub(r"[-_ ]", "", name.casefold())


def named_metric(name: str, settings: Settings, where: str, also: Iterable[Metric] = ()) -> Metric:
    metrics = [*catalogue(settings.beta, settings.prevalence).values(), *also]
    known = {own: metric for metric in metrics for own in (metric.id, *metric.aliases)}
    spelling = _spelling(name)
    if found := next((metric for own, metric in known.items() if _spelling(own) == spelling), None):
        return found
    hint = did_you_mean(name, known)
    if "fbeta" in spelling and not settings.beta:
        hint = " It needs --beta."
    elif "atprevalence" in spelling and not settings.prevalence:
        hint = " It needs --prevalence."
    raise InputError(f"{where}: there is no metric {quoted(name)}.{hint}")


def chosen_primary(settings: Settings) -> str | None:
    return named_metric(settings.primary, settings, "--primary").id if settings.primary else None


def chosen_headline(settings: Settings) -> list[str]:
    return [named_metric(name, settings, "--headline").id for name in settings.headline]


def _parse(text: str, settings: Settings) -> Rule:
    where = f"The gate {quoted(text)}"
    match = _RULE.fullmatch(text)
    if not match or (match["part"] and match["late_part"]):
        raise InputError(
            f"{where} is no rule. Write it like 'recall>=0.8', 'recall[cat]>=0.7', 'recall@region>=0.7' "
            "or 'f1.change>=-0.01', in quotes."
        )
    part, label, column = match["part"] or match["late_part"] or "value", match["label"], match["column"]
    metric = named_metric(match["metric"], settings, where, GROUP_RATES if column else ())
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
        if (label and column) or metric in GROUP_RATES:
            raise InputError(f"{where}: a change is measured for a metric of one class or of each group, not both.")
    if abs(bound) > metric.most - min(metric.least, 0):
        raise InputError(f"{where}: {metric.id} is at most {metric.most:g}. For a percentage, write {bound:g}%.")
    return Rule(
        text.strip(), metric, part, label and label.strip(), column and column.strip(), match["operator"], bound
    )


def rules_of(settings: Settings) -> list[Rule]:
    """Also checks every other metric name in the settings, so that a slip stops the run before any work."""
    chosen_primary(settings)
    chosen_headline(settings)
    return [_parse(text, settings) for text in settings.gate]

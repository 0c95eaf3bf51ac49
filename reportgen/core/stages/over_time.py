"""Whether a release with truths is also followed by period or for a move, and in which figures."""

from reportgen.core.data.cases import Study
from reportgen.core.measurement.mistake_kinds import metrics_behind
from reportgen.core.metrics.of_scores import GINI, PSI, ROC_AUC
from reportgen.core.result import (
    Evaluation,
    Finding,
)
from reportgen.core.review.allowances import too_many_unlabelled
from reportgen.core.review.headline import mistake_kinds
from reportgen.core.review.rules import Rule, chosen_primary
from reportgen.core.stages.measuring import (
    Lead,
    WholeTest,
    shown_for_parts,
)
from reportgen.core.watch.watching import Watched, decline, shift, watched
from reportgen.settings import Settings


def _lacks_truths(study: Study, settings: Settings) -> bool:
    return bool(too_many_unlabelled(study.cases.mass.cases, study.reading, settings.max_unlabelled))


def watched_if_asked(
    study: Study, whole: WholeTest, lead: Lead, rules: list[Rule], runs: list[Evaluation], settings: Settings
) -> Watched | None:
    """Where a release is tested beside the last, a move in its scores is expected, and is measured only for a gate."""
    is_gated = any(rule.metric is PSI for rule in rules)
    if not study.output or not (study.output.length or is_gated or _lacks_truths(study, settings)):
        return None
    shown = {*shown_for_parts(whole, lead), *_falling(whole, lead, settings)}
    shown.update(rule.metric.id for rule in rules)
    followed = [metric for metric in whole.metrics.values() if metric.id in shown or metric is GINI]
    return watched(study.output, followed, runs, settings.min_group)


def _falling(whole: WholeTest, lead: Lead, settings: Settings) -> list[str]:
    """The figures in which a decline is looked for. F1 is none for two classes, as it also falls with the positives."""
    kinds = () if whole.cases.default_cut and lead.primary == ROC_AUC.id else mistake_kinds(whole.cases, whole.figures)
    others = [ROC_AUC.id] if whole.cases.task.is_yes_or_no else [lead.primary]
    return list(dict.fromkeys(filter(None, [chosen_primary(settings), *metrics_behind(kinds[:2]), *others])))


def findings_over_time(
    study: Study, whole: WholeTest, lead: Lead, seen: Watched | None, settings: Settings
) -> list[Finding]:
    if seen is None:
        return []
    is_in_use = seen.periods or _lacks_truths(study, settings)
    falls = decline(seen.periods, _falling(whole, lead, settings), settings.min_group)
    return falls + shift(seen.watch) if is_in_use else []

"""Each finding in words.

Its file is templates/findings/<folder>/<id>.html, with the macros `headline` and `detail`. Their parameters are names
from the finding's own facts, or from those that its entry in TELLINGS adds.
"""

from collections.abc import Callable
from typing import NamedTuple

from reportgen.core.result import Finding
from reportgen.document.contents import section_names
from reportgen.document.context import Context
from reportgen.document.model.summary import Link, WordedFinding
from reportgen.document.model.tables import Badge
from reportgen.document.summary import finding_facts
from reportgen.document.summary.finding_facts import Facts
from reportgen.document.watch import sentences


class Telling(NamedTuple):
    folder: str
    """`model` for what the model does, `time` for how that changes, and `test` for how far it can be trusted."""
    section: str
    """Where the details are."""
    more_facts: Callable[[Context, Facts], Facts] | None = None
    anchor: str = ""


TELLINGS = {
    "accuracy_paradox": Telling("model", "metrics", finding_facts.beside_fixed_answer),
    "confused_pair": Telling("model", "matrix", finding_facts.counts_of_answers),
    "fixed_answer": Telling("model", "metrics", finding_facts.beside_fixed_answer),
    "miscalibrated": Telling("model", "scores", finding_facts.miscalibrated, "calibration"),
    "never_predicted": Telling("model", "matrix"),
    "no_answer": Telling("model", "matrix", finding_facts.no_answer),
    "no_skill": Telling("model", "metrics", finding_facts.counts_of_answers),
    "overfitting": Telling("model", "weaknesses", anchor="training"),
    "regression": Telling("model", "comparison", finding_facts.regression),
    "scores_reversed": Telling("model", "scores"),
    "unknown_class": Telling("model", "matrix"),
    "weak_class": Telling("model", "classes", finding_facts.weak_class),
    "weak_slice": Telling("model", "weaknesses", finding_facts.weak_slice),
    "decline": Telling("time", "periods", sentences.decline),
    "shift": Telling("time", "periods", sentences.shift),
    "assumed": Telling("test", "appendix", finding_facts.assumed),
    "duplicate_ids": Telling("test", "appendix"),
    "rows_set_aside": Telling("test", "appendix", finding_facts.rows_set_aside),
    "same_baseline": Telling("test", "comparison"),
    "small_sample": Telling("test", "metrics", finding_facts.small_sample),
    "too_good": Telling("test", "matrix"),
}


def worded(context: Context, finding: Finding) -> WordedFinding:
    telling = TELLINGS[finding.id]
    facts = finding.facts | {"affected": finding.affected, "severity": finding.severity}
    if telling.more_facts:
        facts |= telling.more_facts(context, facts)
    say = context.wording.phrasebook(f"findings/{telling.folder}/{finding.id}.html")
    # Without answers, it is the scores that show the mistakes.
    section = "scores" if telling.section == "matrix" and not context.result.overall else telling.section
    return WordedFinding(
        id=finding.id,
        severity=Badge(finding.severity, context.phrases("severities").pick("severities", finding.severity)),
        headline=say.choosing_facts("headline", facts.get),
        detail=say.choosing_facts("detail", facts.get),
        section=section,
        link=link_to(context, section, telling.anchor),
    )


def link_to(context: Context, section: str, anchor: str = "") -> Link | None:
    is_shown = section in section_names(context.result)
    return Link(anchor or section, context.wording.common("details")) if is_shown else None

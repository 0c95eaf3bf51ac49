"""The one thing that the person who approves a release most needs to know, and what is still open after it."""

from typing import Literal

from msgspec import Struct

from reportgen.core.result import Comparison, Evaluation, Finding, Weakness
from reportgen.core.review import judgements, mistake_rates
from reportgen.core.review.weaknesses import is_far_worse

Topic = Literal["finding", "criteria", "release", "mistakes"]
Tone = Literal["serious", "caution", "neutral", "good"]
Question = Literal["no_purpose", "no_target", "no_baseline", "no_groups", "groups_untested", "no_cut"]

OF_THE_TEST = ("assumed", "rows_set_aside", "small_sample", "same_baseline")
"""Where one of these is serious, the test cannot be trusted."""
NO_USE = ("scores_reversed", "fixed_answer", "accuracy_paradox", "no_skill")
"""Four ways to say that the model does no better than an answer that needs no model."""
AFTER_THE_CRITERIA = (*NO_USE, "regression", "decline", "weak_slice", "shift")
MOST_PEERS = 3


class Conclusion(Struct, frozen=True):
    topic: Topic
    tone: Tone
    finding: Finding | None = None
    """The one that it states."""


def conclusion_of(result: Evaluation) -> Conclusion:
    """In order: the test, failed criteria, serious findings, met criteria, the last release, how often it is wrong."""
    serious = {finding.id: finding for finding in result.findings if finding.severity == "serious"}
    of_the_test = [serious[name] for name in OF_THE_TEST if name in serious]
    if of_the_test:
        return Conclusion("finding", "serious", of_the_test[0])
    if result.verdict == "fail":
        return Conclusion("criteria", "serious")
    if serious:
        gravest = next(serious[name] for name in (*AFTER_THE_CRITERIA, *serious) if name in serious)
        return Conclusion("release" if is_about_the_whole_release(gravest) else "finding", "serious", gravest)
    if result.verdict == "pass":
        is_close = any(gate.within_noise for gate in result.gates)
        return Conclusion("criteria", "caution" if is_close or _has_a_price(result) else "good")
    if result.comparison:
        return Conclusion("release", _tone_of_release(result, result.comparison))
    return Conclusion("mistakes", "caution" if _needs_care(result) else "neutral")


def is_about_the_whole_release(finding: Finding) -> bool:
    return finding.id == "regression" and finding.facts["kind"] in ("overall", "mixed")


def _needs_care(result: Evaluation) -> bool:
    has_caution = any(finding.severity == "caution" for finding in result.findings)
    return has_caution or any(rate.is_mostly_wrong for rate in mistake_rates.pictured(result))


def _has_a_price(result: Evaluation) -> bool:
    return result.comparison is not None and release_standing(result, result.comparison) in ("trade", "mixed")


def _tone_of_release(result: Evaluation, comparison: Comparison) -> Tone:
    """Never good: without a target, better than the last release need not be good enough."""
    is_plain = release_standing(result, comparison) in ("better", "unclear")
    return "neutral" if is_plain and not _needs_care(result) else "caution"


def release_standing(result: Evaluation, comparison: Comparison) -> str:
    """As `judgements.standing`, but a release that clearly makes more of one kind of mistake is a `trade`."""
    standing = judgements.standing(result, comparison)
    is_worse_in_one_way = any(one.change.outcome == "worse" for one in mistake_rates.rate_changes(result, comparison))
    return "trade" if standing in ("better", "unclear") and is_worse_in_one_way else standing


def clearly_weakest(result: Evaluation) -> mistake_rates.Rate | None:
    """The class to name in a conclusion: one that it mostly misses, or that is clearly behind the others."""
    label = judgements.weakest_class(result)
    if label is None or len(result.measured().true_classes) < 2:
        return None
    has_other_focus = result.minority or result.background or result.positive
    rate = None if has_other_focus else mistake_rates.class_rate(result, label)
    return rate if rate and (rate.is_mostly_wrong or judgements.has_finding(result, "weak_class")) else None


def open_questions(result: Evaluation) -> list[Question]:
    is_open: dict[Question, object] = {
        "no_purpose": not (result.about.purpose or result.about.texts.get("intended_use")),
        "no_target": not result.gates,
        "no_cut": not result.overall or result.default_cut,
        "no_baseline": not (result.comparison or result.periods),
        "no_groups": not result.slices,
        "groups_untested": result.slices and not result.overall,
    }
    return [question for question in is_open if is_open[question]]


def findings_after(result: Evaluation, conclusion: Conclusion) -> list[Finding]:
    """Those that bear on the decision, and that the conclusion and the comparison have not already said."""
    said = {conclusion.finding.id} if conclusion.finding else set()
    if said.intersection(NO_USE):
        said.update(NO_USE)
    if judgements.has_finding(result, "no_skill") and judgements.only_answer(result) is not None:
        said.add("never_predicted")
    if conclusion.topic == "mistakes" and clearly_weakest(result) is not None:
        said.add("weak_class")
    return [finding for finding in result.findings if finding.severity != "note" and finding.id not in said]


def named_weaknesses(result: Evaluation) -> list[list[Weakness]]:
    """The gravest and, as groups often get opposite mistakes, the gravest of the other kind. Each heads its peers."""
    names_a_segment = any(finding.facts.get("segment") for finding in result.findings if finding.id == "weak_slice")
    groups = sorted(result.weak_groups, key=lambda group: not is_far_worse(group))
    if not (names_a_segment or groups):
        return []
    first = result.segments[:1] if names_a_segment else _with_its_peers(groups)
    opposite = _with_its_peers([group for group in groups if group.kind != first[0].kind])
    return [first, opposite] if opposite else [first]


def _with_its_peers(groups: list[Weakness]) -> list[Weakness]:
    """The first, and a few more of its column that get as much of the same mistake."""

    def likeness(group: Weakness) -> tuple[object, ...]:
        return group.kind, list(group.conditions), is_far_worse(group)

    return [group for group in groups if likeness(group) == likeness(groups[0])][:MOST_PEERS]

"""What a report that is passed around may know: a hidden section takes its cells and its texts with it.

Pages and attachments are both made from what is left, so a PDF renders again from the result inside it.
Figures for the whole test and for each class stay, as the next release is compared with them.
"""

from typing import Any, TypeVar

from msgspec.structs import replace

from reportgen.core.result import Evaluation
from reportgen.core.review.conclusion import named_weaknesses
from reportgen.errors import InputError

Result = TypeVar("Result", bound=Evaluation)


def without_hidden_sections(result: Evaluation) -> Evaluation:
    if _hides(result, "weaknesses"):
        result = _without_weaknesses(result)
    elif result.slices and not any(result.slices.values()):
        raise InputError(
            "This result is from a PDF without the section weaknesses, so it holds no groups to show. "
            "Render from the .json that `reportgen report` wrote, or leave weaknesses out of --sections."
        )
    if _hides(result, "weaknesses") and _hides(result, "comparison"):
        result = _without_group_changes(result)
    if _hides(result, "about"):
        on_page_one = {name: text for name, text in result.about.texts.items() if name == "recommendation"}
        result = replace(result, about=replace(result.about, texts=on_page_one))
    return result


def _hides(result: Evaluation, section: str) -> bool:
    return bool(result.style.sections) and section not in result.style.sections


def _facts(result: Evaluation, finding_id: str) -> dict[str, Any]:
    return next((finding.facts for finding in result.findings if finding.id == finding_id), {})


def _without_weaknesses(result: Result) -> Result:
    """Keeps the weak groups or segment that page one names."""
    named = [weakness for peers in named_weaknesses(result) for weakness in peers]
    contest = result.contest
    if contest:
        first, others = contest.reversals[:1], contest.reversals[1:]
        contest = replace(contest, reversals=first + [reversal for reversal in others if reversal.column is None])
    return replace(
        result,
        models={name: _without_weaknesses(model) for name, model in result.models.items()},
        contest=contest,
        examples=[],
        slices={column: {} for column in result.slices},
        folds=None,
        weak_groups=[group for group in result.weak_groups if group in named],
        segments=[segment for segment in result.segments if segment in named],
    )


def _without_group_changes(result: Evaluation) -> Evaluation:
    """Keeps the one group that page one says got worse."""
    if not result.comparison:
        return result
    facts = _facts(result, "regression")
    kept = {}
    if facts.get("kind") == "slice":
        column = facts["column"]
        value = facts["value"]
        kept = {column: {value: result.comparison.slices[column][value]}}
    return replace(result, comparison=replace(result.comparison, slices=kept))

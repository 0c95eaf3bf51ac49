"""What a stored comparison of several models comes to."""

from typing import Literal

from msgspec import Struct

from reportgen.core.models.ranking import merit
from reportgen.core.result import Evaluation, Finding, Metrics, Model
from reportgen.core.review.conclusion import OF_THE_TEST, Tone, conclusion_of

Standing = Literal["best", "tied", "untested", "behind"]


class Outcome(Struct, frozen=True):
    """Each list is in the order of the ranking."""

    best: str
    level: list[str]
    """Those with exactly the best one's figure. They are among `tied`."""
    tied: list[str]
    untested: list[str]
    behind: list[str]
    passing: list[str]
    failing: list[str]
    flawed: dict[str, Finding]
    """The gravest serious finding of each other model that a reader might choose."""
    cheaper: str | None
    """The one whose mistakes cost least, if that is not the choice."""
    tone: Tone
    distrust: Finding | None
    """A reason not to trust the test at all."""


def standing(model: Model) -> Standing:
    if model.behind is None:
        return "best"
    if model.behind.p is None:
        return "untested"
    return "tied" if model.tied_with_best else "behind"


def _flawed(models: dict[str, Model], choice: str) -> dict[str, Finding]:
    flawed = {}
    for name, model in models.items():
        might_be_chosen = model.tied_with_best or model.verdict == "pass"
        # Reversed scores may be all that puts a model behind.
        bearing = [one for one in model.findings if might_be_chosen or one.id == "scores_reversed"]
        serious = [finding for finding in bearing if finding.severity == "serious"]
        if serious and name != choice:
            flawed[name] = serious[0]
    return flawed


def _cheaper(models: dict[str, Model], choice: str) -> str | None:
    costs = {name: model.costs.total for name, model in models.items() if model.costs}
    cheapest = min(costs, key=costs.__getitem__, default=choice)
    return cheapest if choice in costs and costs[cheapest] < costs[choice] else None


def outcome_of(result: Evaluation) -> Outcome:
    def standing_so(wanted: Standing) -> list[str]:
        return [name for name, model in result.models.items() if standing(model) == wanted]

    of_the_choice = conclusion_of(result)
    finding = of_the_choice.finding
    distrust = finding if finding and finding.id in OF_THE_TEST else None
    assert result.contest
    flawed = _flawed(result.models, result.contest.choice)
    cheaper = _cheaper(result.models, result.contest.choice)
    has_price = bool(result.contest.reversals or flawed or cheaper)
    return Outcome(
        best=next(iter(result.models)),
        level=[name for name in standing_so("tied") if result.models[name].rank == 1],
        tied=standing_so("tied"),
        untested=standing_so("untested"),
        behind=standing_so("behind"),
        passing=[name for name, model in result.models.items() if model.verdict == "pass"],
        failing=[name for name, model in result.models.items() if model.verdict == "fail"],
        flawed={} if distrust else flawed,
        cheaper=cheaper,
        tone="caution" if has_price and of_the_choice.tone != "serious" else of_the_choice.tone,
        distrust=distrust,
    )


def leaders(figures: dict[str, Metrics], metric: str) -> list[str]:
    """Of these models, those with the best figure. None, if all are equal."""
    merits = {name: merit(metric, own[metric].value if metric in own else None) for name, own in figures.items()}
    best = [name for name in merits if merits[name] == max(merits.values())]
    return best if len(best) < len(merits) else []

"""Page one for several models: which is best, which cannot be told apart from it, and which are behind."""

from msgspec.structs import replace

from reportgen.core.models.standing import Outcome, outcome_of
from reportgen.core.review.conclusion import conclusion_of, open_questions
from reportgen.document import limits
from reportgen.document.context import Context
from reportgen.document.model.summary import ConclusionBox, HeadlineFigure, Statement, Summary
from reportgen.document.model.text import EMPTY, Text, joined
from reportgen.document.models.lineup import Lineup
from reportgen.document.models.ranking import ranking_table
from reportgen.document.summary import findings, gates, overview, pictures

STILL_ASKED = ("no_purpose", "no_target", "no_groups")


def summarise(context: Context) -> Summary:
    lineup = Lineup(context)
    result = context.result
    outcome = outcome_of(result)
    bearing = [one for one in result.findings if one.severity != "note" and one is not outcome.distrust]
    return Summary(
        masthead=overview.masthead(context),
        conclusion=_conclusion(lineup, outcome),
        recommendation=overview.recommendation(context),
        setting=pictures.job(context),
        ranking=ranking_table(lineup, lineup.first(limits.MODELS_ON_PAGE_ONE), lineup.say("ranking_title")),
        pictures=None,
        remarks=tuple(
            filter(None, [*_flaws(lineup, outcome), *_unjudged(lineup), _reversal(lineup, outcome), _agreement(lineup)])
        ),
        criteria=tuple(gates.criterion(context, gate) for gate in result.gates),
        named_figures=None,
        table=None,
        findings=tuple(replace(findings.worded(context, finding), link=None) for finding in bearing),
        lesser_findings=(),
        figures=tuple(_in_terminal(lineup, name) for name in lineup.models),
        notes=tuple(map(context.wording.note, result.reading.notes)),
    )


def _statement(lineup: Lineup, outcome: Outcome) -> Statement:
    say, result = lineup.say, lineup.result
    total = len(lineup.models)
    order = say("order", outcome=outcome, total=total)
    rest = joined(say("the_rest", outcome=outcome), *_doubts(lineup), _cheaper(lineup, outcome))
    if outcome.distrust:
        finding = findings.worded(lineup.context, outcome.distrust)
        return Statement(
            finding.headline, joined(say("about", model=lineup.contest.choice), finding.detail, order, rest)
        )
    if result.verdict == "fail":
        return Statement(say("none_passes", total=total), joined(order, rest))
    warning = say("see_findings", model=lineup.contest.choice) if conclusion_of(result).finding else EMPTY
    if lineup.contest.choice != outcome.best:
        return Statement(
            say("best_passing", outcome=outcome), joined(say("best_fails", best=outcome.best), order, rest, warning)
        )
    passing = say("passing", outcome=outcome, total=total) if result.gates else EMPTY
    return Statement(order, joined(rest, passing, warning))


def _doubts(lineup: Lineup) -> list[Text]:
    """Of the first only, as the table of differences gives each."""
    doubted = [(name, model.doubt) for name, model in lineup.models.items() if model.doubt]
    return [lineup.say("doubt", model=name, doubt=doubt) for name, doubt in doubted[:1]]


def _conclusion(lineup: Lineup, outcome: Outcome) -> ConclusionBox:
    context = lineup.context
    say = context.phrases("summary/conclusion")
    statement = _statement(lineup, outcome)
    facts = {"has_codes": bool(context.names.bare())}
    questions = [question for question in open_questions(lineup.result) if question in STILL_ASKED]
    return ConclusionBox(
        tone=outcome.tone,
        label=say("label", tone=outcome.tone, has_criteria=outcome.tone == "good"),
        call=statement.call,
        reason=statement.reason,
        link=findings.link_to(context, "comparison"),
        open_title=say("open_title"),
        still_open=tuple(say.choosing_facts(question, facts.get) for question in questions),
    )


def _cheaper(lineup: Lineup, outcome: Outcome) -> Text:
    if outcome.cheaper is None:
        return EMPTY
    costs = {"costs": lineup.models[outcome.cheaper].costs, "of_choice": lineup.result.costs}
    return lineup.say("cheaper", model=outcome.cheaper, **costs)


def _unjudged(lineup: Lineup) -> list[Text]:
    """Why a model whose figures look good enough does not meet the criteria."""
    remarks = []
    for name, model in lineup.models.items():
        gate = next((gate for gate in model.gates if gate.why), None)
        if gate and name != lineup.contest.choice:
            reason = lineup.contexts[name].wording.reason(gate.why, gate.affected)
            remarks.append(lineup.say("unjudged", model=name, reason=reason))
    return remarks[: limits.NAMES_IN_A_SENTENCE]


def _flaws(lineup: Lineup, outcome: Outcome) -> list[Text]:
    return [
        lineup.say("flawed", model=name, finding=findings.worded(lineup.contexts[name], finding))
        for name, finding in list(outcome.flawed.items())[: limits.NAMES_IN_A_SENTENCE]
    ]


def _reversal(lineup: Lineup, outcome: Outcome) -> Text:
    reversals = lineup.contest.reversals
    return lineup.say("first_reversal", reversal=reversals[0], best=outcome.best) if reversals else EMPTY


def _agreement(lineup: Lineup) -> Text:
    contest = lineup.contest
    if contest.all_wrong is None:
        return EMPTY
    return lineup.say("agreement", contest=contest, cases=lineup.result.cases, total=len(lineup.models))


def _in_terminal(lineup: Lineup, name: str) -> HeadlineFigure:
    model = lineup.models[name]
    facts = {"name": lineup.row_name(name).text, "standing": lineup.badge(name).text, "verdict": model.verdict}
    figure = overview.headline_figure(lineup.contexts[name], lineup.metric.id)
    return replace(figure, title=lineup.say("in_terminal", metric=lineup.metric, **facts))

"""Page one where no truth has arrived: how many cases, how many were flagged, and how far that has moved."""

from reportgen.core.result import Finding
from reportgen.core.review.conclusion import Tone
from reportgen.document import limits
from reportgen.document.context import Context
from reportgen.document.model.summary import ConclusionBox, Statement, Summary
from reportgen.document.model.tables import Table
from reportgen.document.model.text import EMPTY, joined
from reportgen.document.summary import findings, gates, overview
from reportgen.document.watch import sentences, tables
from reportgen.document.watch.sentences import phrases


def summarise(context: Context) -> Summary:
    result = context.result
    lead = next(
        (finding for finding in result.findings if finding.id == "shift" or finding.severity == "serious"), None
    )
    return Summary(
        masthead=overview.masthead(context),
        conclusion=_conclusion(context, lead),
        recommendation=overview.recommendation(context),
        setting=phrases(context)(
            "volume",
            profile=result.watch and result.watch.profile,
            answered=result.cases - sum(result.reading.no_answer.values()),
            default_cut=result.default_cut,
        ),
        pictures=None,
        remarks=(),
        criteria=tuple(gates.criterion(context, gate) for gate in result.gates),
        named_figures=None,
        table=_table(context),
        findings=tuple(findings.worded(context, finding) for finding in result.findings if finding is not lead),
        lesser_findings=(),
        figures=tuple(overview.headline_figure(context, metric_id) for metric_id in result.headline),
        notes=tuple(map(context.wording.note, result.reading.notes)),
    )


def _statement(context: Context, lead: Finding | None) -> Statement:
    """A shift, or anything serious, comes first, as criteria that need a truth are bound to be unmet."""
    if lead:
        worded = findings.worded(context, lead)
        return Statement(worded.headline, worded.detail)
    how = sentences.move(context)
    return Statement(phrases(context)("no_shift", is_measured=bool(how)), how)


def _tone(context: Context) -> Tone:
    """Never good, since nobody knows yet whether the answers are right."""
    if context.result.verdict == "fail" or any(finding.severity == "serious" for finding in context.result.findings):
        return "serious"
    return "caution" if context.result.findings else "neutral"


def _conclusion(context: Context, lead: Finding | None) -> ConclusionBox:
    say = context.phrases("summary/conclusion")
    statement, tone = _statement(context, lead), _tone(context)
    criteria = gates.verdict(context).call if context.result.gates else EMPTY
    return ConclusionBox(
        tone=tone,
        label=say("label", tone=tone, has_criteria=False),
        call=statement.call,
        reason=joined(statement.reason, criteria),
        link=findings.link_to(context, "periods"),
        open_title=say("open_title"),
        still_open=(phrases(context)("no_truth"),),
    )


def _table(context: Context) -> Table | None:
    result = context.result
    if len(result.periods) > 1:
        return tables.periods_table(
            context, limits.PERIODS_ON_PAGE_ONE, ["selection_rate"] if result.positive else ["psi"]
        )
    watch = result.watch
    if watch and watch.move and watch.move.bins and watch.reference:
        return tables.move_table(context, watch.move, watch.reference)
    return None

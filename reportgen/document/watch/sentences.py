"""What page one and the findings say of periods and moves."""

from typing import Any

from reportgen.core.measurement.mistake_kinds import KINDS
from reportgen.core.metrics.catalogue import metric_named
from reportgen.core.review import mistake_rates
from reportgen.core.review.judgements import has_finding
from reportgen.core.tasks.task import MistakeKind
from reportgen.document.context import Context
from reportgen.document.model.text import EMPTY, Text, joined
from reportgen.document.words.phrasebook import Phrasebook

Facts = dict[str, Any]


def phrases(context: Context) -> Phrasebook:
    return context.phrases("sections/periods")


def move(context: Context) -> Text:
    """How far the output is from the reference, in shares that a reader can picture."""
    watch = context.result.watch
    if not watch or not watch.move or not watch.reference or watch.move.psi.value is None:
        return EMPTY
    say, moved = phrases(context.of_rows), watch.move
    flags = say("flags_moved", move=moved, reference=watch.reference) if moved.flagged else EMPTY
    return joined(flags or say("widest_bin", move=moved, reference=watch.reference), say("size_of_move", psi=moved.psi))


def shift(context: Context, facts: Facts) -> Facts:
    watch = context.result.watch
    assert watch
    return {"move": watch.move, "reference": watch.reference, "how": move(context)}


def mistake_behind(context: Context, metric_id: str) -> MistakeKind | None:
    kinds: list[MistakeKind] = [*mistake_rates.kinds_of(context.result), "misordered"]
    return next((kind for kind in kinds if KINDS[kind].metric == metric_id), None)


def decline(context: Context, facts: Facts) -> Facts:
    return {
        "starts": [context.result.periods[key].start for key in facts["latest"]],
        "kind": mistake_behind(context, facts["metric"]),
        "metric": context.metric(facts["metric"]),
    }


def about_periods(context: Context) -> Text:
    """Which periods the figures on page one cover."""
    own = [period for period in context.result.periods.values() if not period.from_history]
    if not own:
        return EMPTY
    complete = [place for place, period in enumerate(own) if period.is_complete]
    judged = own[: complete[-1] + 1] if complete else own
    starts = {"judged": [period.start for period in judged], "pending": [one.start for one in own[len(judged) :]]}
    has_undated = any(note.id == "undated" for note in context.result.reading.notes)
    has_fallen = has_finding(context.result, "decline")
    all_complete = sum(period.is_complete for period in context.result.periods.values())
    return phrases(context)(
        "coverage",
        **starts,
        is_steady=all_complete > 1 and not has_fallen,
        is_final=bool(complete),
        undated=context.result.cases - sum(period.judged for period in judged) if has_undated else 0,
        gates_count_all=any(not metric_named(gate.metric).needs_truth for gate in context.result.gates),
    )

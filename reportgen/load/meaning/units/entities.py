"""Tagged tokens: where their sentences start, and the entities that they make."""

import numpy as np
import pyarrow.compute as pc
from msgspec.structs import replace

from reportgen.core.data.cases import Cases, Spans
from reportgen.core.data.entities import span_lengths, split_tag
from reportgen.core.data.tally import Bools, Codes, Mass, tally
from reportgen.core.tasks.task import ENTITIES
from reportgen.load import cells
from reportgen.load.meaning.units.clusters import keys_in
from reportgen.load.notes import NO_NOTES, Notes, assumption, note_for_either_release
from reportgen.load.plan.read_plan import ReadPlan
from reportgen.load.scan.rows import Rows

USUAL_SENTENCE = 25
"""In tokens."""


def _sentence_keys(cases: Cases, rows: Rows, places: Codes | None, column: str | None) -> list[Codes]:
    """Each cluster starts a sentence too."""
    changing = [] if cases.clusters is None else [cases.clusters]
    if column:
        numbers = cells.to_numpy(pc.dictionary_encode(keys_in(rows, column, True), null_encoding="encode").indices)
        changing.append(numbers if places is None else numbers[places])
    return changing


def _starts_sentence(keys: list[Codes], size: int) -> Bools:
    starts = np.zeros(size, bool)
    starts[0] = True
    for codes in keys:
        starts[1:] |= codes[1:] != codes[:-1]
    return starts


def _are_scattered(keys: list[Codes], starts: Bools) -> bool:
    """Numbers that start again in each document recur too, but in long runs."""
    runs = np.count_nonzero(starts)
    return bool(keys and 2 * runs > len(starts) and runs > 1.25 * tally(keys, Mass(len(starts))).mass.size)


def _are_out_of_order(cases: Cases, lengths: Codes) -> bool:
    """Where B opens entities, few start with I, unless the rows were shuffled. In IOB1, B is rare."""
    positions = np.array([split_tag(tag)[0] for tag in cases.classes])
    opening, inner = ((positions == position)[cases.truth] for position in "BI")
    stray = np.count_nonzero(inner & (lengths > 0))
    return bool(2 * stray > np.count_nonzero(inner) >= USUAL_SENTENCE and np.count_nonzero(opening) > stray / 2)


def as_entities(cases: Cases, rows: Rows, places: Codes | None, plan: ReadPlan, has_rows: bool) -> tuple[Cases, Notes]:
    """`places` are those of the cases among the rows. Counts and shuffled rows stay tokens, and the report says so."""
    if not has_rows or plan.roles.count or cases.prediction is None:
        return cases, assumption("tokens_only")
    keys = _sentence_keys(cases, rows, places, plan.roles.sentence)
    starts = _starts_sentence(keys, cases.mass.size)
    spans = Spans(*(span_lengths(tags, cases.classes, starts) for tags in (cases.truth, cases.prediction)))
    if _are_scattered(keys, starts) or _are_out_of_order(cases, spans.true):
        return cases, assumption("tokens_only")
    tagged = replace(cases, task=ENTITIES, spans=spans, default_cut=False, positive_is_assumed=False)
    if cases.clusters is not None or plan.roles.sentence:
        return tagged, NO_NOTES
    stretches = np.arange(cases.mass.size) // USUAL_SENTENCE
    return replace(tagged, clusters=stretches), note_for_either_release("no_sentences", tokens=USUAL_SENTENCE)

"""Tagged tokens as whole entities.

An entity is known by its first token and its length. Every stretch that the truth or a release marks becomes one case,
whose class is the type marked there, or OUTSIDE. With OUTSIDE as the background, the micro averages of those cases are
the usual figures for entities: one counts as found only if its start, its end and its type are all right.
"""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from reportgen.core.data.arithmetic import amount, summed_by
from reportgen.core.data.cases import Cases
from reportgen.core.data.tally import Bools, Codes, narrow
from reportgen.core.result import EntityMistakes
from reportgen.core.tasks.task import MULTICLASS

OUTSIDE = "O"
UNTYPED = "entity"
"""The type of the bare tags B and I."""
_POSITIONS = {"B": "B", "I": "I", "E": "E", "S": "S", "L": "E", "U": "S"}


def split_tag(tag: str) -> tuple[str, str]:
    """Its position in an entity (B, I, E or S), and the type. Anything that is no such tag is outside."""
    if tag in ("B", "I"):
        return tag, UNTYPED
    position, mark, kind = tag[:1], tag[1:2], tag[2:]
    return (_POSITIONS[position], kind) if kind and mark in "-_" and position in _POSITIONS else (OUTSIDE, OUTSIDE)


def _types(classes: Sequence[str]) -> tuple[list[str], Codes]:
    """Their names, with OUTSIDE first, and the type of each tag. The last entry is for no answer."""
    kinds = [split_tag(tag)[1] for tag in classes]
    names = [OUTSIDE, *sorted(set(kinds) - {OUTSIDE})]
    number = {name: place for place, name in enumerate(names)}
    return names, narrow([*(number[kind] for kind in kinds), 0], len(names))


def with_types(cases: Cases) -> list[str]:
    """Every name that a reader meets: the classes and, for tags, the types of entity."""
    return [*cases.classes, *_types(cases.classes)[0][1:]] if cases.spans else cases.classes


def span_lengths(tags: Codes, classes: Sequence[str], starts_sentence: Bools) -> Codes:
    """By the rules of the CoNLL evaluation, which read BIO, IOB1 and BIOES alike and forgive an I that follows an O."""
    positions = np.array([*(split_tag(tag)[0] for tag in classes), OUTSIDE])
    opens, closes = (np.isin(positions, list(letters))[tags] for letters in ("BS", "ES"))
    kinds = _types(classes)[1][tags]
    is_new = opens | starts_sentence
    is_new[1:] |= closes[:-1] | (kinds[1:] != kinds[:-1])
    starts = np.flatnonzero(is_new)
    lengths = np.zeros(len(tags), np.int32)
    lengths[starts] = np.diff(starts, append=len(tags)) * (kinds[starts] > 0)
    return lengths


def entity_cases(*releases: Cases) -> list[Cases]:
    """One Cases for each release of the same tokens, row for row."""
    tokens = releases[0]
    assert tokens.spans
    marked = [(tokens.spans.true, tokens.truth)]
    marked += [
        (cases.spans.said, cases.prediction) for cases in releases if cases.spans and cases.prediction is not None
    ]
    room = max(int(lengths.max(initial=0)) for lengths, _ in marked) + 1
    starts = [(np.flatnonzero(lengths > 0), lengths) for lengths, _ in marked]
    keys = np.sort(np.concatenate([firsts * room + lengths[firsts] for firsts, lengths in starts]))
    rows, length = np.divmod(keys[np.diff(keys, prepend=-1) > 0], room)  # `np.unique` would hash them, which is slower.
    names, type_of = _types(tokens.classes)
    truth, *answers = (type_of[tags[rows]] * (lengths[rows] == length) for lengths, tags in marked)
    stretches = replace(tokens, scores=None, spans=None, origins=None).take(rows)
    stretches = replace(stretches, task=MULTICLASS, classes=names, truth=truth, positive=None, background=0)
    return [replace(stretches, prediction=answer) for answer in answers]


def _touches(lengths: Codes, other_types: Codes) -> Bools:
    """Whether any token of the entity that starts at each row is in an entity of the other side."""
    inside = np.append(0, np.cumsum(other_types > 0))
    touches: Bools = inside[np.arange(len(lengths)) + lengths] > inside[:-1]
    return touches


def kinds_of_mistakes(tokens: Cases) -> dict[str, EntityMistakes]:
    """For tokens that are whole and in order."""
    spans = tokens.spans
    assert spans and tokens.prediction is not None
    names, type_of = _types(tokens.classes)
    true_type, said_type = type_of[tokens.truth], type_of[tokens.prediction]
    is_true = spans.true > 0
    has_same_ends = spans.true == spans.said
    is_touched = _touches(spans.true, said_type)
    kinds = [
        (true_type, is_true & ~is_touched),
        (true_type, is_true & has_same_ends & (true_type != said_type)),
        (true_type, is_true & is_touched & ~has_same_ends),
        (said_type, (spans.said > 0) & ~_touches(spans.said, true_type)),
    ]
    sums = [summed_by(types[rows], tokens.mass.take(rows).weights, len(names)) for types, rows in kinds]
    return {name: EntityMistakes(*(amount(own[label]) for own in sums)) for label, name in enumerate(names) if label}

"""Which columns hold scores, and which class each one's name says it is for."""

import fnmatch
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from reportgen.errors import InputError, listed
from reportgen.load.sources.source import Source
from reportgen.load.vocabulary import (
    LOGIT_WORDS,
    PROBABILITY_WORDS,
    USUAL_PAIRS,
    affixed,
    as_number,
    clean,
    is_fraction,
    is_missing,
    is_number,
    is_plain,
    phrase,
    role_of,
    words,
    yes_or_no,
)
from reportgen.settings import NONE

_SIDES = {word: side for pair in USUAL_PAIRS for side, word in enumerate(pair) if word.isalpha()}
_VECTOR = re.compile(r"(?s)(?:[A-Za-z.]+\()?[\[(](.*?)(?:\].*|\))")


@dataclass(frozen=True)
class ScoreColumns:
    """`labels` maps each column to the class in its name, or to None. `unused` may be scores, but were not taken."""

    labels: dict[str, str | None] = field(default_factory=dict)
    is_named: bool = False
    vector_length: int = 0
    unused: list[str] = field(default_factory=list)


def present(source: Source, column: str) -> list[str]:
    return [cell for cell in source.sample[column] if not is_missing(cell)]


def is_numeric(source: Source, column: str) -> bool:
    """Mostly, so that one bad cell gets a message of its own and does not hide the column."""
    cells = present(source, column)[:50]
    return 2 * sum(map(is_number, cells)) > len(cells) or (not cells and role_of(column) == "score")


def has_fractions(source: Source, column: str) -> bool:
    return is_numeric(source, column) and any(map(is_fraction, present(source, column)))


def vector_length(source: Source, column: str) -> int:
    """The length of the lists of scores in a column. Lists of whole numbers may be labels, so the name decides."""
    matches = [_VECTOR.fullmatch(cell) for cell in present(source, column)[:20]]
    rows = [re.sub(r"np\.float\d+\(|[),]", " ", match[1]).split() for match in matches if match]
    if not rows or len(rows) < len(matches) or not rows[0] or not all(map(is_number, rows[0])):
        return 0
    return (
        len(rows[0])
        if role_of(column) == "score"
        or LOGIT_WORDS & set(words(column))
        or any(is_fraction(item) for row in rows for item in row[:50])
        else 0
    )


class _Classes:
    """Finds a class from a column's spelling of it: any letter case, and punctuation as R or SQL would replace it."""

    def __init__(self, labels: Collection[str]) -> None:
        self._exact = set(labels)
        self._loose: dict[str, str | None] = {}
        for label in self._exact:
            self._loose[self._key(label)] = None if self._key(label) in self._loose else label

    @staticmethod
    def _key(text: str) -> str:
        answer = _SIDES.get(text.casefold(), yes_or_no(text))
        return (
            str(answer)
            if answer is not None
            else text
            if is_number(text)
            else re.sub(r"[\W_]+", "", text.casefold()) or text
        )

    def find(self, text: str) -> str | None:
        text = clean(text)
        found = text if text in self._exact else self._loose.get(self._key(text))
        denied = re.fullmatch(r"(?i)no[nt]?[ _.-](.+)", text)
        if found is None and denied and len(self._exact) == 2 and (other := self.find(denied[1])):
            return min(self._exact - {other})
        return found


def sums_to_one(source: Source, columns: Collection[str]) -> bool:
    rows = [
        row for row in zip(*(source.sample[name][:20] for name in columns), strict=True) if all(map(is_number, row))
    ]
    return bool(rows) and all(abs(sum(map(as_number, row)) - 1) < 0.021 for row in rows)


def _families(source: Source, columns: Sequence[str], labels: Collection[str], whole: bool) -> list[dict[str, str]]:
    """Columns named alike, each for a class. A family is taken whole, also for classes that never occur."""
    classes = _Classes(labels)
    members: dict[tuple[str, str], dict[str, str]] = {}
    matched: dict[tuple[str, str], dict[str, str]] = {}
    for column in columns:
        readings = affixed(column)
        for prefix, own, suffix in readings:
            members.setdefault((prefix, suffix), {})[column] = clean(own)
        for prefix, own, suffix in readings:
            # x1 and class_1 are more often features than scores.
            is_marked = role_of(prefix + suffix) in ("score", "prediction") or prefix.casefold() in ("p", "p_", "p(")
            if (label := classes.find(own)) is not None and (whole or is_marked or has_fractions(source, column)):
                matched.setdefault((prefix, suffix), {})[column] = label
                break
    families = []
    for affixes, found in matched.items():
        everyone = {column: found.get(column, label) for column, label in members[affixes].items()}
        is_marked = role_of("".join(affixes)) in ("score", "prediction") or affixes[0].casefold().startswith("p")
        if not is_marked and not whole:
            everyone = {
                column: label for column, label in everyone.items() if column in found or has_fractions(source, column)
            }
        if whole or sums_to_one(source, everyone) or (is_marked and len(found) > 1 and not sums_to_one(source, found)):
            families.append(everyone)
        elif is_marked or sums_to_one(source, found) or (affixes == ("", "") and len(found) == len(labels) > 1):
            families.append(found)
    return families


def _preference(column: str) -> int:
    own = set(words(column))
    return 0 if own & PROBABILITY_WORDS else 2 if own & LOGIT_WORDS else 1


def named_scores(source: Source, patterns: Sequence[str], flag: str) -> list[str]:
    columns: list[str] = []
    for pattern in patterns:
        matches = [] if pattern in source.sample else fnmatch.filter(source.sample, pattern)
        columns += matches or ([] if pattern == NONE and NONE not in source.sample else [source.column(pattern, flag)])
    return list(dict.fromkeys(columns))


def match_named(source: Source, columns: list[str], labels: Collection[str], declared: Sequence[str]) -> ScoreColumns:
    if len(columns) == 1 and (length := vector_length(source, columns[0])):
        return ScoreColumns({columns[0]: None}, True, length)
    family = next(
        (found for found in _families(source, columns, labels, whole=True) if len(found) == len(columns)), None
    )
    if family or len(columns) <= 1:
        return ScoreColumns({column: family[column] if family else None for column in columns}, True)
    shared = re.sub(r"[^\W_]*\Z", "", columns[0])
    classes = _Classes(labels)
    ends = {column: classes.find(column.removeprefix(shared)) for column in columns}
    if None not in ends.values() and len(set(ends.values())) == len(ends):
        return ScoreColumns(ends, True)
    if len(declared) == len(columns):
        return ScoreColumns(dict(zip(columns, declared, strict=True)), True)
    raise InputError(
        f"The score columns {listed(columns)} are not named after the classes. "
        "Give their classes, in the same order, with --classes."
    )


def infer(source: Source, free: list[str], lone: list[str], labels: Collection[str]) -> ScoreColumns:
    """`lone` are columns already known to be scores, whatever their names."""
    numeric = [column for column in free if is_numeric(source, column)]
    # In true_class_prob, true is no class's name, though it is in prob_true.
    for_classes = [column for column in numeric if not re.search(r"\btrue (class|label)\b", phrase(column))]
    families = _families(source, for_classes, labels, whole=False)
    families = [f for f in families if len(f) > 1 or all(role_of(c) == "score" or has_fractions(source, c) for c in f)]
    in_family = {column for family in families for column in family}
    lengths = {column: vector_length(source, column) for column in free if role_of(column) in ("score", "prediction")}
    singles = [c for c in numeric if c not in in_family and (c in lone or role_of(c) == "score")]
    # The probability of the true class is for a different class in each row.
    doubtful = [c for c in singles if {"true", "actual", "gold", "correct"} & set(words(c))]
    singles = [c for c in singles if c not in doubtful]
    options = [ScoreColumns(dict(family)) for family in families]
    options += [ScoreColumns({column: None}, vector_length=length) for column, length in lengths.items() if length]
    options += [ScoreColumns({column: None}) for column in singles]

    def rank(option: ScoreColumns) -> tuple[bool, int, bool, bool]:
        column, label = next(iter(option.labels.items()))
        return (
            len(option.labels) == 1 and not option.vector_length,
            _preference(column),
            label is None,
            not is_plain(affixed(column)[-1][0]),
        )

    first = min(map(rank, options), default=None)
    best = [option for option in options if rank(option) == first]
    if len(best) > 1:
        return ScoreColumns(unused=[column for option in best for column in option.labels])
    return best[0] if best else ScoreColumns(unused=doubtful)

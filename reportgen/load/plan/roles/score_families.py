"""Score columns that are named alike, each for a class, as in prob_cat and prob_dog."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from msgspec import Struct

from reportgen.load.plan.samples import has_fractions, sums_to_one
from reportgen.load.plan.vocabulary import Affixed, affixed, is_plain, role_of, words
from reportgen.load.sources.source import Source
from reportgen.load.texts import USUAL_PAIRS, clean, is_number, yes_or_no

_MOST_COMPARISONS = 2_000_000
_SIDES = {word: side for pair in USUAL_PAIRS for side, word in enumerate(pair) if word.isalpha()}


def _loose_key(text: str) -> str:
    side = _SIDES.get(text.casefold(), yes_or_no(text))
    if side is not None:
        return str(side)
    if is_number(text):
        return text
    return re.sub(r"[\W_]+", "", text.casefold()) or text


class ClassFinder:
    """Finds a class from a column's spelling of it: any letter case, and punctuation as R or SQL would replace it."""

    def __init__(self, labels: Collection[str]) -> None:
        self._exact = set(labels)
        self._loose: dict[str, str | None] = {}
        for label in self._exact:
            key = _loose_key(label)
            self._loose[key] = None if key in self._loose else label

    def find(self, text: str) -> str | None:
        text = clean(text)
        label = text if text in self._exact else self._loose.get(_loose_key(text))
        return self._opposite(text) if label is None else label

    def _opposite(self, text: str) -> str | None:
        """Among two classes, not_spam is the one that is not spam."""
        negation = re.fullmatch(r"(?i)no[nt]?[ _.-](.+)", text)
        if not negation or len(self._exact) != 2:
            return None
        negated = self.find(negation[1])
        return min(self._exact - {negated}) if negated else None


class Family(Struct, frozen=True):
    """Both mappings give a class for each column."""

    prefix: str
    suffix: str
    matched: dict[str, str]
    """The columns that name a known class."""
    members: dict[str, str]
    """All columns with these affixes, also those for classes that never occur."""


def _says_score(affixes: str) -> bool:
    return role_of(affixes) in ("score", "prediction")


def _around_a_label(column: str, labels: Collection[str]) -> Affixed | None:
    """A name without spaces, as in Chinese, read around the longest class in it."""
    label = max(
        (label for label in labels if label and label in column), key=lambda label: (len(label), label), default=None
    )
    return Affixed(*column.rpartition(label)) if label else None


def _is_clear_alone(prefix: str, suffix: str) -> bool:
    """The a of proba is no class."""
    is_inside_a_word = re.search("[A-Za-z0-9]", prefix[-1:] + suffix[:1])
    return _says_score(f"{prefix} {suffix}") and is_plain(f"{prefix} {suffix}") and not is_inside_a_word


def _unspaced_families(columns: Sequence[str], labels: Collection[str]) -> list[Family]:
    if len(columns) * len(labels) > _MOST_COMPARISONS:
        return []
    matched: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for column in columns:
        if reading := _around_a_label(column, labels):
            matched[reading.prefix, reading.suffix][column] = reading.stem
    families = []
    for (prefix, suffix), named in matched.items():
        if _is_clear_alone(prefix, suffix) or (len(named) > 1 and not all(map(is_number, named.values()))):
            pattern = re.compile(f"{re.escape(prefix)}(.+){re.escape(suffix)}")
            members = {column: match[1] for column in columns if (match := pattern.fullmatch(column))}
            families.append(Family(prefix, suffix, named, members))
    return families


def find_families(source: Source, columns: Sequence[str], labels: Collection[str], are_told: bool) -> list[Family]:
    families = _affixed_families(source, columns, labels, are_told)
    placed = {column for family in families for column in family.matched}
    return families + _unspaced_families([column for column in columns if column not in placed], labels)


def _affixed_families(source: Source, columns: Sequence[str], labels: Collection[str], are_told: bool) -> list[Family]:
    classes = ClassFinder(labels)
    members: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    matched: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for column in columns:
        readings = affixed(column)
        for prefix, stem, suffix in readings:
            members[prefix, suffix][column] = clean(stem)
        for prefix, stem, suffix in readings:
            label = classes.find(stem)
            # x1 and class_1 are more often features than scores.
            is_marked = _says_score(prefix + suffix) or words(prefix)[-1:] == ["p"]
            if label is not None and (are_told or is_marked or has_fractions(source, column)):
                matched[prefix, suffix][column] = label
                break
    return [Family(*affixes, named, members[affixes] | named) for affixes, named in matched.items()]


def _likely_members(source: Source, family: Family) -> dict[str, str]:
    return {
        column: label
        for column, label in family.members.items()
        if column in family.matched or has_fractions(source, column)
    }


def scores_in(source: Source, family: Family, class_count: int) -> dict[str, str]:
    """The columns of an untold family that are scores: all of it, those that name a known class, or none."""
    is_marked = _says_score(family.prefix + family.suffix) or family.prefix.casefold().startswith("p")
    is_marked |= words(family.prefix)[-1:] == ["p"]
    members = family.members if is_marked else _likely_members(source, family)
    if sums_to_one(source, members):
        return members
    if sums_to_one(source, family.matched):
        return family.matched
    if is_marked:
        return members if len(family.matched) > 1 else family.matched
    are_bare_class_names = not (family.prefix or family.suffix) and len(family.matched) == class_count > 1
    return family.matched if are_bare_class_names else {}

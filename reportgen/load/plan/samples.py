"""What the first rows of a column look like."""

import re
from collections.abc import Collection
from itertools import islice

from reportgen.load.plan.vocabulary import LOGIT_WORDS, role_of, words
from reportgen.load.sources.source import Source
from reportgen.load.texts import (
    PRINTED_LIST,
    as_number,
    clean,
    is_fraction,
    is_missing,
    is_number,
    unwrapped,
)

_VECTOR = re.compile(r"(?s)(?:[A-Za-z.]+\()?[\[(](.*?)(?:\].*|\))")
_SURELY_A_LIST = re.compile(r"(?s).*['\",].*|\w*.[\d\s.]*.|\[\s*(True|False)\s.*")


def present(source: Source, column: str, most: int | None = None) -> list[str]:
    return list(islice((unwrapped(cell) for cell in source.sample[column] if not is_missing(cell)), most))


def first_labels(source: Source, column: str | None) -> set[str]:
    """Empty for a vacant role, and for a family of indicators, which is no column of the source."""
    if column is None or column not in source.sample:
        return set()
    return {clean(unwrapped(cell)) for cell in set(source.sample[column]) if not is_missing(cell)}


def is_numeric(source: Source, column: str) -> bool:
    """Mostly, so that one bad cell gets a message of its own and does not hide the column."""
    cells = present(source, column, 50)
    if not cells:
        return role_of(column) == "score"
    return 2 * sum(map(is_number, cells)) > len(cells)


def has_fractions(source: Source, column: str) -> bool:
    return is_numeric(source, column) and any(map(is_fraction, present(source, column)))


def could_be_probability(source: Source, column: str) -> bool:
    numbers = [as_number(cell) for cell in present(source, column) if is_number(cell)]
    return has_fractions(source, column) and min(numbers) >= 0 and max(numbers) <= 1


def sums_to_one(source: Source, columns: Collection[str]) -> bool:
    rows = zip(*(map(unwrapped, source.sample[column][:20]) for column in columns), strict=True)
    sums = [sum(map(as_number, row)) for row in rows if all(map(is_number, row))]
    return bool(sums) and all(abs(total - 1) < 0.021 for total in sums)


def _vectors(source: Source, column: str) -> list[list[str]]:
    """The items of the first cells, if each of them is a list."""
    vectors = []
    for cell in present(source, column, 20):
        match = _VECTOR.fullmatch(cell)
        if match is None:
            return []
        vectors.append(re.sub(r"np\.float\d+\(|[),]", " ", match[1]).split())
    return vectors


def vector_length(source: Source, column: str) -> int:
    """The length of the lists of scores in a column. Lists of whole numbers may be labels, so the name decides."""
    vectors = _vectors(source, column)
    if not vectors or not all(map(is_number, vectors[0])):
        return 0
    is_named_so = role_of(column) == "score" or not LOGIT_WORDS.isdisjoint(words(column))
    if is_named_so or any(is_fraction(item) for vector in vectors for item in vector[:50]):
        return len(vectors[0])
    return 0


def holds_scores(source: Source, column: str, labels: Collection[str], declared: Collection[str]) -> bool:
    """A column named like a prediction may hold fractions or vectors that are no labels."""
    if vector_length(source, column):
        return True
    cells = present(source, column)
    classes = set(declared)
    is_mostly_classes = 2 * sum(clean(cell) in classes for cell in cells) > len(cells)
    if is_mostly_classes and 10 * sum(map(is_fraction, cells)) < len(cells):
        return False  # A few fractions among declared classes are invalid answers.
    return has_fractions(source, column) and not any(map(is_fraction, labels))


def holds_label_lists(source: Source, column: str) -> bool:
    cells = present(source, column)
    # A label such as [0-10] or [CLS] is no list. Some list has quotes, a comma, numbers or nothing inside.
    are_lists = all(map(PRINTED_LIST.fullmatch, cells)) and any(map(_SURELY_A_LIST.fullmatch, cells))
    return are_lists or any(cell.startswith('c("') for cell in cells)  # R writes a list of one as the bare label.

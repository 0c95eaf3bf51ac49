"""What sources are handed so that they can find a header without knowing what its names mean."""

from dataclasses import replace

from msgspec import Struct

from reportgen.load.plan.vocabulary import role_of, words
from reportgen.load.sources.options import OpenOptions
from reportgen.load.texts import yes_or_no
from reportgen.settings import NONE, Settings


def _could_be_name(cell: str) -> bool:
    return len(cell) < 60 and len(words(cell)) <= 5 and yes_or_no(cell) is None


class NameClues(Struct, frozen=True):
    told_names: frozenset[str]
    """Columns that the user named, in folded case."""

    def signs(self, cells: list[str]) -> int:
        """One for each role that the row names, and two for each name that the user gave."""
        roles = {role_of(cell) for cell in cells if _could_be_name(cell)} - {None}
        signs = len(roles) + 2 * sum(map(self.is_told, cells))
        # Alone, "true" is a value. Beside another name, it names the truth.
        if signs and "true" in map(str.casefold, cells):
            return signs + 1
        return signs

    def is_column_name(self, text: str) -> bool:
        return role_of(text) is not None

    def is_told(self, text: str) -> bool:
        return text.casefold() in self.told_names


def input_options(settings: Settings) -> OpenOptions:
    names = (settings.truth, *settings.prediction, *settings.score)
    return OpenOptions(
        clues=NameClues(frozenset(name.strip().casefold() for name in names if name and name != NONE)),
        format=settings.format,
        sheet=settings.sheet,
        encoding=settings.encoding,
        separator=settings.separator,
        label_separator=settings.label_separator,
        max_age=settings.max_age,
        classes=settings.classes,
        round_scores=settings.round_scores,
    )


def truth_file_options(settings: Settings) -> OpenOptions:
    return replace(input_options(settings), format=None)


def baseline_options(settings: Settings) -> OpenOptions:
    """The last release is old by nature."""
    return replace(input_options(settings), format=None, max_age=None)

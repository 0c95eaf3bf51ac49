"""All that opening a source may know."""

from dataclasses import dataclass
from typing import Protocol

SURE_HEADER = 2
"""A row with this many signs is a header."""
TITLE_ROWS = 50
"""A header is looked for among this many rows."""


class HeaderClues(Protocol):
    """Tells a header from a title or from data. What the names mean stays with whoever hands this in."""

    def signs(self, cells: list[str]) -> int:
        """How many signs of being a header the row shows."""

    def is_column_name(self, text: str) -> bool: ...

    def is_told(self, text: str) -> bool:
        """Whether the user gave this as the name of a column."""


@dataclass(frozen=True, kw_only=True)
class OpenOptions:
    """Apart from the clues, each is the setting of the same name."""

    clues: HeaderClues
    format: str | None
    sheet: str | None
    encoding: str
    separator: str | None
    label_separator: str | None
    max_age: str | None
    classes: tuple[str, ...]
    round_scores: int | None

"""What was inferred while reading, on its way to the report. Each step returns its notes, and no step reads them."""

from typing import Any

from msgspec import Struct

from reportgen.core.result import Note


class Notes(Struct, frozen=True):
    """What the report says if the source is this release, and the less that it says if it is the baseline."""

    as_release: tuple[Note, ...] = ()
    as_baseline: tuple[Note, ...] = ()

    def __add__(self, later: "Notes") -> "Notes":
        return Notes(self.as_release + later.as_release, self.as_baseline + later.as_baseline)

    def without(self, *names: str) -> "Notes":
        """For what a later step has overturned."""
        return Notes(
            *(tuple(own for own in side if own.id not in names) for side in (self.as_release, self.as_baseline))
        )


NO_NOTES = Notes()


def note(name: str, /, **facts: Any) -> Notes:
    return Notes((Note(name, facts),))


def assumption(name: str, /, **facts: Any) -> Notes:
    """A guess that affects the figures."""
    return Notes((Note(name, facts, assumed=True),))


def note_for_either_release(name: str, /, **facts: Any) -> Notes:
    """Something that bears on a comparison, so that it is said of a baseline too."""
    return Notes((Note(name, facts),), (Note(name, facts | {"baseline": True}),))

"""Users' own text as a report shows it: short, told apart, and unable to disturb the words around it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from reportgen.core.result import Evaluation
from reportgen.document import limits
from reportgen.document.model.text import CONTROL, EMPTY, Run, Text

_CODE = re.compile(r"[-+]?\d+(\.\d+)?|true|false", re.IGNORECASE)
_YES_OR_NO = ("yes", "no", "y", "n", "t", "f")


class Few(Struct, frozen=True):
    """The first names of a list, and how many more there are."""

    shown: tuple[str, ...]
    more: int


def _shortened(text: str, most: int = limits.LABEL) -> str:
    """From the middle, as long labels tend to differ at their ends."""
    text = " ".join(CONTROL.sub("\ufffd", text).split())
    if len(text) <= most:
        return text
    tail = most // 3
    return f"{text[: most - tail - 1]}…{text[-tail:]}"


def _told_apart(full_names: dict[str, str]) -> dict[str, str]:
    """Short names. Those that would look alike are kept longer or, failing that, numbered."""
    names = {key: _shortened(name) for key, name in full_names.items()}
    uses = Counter(names.values())
    names |= {key: _shortened(full_names[key], 2 * limits.LABEL) for key in names if uses[names[key]] > 1}
    uses = Counter(names.values())
    return {
        key: name if uses[name] == 1 else f"{_shortened(name)} #{place}"
        for place, (key, name) in enumerate(names.items(), 1)
    }


def _isolated(text: str) -> Text:
    is_right_to_left = not text.isascii() and any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text)
    return Text((Run(text, is_isolated=is_right_to_left),)) if text else EMPTY


def short(text: str, most: int = limits.LABEL) -> Text:
    return _isolated(_shortened(text, most))


def few(names: Sequence[str], total: int = 0) -> Few:
    """`total` is for names that are only the start of a longer list."""
    shown = tuple(names[: limits.NAMES_IN_A_SENTENCE])
    return Few(shown, (total or len(names)) - len(shown))


def plural(noun: str) -> str:
    """For a user who gave --unit without --units."""
    if noun == "person":
        return "people"
    if re.search(r"(s|x|z|ch|sh)$", noun):
        return noun + "es"
    return re.sub(r"(?<=[^aeiouAEIOU-])y$", "ie", noun) + "s"


class Names:
    """The display names of one result's classes, groups and models."""

    def __init__(self, result: Evaluation) -> None:
        self._result = result

    @cached_property
    def _classes(self) -> dict[str, str]:
        return _told_apart({label: self._result.about.names.get(label, label) for label in self._result.classes})

    @cached_property
    def _groups(self) -> dict[str, dict[str, str]]:
        slices = self._result.slices
        return {column: _told_apart({value: value for value in groups}) for column, groups in slices.items()}

    @cached_property
    def _models(self) -> dict[str, str]:
        return _told_apart({name: name for name in self._result.models})

    @property
    def _answer_a_question(self) -> bool:
        return len(self._result.classes) == 2 and self._result.reading.truth_name is not None

    def of_class(self, label: str) -> Text:
        return _isolated(self._classes.get(label) or _shortened(label))

    def is_bare(self, label: str) -> bool:
        """It says nothing by itself, so it cannot serve as a noun."""
        if label in self._result.about.names:
            return False
        return bool(_CODE.fullmatch(label)) or (self._answer_a_question and label.lower() in _YES_OR_NO)

    def bare(self) -> list[str]:
        return list(filter(self.is_bare, self._result.classes))

    def of_model(self, name: str) -> Text:
        return _isolated(self._models[name])

    def of_group(self, column: str, value: str) -> Text:
        return _isolated(self._groups[column].get(value) or _shortened(value))

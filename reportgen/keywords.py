"""A message's flags as Python keywords. Messages are written once, in the command line's words."""

import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby

from msgspec import Struct

from reportgen.errors import JOINING_WORDS, ReportgenError
from reportgen.settings import DECLARED, NONE, Declared

_SETTINGS = {setting.flag: setting for setting in DECLARED.values()}
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_QUOTATION_OR_FLAG = re.compile(rf"(?<![\w'])(?:{_QUOTED})|(?<![^\s(])(?P<flag>--[a-z]+(?:-[a-z]+)*)(?![\w/]|\.\w)")
"""Users' own text stands in quotes, and is passed over."""
_VALUE = re.compile(r"""[ =]((?:'[^']*'|"[^"]*")+|[\w@%+=:,./-]*[\w@%+=/-])""")


class _Mention(Struct, frozen=True):
    start: int
    end: int
    setting: Declared
    value: str | None


def _is_value(word: str, setting: Declared, is_in_a_hint: bool) -> bool:
    """Outside a hint, the word after a flag is mostly the sentence going on."""
    if word[0] in "'\"" or "=" in word or word in (NONE, *setting.choices):
        return True
    return is_in_a_hint and word not in JOINING_WORDS and not word.startswith("--")


def _mention(message: str, flag: re.Match[str], is_in_a_hint: bool) -> _Mention:
    setting = _SETTINGS[flag[0]]
    value = None if setting.is_switch else _VALUE.match(message, flag.end())
    if value and (value[0].startswith("=") or _is_value(value[1], setting, is_in_a_hint)):
        return _Mention(flag.start(), value.end(), setting, shlex.split(value[1])[0])
    return _Mention(flag.start(), flag.end(), setting, None)


def _runs(message: str) -> list[list[_Mention]]:
    """Flags that stand side by side. Those after "add" or "use" are a hint."""
    runs: list[list[_Mention]] = []
    place = 0
    while match := _QUOTATION_OR_FLAG.search(message, place):
        place = match.end()
        if match["flag"] not in _SETTINGS:
            continue
        if not runs or message[runs[-1][-1].end : match.start()] != " ":
            runs.append([])
        start = runs[-1][0].start if runs[-1] else match.start()
        runs[-1].append(_mention(message, match, message.endswith(("add ", "Add ", "use "), 0, start)))
        place = runs[-1][-1].end
    return runs


def _keyword(setting: Declared, values: list[str]) -> str:
    if setting.is_switch:
        return f"{setting.name}=True"
    if not values:
        return f"{setting.name}="
    if setting.is_mapping:
        return f"{setting.name}={dict(value.partition('=')[::2] for value in values)!r}"
    if setting.takes_commas:
        return f"{setting.name}={values[0].split(',')!r}"
    if len(values) > 1:
        return f"{setting.name}={values!r}"
    return f"{setting.name}={values[0] if setting.is_number else repr(values[0])}"


def _keywords(run: list[_Mention]) -> str:
    return ", ".join(
        _keyword(setting, [mention.value for mention in mentions if mention.value is not None])
        for setting, mentions in groupby(run, lambda mention: mention.setting)
    )


def with_keywords(message: str) -> str:
    for run in reversed(_runs(message)):
        message = message[: run[0].start] + _keywords(run) + message[run[-1].end :]
    return message


@contextmanager
def naming_keywords() -> Iterator[None]:
    """Around whatever a Python program calls."""
    try:
        yield
    except ReportgenError as error:
        error.args = (with_keywords(error.with_flags),)
        raise

"""Turns what people type or pass, as flags, TOML or keywords, into checked values for Settings."""

import contextlib
import datetime
import math
import numbers
import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from reportgen.errors import InputError, did_you_mean, quoted
from reportgen.settings import DECLARED, Declared, Settings

StrPath = str | os.PathLike[str]
_PAIRS = re.compile(r"[^=,]+=[^=,]+(,[^=,]+=[^=,]+)*")
_FILE_SUFFIX = re.compile(r"\.[A-Za-z]{3,5}\Z")


def _as_text(value: Any) -> Any:
    """People write positive = 1 and model_version = 2, and pass Path objects."""
    if isinstance(value, Mapping):
        return {_as_text(key): _as_text(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_text(item) for item in value]
    is_scalar = isinstance(value, str | os.PathLike | numbers.Number | datetime.date)
    return str(value) if is_scalar or type(value).__module__ == "numpy" else value


def _as_list(setting: Declared, value: Any) -> list[Any]:
    if isinstance(value, str) and setting.takes_commas:
        return [item.strip() for item in value.split(",")]
    return list(value) if isinstance(value, list | tuple | range) else [value]


def _as_mapping(setting: Declared, value: Any) -> Any:
    if setting.is_text and isinstance(value, str | list | tuple):
        pairs = [str(pair).rpartition("=") for pair in _as_list(setting, value)]
        if not all(key for key, _, _ in pairs):
            raise InputError(f"{setting.flag} takes {setting.metavar}.")
        return {key: item for key, _, item in pairs}
    return _with_text_keys(value)


def _with_text_keys(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _with_text_keys(item) for key, item in value.items()}
    return value


def _from_typed_text(setting: Declared, text: str) -> Any:
    if setting.choices:
        return text.lower()
    if setting.is_file_or_mapping and _PAIRS.fullmatch(text) and not _FILE_SUFFIX.search(text):
        return dict(pair.split("=") for pair in text.split(","))
    if setting.is_number:
        with contextlib.suppress(ValueError):  # msgspec reads only JSON's numbers, and .35 is none of those.
            return float(text)
    return text


def _normalised(setting: Declared, value: Any) -> Any:
    """The value in the shape that the setting's type has."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, datetime.datetime):
        value = value.date()
    if setting.is_list:
        value = _as_list(setting, value)
    elif setting.is_mapping:
        value = _as_mapping(setting, value)
    elif isinstance(value, str):
        value = _from_typed_text(setting, value)
    return _as_text(value) if setting.is_text else value


def _is_unicode(value: Any) -> bool:
    try:
        msgspec.json.encode(value)
    except UnicodeError:
        return False
    return True


def _validated(setting: Declared, given: Any, where: str) -> Any:
    try:
        value = msgspec.convert(_normalised(setting, given), Settings.__annotations__[setting.name], strict=False)
    except msgspec.ValidationError as error:
        hint = f"Choose from {', '.join(setting.choices)}" if setting.choices else error
        raise InputError(f"{where}{setting.flag} cannot be {quoted(given)} ({setting.description}). {hint}.") from None
    if not setting.is_path and not _is_unicode(value):
        raise InputError(f"{where}{setting.flag} holds bytes that are not text in this system's encoding.")
    if isinstance(value, float) and not math.isfinite(value):
        raise InputError(f"{where}{setting.flag} must be a finite number.")
    return value


def _under(folder: Path, value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(_under(folder, path) for path in value)
    if not isinstance(value, str) or value == "-":
        return value
    return os.fspath(folder / Path(value).expanduser())


def checked(values: Mapping[str, Any], folder: Path | None = None, where: str = "") -> dict[str, Any]:
    """Settings by name, with paths taken from `folder`. A value of None is left out. `where` starts any message."""
    settings = {}
    for key, given in values.items():
        setting = DECLARED.get(key.replace("-", "_"))
        if setting is None:
            raise InputError(f"{where}There is no setting {quoted(key)}.{did_you_mean(key, DECLARED)}")
        if given is not None:
            value = _validated(setting, given, where)
            settings[setting.name] = _under(folder, value) if folder and setting.is_path else value
    return settings


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML in UTF-8: {error}.") from None


def from_file(path: Path) -> dict[str, Any]:
    return checked(read_toml(path), path.parent, f"{path}: ")


def gather(given: Mapping[str, Any], config: StrPath | None = None) -> dict[str, Any]:
    """The values in the file, overridden by those given."""
    return (from_file(Path(config)) if config else {}) | checked(given)


def for_comparing(values: Mapping[str, Any], paths: Sequence[str] | None) -> dict[str, Any]:
    """With `paths` as the inputs or, if that is None, whichever files the values name."""
    rest = {name: value for name, value in values.items() if name not in ("input", "inputs")}
    if paths is not None:
        return rest | {"inputs": tuple(paths)}
    if not (values.get("inputs") or values.get("input")):
        raise InputError("There is nothing to compare. Give a file for each model, or one that holds them all.")
    return rest | {"inputs": values.get("inputs") or (values["input"],)}

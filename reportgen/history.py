"""A folder that keeps one result for each release."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

from reportgen.core.result import Evaluation
from reportgen.core.trend import release_key
from reportgen.stored import read_result


def history_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in (".json", ".pdf") and path.is_file())


def read_history(folder: Path) -> Iterator[Evaluation]:
    for path in history_files(folder):
        is_copy = path.suffix.lower() == ".pdf" and path.with_suffix(".json").exists()
        if not is_copy and (found := read_result(path)):
            yield found[0]


def history_name(result: Evaluation) -> str:
    """A rerun of a release replaces its own file, and never another release's."""
    parts = (result.about.model or "", result.positive or "", release_key(result))
    readable = re.sub(r"[^A-Za-z0-9.]+", "-", f"{parts[0]} {parts[2]}").strip("-.")[:80]
    return f"{readable or 'release'}-{hashlib.sha256(repr(parts).encode()).hexdigest()[:8]}.json"

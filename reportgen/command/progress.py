"""What the command shows while it works. Bars appear on a terminal only."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from reportgen.errors import GATE_NOT_MET
from reportgen.pipeline import Progress

if TYPE_CHECKING:
    from reportgen.batch.state import Outcome


@contextlib.contextmanager
def while_reading(name: str) -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    with tqdm(total=1.0, desc=f"Reading {name}", leave=False, delay=1, bar_format="{l_bar}{bar}| {elapsed}") as bar:
        yield lambda share: bar.update(min(share, 1.0) - bar.n)


def _state_of(outcome: "Outcome") -> str:
    if outcome.error:
        return f"error: {outcome.error}"
    state = "unchanged" if outcome.skipped else "written"
    return f"{state}, a gate was not met" if outcome.status == GATE_NOT_MET else state


def _tell(outcome: "Outcome", write: Callable[..., None] = print) -> None:
    for line in (_state_of(outcome), *outcome.warnings):
        write(f"{outcome.name}: {line}", file=sys.stderr if outcome.error else sys.stdout)
    sys.stdout.flush()


def _tell_above(bar: Any, outcome: "Outcome") -> None:
    _tell(outcome, bar.write)
    bar.total = max(bar.total, bar.n + 1)  # A vanished input is told too, and is no job.
    bar.update()


@contextlib.contextmanager
def while_batching(jobs: int) -> Iterator[Callable[["Outcome"], None]]:
    """Yields the function that tells of each report as it is settled."""
    if not sys.stderr.isatty():
        yield _tell
        return
    from tqdm import tqdm

    with tqdm(total=jobs, desc="Reports", leave=False, unit="report") as bar:
        yield partial(_tell_above, bar)

"""What the command shows while it works. Bars appear on a terminal only."""

import contextlib
import sys
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from reportgen.errors import GATE_NOT_MET
from reportgen.pipeline import Progress

if TYPE_CHECKING:
    from reportgen.batch.state import Outcome

SECONDS_UNSEEN = 1.0
"""Shorter work shows nothing."""
SECONDS_A_FRAME = 0.2


@dataclass
class _Step:
    name: str
    share: float = 1.0
    """Of the input that has been read. Other steps cannot tell how far they are, and show only their time."""


def _show(step: _Step, is_over: threading.Event) -> None:
    start = time.monotonic()
    if is_over.wait(SECONDS_UNSEEN):
        return
    from tqdm import tqdm
    from tqdm.contrib.logging import logging_redirect_tqdm

    with logging_redirect_tqdm(), tqdm(total=1.0, leave=False, bar_format="{desc}") as bar:
        while not is_over.is_set():
            elapsed = tqdm.format_interval(time.monotonic() - start)
            bar.bar_format = "{l_bar}{bar}| " + elapsed if step.share < 1 else "{desc}: " + elapsed
            bar.n = step.share
            bar.set_description_str(step.name)
            is_over.wait(SECONDS_A_FRAME)


@contextlib.contextmanager
def _showing(step: _Step) -> Iterator[None]:
    """From a thread, so that the clock runs on while one long calculation does."""
    if not sys.stderr.isatty():
        yield
        return
    is_over = threading.Event()
    shower = threading.Thread(target=_show, args=(step, is_over), daemon=True)
    shower.start()
    try:
        yield
    finally:
        is_over.set()
        shower.join()


@contextlib.contextmanager
def while_assessing(name: str) -> Iterator[Progress]:
    reading = f"Reading {name}"
    step = _Step(reading, 0.0)

    def on_progress(share: float) -> None:
        step.name, step.share = reading if share < 1 else "Working out the figures", share

    with _showing(step):
        yield on_progress


def while_writing() -> contextlib.AbstractContextManager[None]:
    return _showing(_Step("Writing the report"))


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

"""Times a whole process, and measures the memory of it and its children together."""

import contextlib
import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from tests.bench.inputs import FOLDER

REPORTGEN = Path(sys.executable).with_name("reportgen")
OUT = FOLDER / "out"


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def _memory(process):
    """Proportional set size in bytes, so that pages shared with a child count once."""
    with contextlib.suppress(OSError, IndexError):
        own = int(Path(f"/proc/{process}/smaps_rollup").read_text().split("Pss:")[1].split()[0]) * 1024
        return own + sum(map(_memory, Path(f"/proc/{process}/task/{process}/children").read_text().split()))
    return 0


def once(command, watch=False):
    """Seconds, or with `watch` the peak megabytes. Watching takes processor time, so no run gives both."""
    OUT.mkdir(parents=True, exist_ok=True)
    start, peak = time.perf_counter(), 0
    process = subprocess.Popen(
        list(map(str, command)),
        cwd=OUT,
        stdout=subprocess.DEVNULL,
        env=os.environ | {"DO_NOT_TRACK": "1", "NML_DISABLE_USAGE_LOGGING": "1"},
    )
    while watch and process.poll() is None:
        peak = max(peak, _memory(process.pid))
        time.sleep(0.01)
    assert process.wait() in (0, 3), command
    return peak / 1e6 if watch else time.perf_counter() - start


def costs(*commands, runs=3):
    """Commands take turns, after a first run that warms the caches and measures memory."""
    peaks = [once(command, watch=True) for command in commands]
    times = zip(*([once(command) for command in commands] for _ in range(runs)), strict=True)
    return [Cost(statistics.median(own), peak) for own, peak in zip(times, peaks, strict=True)]

"""Other processes: workers for a batch, and those that draw charts and set the PDF while the command does the rest."""

import atexit
import contextlib
import gc
import importlib
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from multiprocessing.connection import Connection, wait
from typing import Any, Literal, NoReturn, TypeVar

from reportgen.errors import ReportgenError

Task = TypeVar("Task")
Result = TypeVar("Result")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def tune_process() -> None:
    """For processes that are ours alone. A library caller's settings are left as they are."""
    gc.set_threshold(200_000, 20, 100)  # Imports and page layout make many objects and little garbage.
    os.environ.pop("MPLBACKEND", None)  # Jupyter names one that is only in its own environment. Charts need none.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    os.environ.setdefault("SOURCE_DATE_EPOCH", "946684800")  # fontTools would stamp the time into some fonts.
    logging.getLogger("matplotlib").setLevel(logging.ERROR)


def end_process(status: int) -> NoReturn:
    """As `sys.exit`, without then taking the libraries' objects apart, which takes a good part of a small run."""
    atexit._run_exitfuncs()  # One of them stops the other processes.
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


def _serve(pipe: Connection, prepare: Callable[[], None] | None) -> None:
    tune_process()
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    if prepare:
        with contextlib.suppress(Exception):  # The first task will meet the same fault, and can tell of it.
            prepare()  # It may fork, so it comes before any thread.
    threading.Thread(target=exit_with_parent, daemon=True).start()
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            work, arguments = pipe.recv()
            try:
                answer = work(*arguments)
            except Exception as error:
                answer = error
            pipe.send(answer)


class WorkerDied(ReportgenError):
    pass


class Worker:
    """One process that takes one task at a time. A pool would fail all its tasks when one process dies."""

    def __init__(self, method: Literal["spawn", "fork"], prepare: Callable[[], None] | None = None) -> None:
        self.pipe, theirs = multiprocessing.Pipe()
        context: Any = multiprocessing.get_context(method)
        self._process = context.Process(target=_serve, args=(theirs, prepare), daemon=True)
        self._process.start()
        theirs.close()

    def submit(self, work: Callable[..., Any], *arguments: Any) -> Callable[[], Any]:
        with contextlib.suppress(ConnectionError):  # Reported when the result is asked for.
            self.pipe.send((work, arguments))
        return self.result

    def result(self) -> Any:
        try:
            answer = self.pipe.recv()
        except (EOFError, OSError):
            raise WorkerDied("A worker process died, perhaps for lack of memory.") from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def stop(self) -> None:
        self._process.kill()
        self._process.join()


def in_workers(
    work: Callable[[Task, Any], Result], tasks: Sequence[Task], shared: Any, workers: int
) -> Iterator[tuple[Task, Result | WorkerDied]]:
    waiting, idle = list(reversed(tasks)), list[Worker]()
    running: dict[Any, tuple[Task, Worker]] = {}
    try:
        while waiting or running:
            while waiting and len(running) < workers:
                task, worker = waiting.pop(), idle.pop() if idle else Worker("spawn")
                worker.submit(work, task, shared)
                running[worker.pipe] = task, worker
            for pipe in wait(running):
                task, worker = running.pop(pipe)
                try:
                    result = worker.result()
                    idle.append(worker)
                except WorkerDied as death:
                    result = death
                yield task, result
    finally:
        for worker in (*idle, *(worker for _, worker in running.values())):
            worker.stop()


@cache
def _second_drawer() -> Worker:
    """Forked from the first, so matplotlib is imported once. It ends with the first, so it leaves no orphan."""
    multiprocessing.current_process().daemon = False
    return Worker("fork")


def _load_charts() -> None:
    importlib.import_module("reportgen.charts.drawing")
    importlib.import_module("matplotlib.backends.backend_svg")
    _second_drawer()


def _draw(*arguments: Any) -> dict[str, bytes]:
    from reportgen.charts.drawing import draw

    return draw(*arguments)


def _draw_on_two_cores(charts: Mapping[str, Any], *style: Any) -> dict[str, bytes]:
    """The command has little else to do by now."""
    named = list(charts.items())
    wait_for_others = _second_drawer().submit(_draw, dict(named[1::2]), *style)
    pictures = _draw(dict(named[::2]), *style) | wait_for_others()
    return {name: pictures[name] for name in charts}


def _may_fork() -> bool:
    """Only a process without threads may."""
    return sys.platform == "linux" and cores() > 1 and "numpy" not in sys.modules


def chart_process() -> Callable[..., Callable[[], dict[str, bytes]]] | None:
    """Importing matplotlib takes as long as reading most inputs, so a second core starts on it at once."""
    if not _may_fork():
        return None
    importlib.import_module("numpy")  # Both need it, and so share it. Any other process must be started before.
    return partial(Worker("fork", _load_charts).submit, _draw_on_two_cores)


def _load_typesetter() -> None:
    from reportgen.render.typesetter import engine

    # WeasyPrint tries other systems' names for its libraries first, and Python would run gcc and ld to look for each.
    os.environ["PATH"] = os.devnull
    engine()
    importlib.import_module("reportgen.render.pdf")


def pdf_process() -> Callable[..., Callable[[], Any]] | None:
    """WeasyPrint takes as long again to import, so that too starts at once."""
    return Worker("fork", _load_typesetter).submit if _may_fork() else None

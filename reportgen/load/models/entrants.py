"""Opens what the user gave, and finds the models in it."""

import fnmatch
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from reportgen.errors import InputError, flag, listed
from reportgen.load.models import columns, stacked
from reportgen.load.models.side_by_side import side_by_side
from reportgen.load.models.tables import Entrant, refuse_many_models
from reportgen.load.plan.headers import input_options
from reportgen.load.plan.request import Request
from reportgen.load.plan.roles.told import without
from reportgen.load.plan.vocabulary import role_of
from reportgen.load.scan.batches import Progress
from reportgen.load.sources.handles import stem
from reportgen.load.sources.opening import opened_input
from reportgen.load.sources.source import Source
from reportgen.settings import NONE, Settings

MOST_IN_A_HINT = 10


class Given(Struct, frozen=True):
    """A file, or data in memory. Without a name, it is called after its file."""

    path: str | None
    data: Any = None
    name: str | None = None


def _names(given: Sequence[Given]) -> list[str]:
    """Stems or, where those are alike, the files' names or as many of their folders as tell them apart."""
    paths = [Path(one.path or "").absolute() for one in given]
    if twice := [path for path, uses in Counter(paths).items() if uses > 1 and not given[0].name]:
        raise InputError(f"{twice[0].name} is given twice.")
    ways = [[one.name or stem(one.path or "") for one in given]]
    for depth in range(1, max(len(path.parts) for path in paths) + 1):
        ways += [["/".join(path.parts[-depth:]) for path in paths]]
    names = next(names for names in ways if len(set(names)) == len(names))
    return [name.encode(errors="replace").decode() for name in names]


def _has(source: Source, name: str) -> bool:
    folded = [column.casefold() for column in source.sample]
    return name == NONE or name.casefold() in folded or bool(fnmatch.filter(source.sample, name))


def _is_its_prediction(source: Source, name: str) -> bool:
    """A column called label is the answer in one file, and the truth in another that has a prediction beside it."""
    has_a_likelier = role_of(name) == "label" and any(role_of(column) == "prediction" for column in source.sample)
    return _has(source, name) and not has_a_likelier


def _one_each(sources: dict[str, Source], request: Request, settings: Settings) -> list[Entrant]:
    """A column of answers that the user names is taken wherever it is, and must be somewhere."""
    if settings.by:
        raise InputError("--by is for one table that holds all the models, and there are several inputs.")
    told = {"--prediction": settings.prediction, "--score": settings.score, "--confidence": [settings.confidence]}
    for option, names in told.items():
        for name in filter(None, names):
            if not any(_has(source, name) for source in sources.values()):
                next(iter(sources.values())).column(name, option)

    def own_request(source: Source) -> Request:
        return replace(
            request,
            prediction=next((name for name in settings.prediction if _is_its_prediction(source, name)), None),
            score=[name for name in settings.score if _has(source, name)],
            confidence=settings.confidence if _has(source, settings.confidence or NONE) else None,
        )

    return [Entrant(name, source, own_request(source)) for name, source in sources.items()]


def _no_models(source: Source, lookalikes: dict[str, str], stacking: list[str]) -> InputError:
    advice = ""
    if len(lookalikes) > 1:
        flags = " ".join(flag(role, column) for column, role in list(lookalikes.items())[:MOST_IN_A_HINT])
        advice = f" If these columns are the models, add {flags}."
    elif stacking:
        advice = f" If they are stacked, add {flag('by', stacking[0])}."
    return InputError(
        f"The names in {source.name} show one model at most. Give a file for each, repeat --prediction or --score for "
        f"models side by side, or name the column that tells stacked ones apart with --by.{advice} "
        f"The columns are {listed(source.sample, 40)}."
    )


def _in_one_table(
    source: Source, truths: Source | None, request: Request, settings: Settings, progress: Progress | None
) -> tuple[list[Entrant], bool]:
    if settings.by:
        if len(settings.prediction) > 1:
            raise InputError(
                f"With --by, every model's answers are in one column, not in {listed(settings.prediction)}."
            )
        return stacked.stacked(source, request, source.column(settings.by, "--by"), progress), False
    layout = columns.find_layout(source, truths, request, settings.prediction)
    if len(layout.models) > 1:
        return side_by_side(source, request, layout, progress), True
    candidates = without(stacked.likely_columns(source, request), layout.lookalikes)
    if len(candidates) != 1:
        raise _no_models(source, layout.lookalikes, candidates)
    return stacked.stacked(source, request, candidates[0], progress), False


def open_entrants(
    given: Sequence[Given],
    truths: Source | None,
    request: Request,
    settings: Settings,
    stack: ExitStack,
    progress: Progress | None,
) -> tuple[list[Entrant], bool]:
    """With whether they stand side by side, and so have the same rows."""
    refuse_many_models(len(given))
    names = _names(given)
    sources = [stack.enter_context(opened_input(one.data, one.path, input_options(settings))) for one in given]
    if len(sources) == 1:
        return _in_one_table(sources[0], truths, request, settings, progress)
    return _one_each(dict(zip(names, sources, strict=True)), request, settings), False

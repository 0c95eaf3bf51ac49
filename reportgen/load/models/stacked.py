"""Models one under another, told apart by a column."""

import numpy as np

from reportgen.errors import InputError, quoted
from reportgen.load import cells
from reportgen.load.checks.stack_suspects import names_a_run
from reportgen.load.models.tables import Entrant, held, refuse_many_models
from reportgen.load.plan.request import Request
from reportgen.load.plan.roles.told import without
from reportgen.load.plan.vocabulary import role_of
from reportgen.load.scan.batches import Progress
from reportgen.load.sources.source import Source
from reportgen.load.texts import clean


def likely_columns(source: Source, request: Request) -> list[str]:
    """Those that are named like a model or a run."""
    return [name for name in without(source.sample, request.named_columns) if names_a_run(name) and not role_of(name)]


def stacked(source: Source, request: Request, by: str, progress: Progress | None) -> list[Entrant]:
    whole, request = held(source, request, [by], progress)
    codes, texts = cells.coded(whole.table[by].combine_chunks())
    names, numbers = np.unique(list(map(clean, texts)), return_inverse=True)
    if names[0] == "":
        row = int(np.argmax(numbers[codes] == 0))
        raise InputError(f"{source.name}, {whole.locate(row)}: {quoted(by)} is blank, so the row is of no model.")
    if len(names) < 2:
        raise InputError(
            f"{quoted(by)} is {quoted(names[0])} in every row, so there is one model. Run reportgen report."
        )
    refuse_many_models(len(names))
    columns = {name: name for name in whole.sample if name != by}
    return [
        Entrant(name, whole.taking(columns, np.flatnonzero(numbers[codes] == number)), request)
        for number, name in enumerate(names.tolist())
    ]

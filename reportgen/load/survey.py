"""What reading an input finds, for someone who is about to write its settings."""

from dataclasses import replace

from msgspec import Struct, field

from reportgen.errors import InputError
from reportgen.load.plan.headers import input_options
from reportgen.load.plan.request import input_request
from reportgen.load.reader import read
from reportgen.load.scan.keys import with_key
from reportgen.load.sources.opening import opened_input
from reportgen.settings import Settings


class Survey(Struct, frozen=True):
    columns: list[str]
    problem: str | None = None
    """What must be settled before the input can be read. Nothing below is known until then."""
    columns_by_role: dict[str, list[str]] = field(default_factory=dict)
    classes: list[str] = field(default_factory=list)
    inferred_positive: str | None = None
    assumed_positive: str | None = None


def survey_input(settings: Settings) -> Survey:
    # An old export shows the columns as well as a fresh one.
    options = replace(input_options(settings), max_age=None)
    request = input_request(settings)
    with opened_input(None, settings.input, options) as source:
        try:
            loaded = read(with_key(source, request), request)
        except InputError as error:
            return Survey(list(source.sample), problem=str(error))
    positive = loaded.release.positive
    return Survey(
        list(source.sample),
        columns_by_role=loaded.columns,
        classes=loaded.release.cases.classes,
        inferred_positive=positive.label if positive and positive.is_inferred else None,
        assumed_positive=positive.label if positive and positive.is_assumed else None,
    )

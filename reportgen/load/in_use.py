"""Answers of which no truth has arrived. The baseline then says what the classes are, so it is read first."""

from msgspec.structs import replace

from reportgen.core.data.cases import Cases
from reportgen.core.result import Evaluation
from reportgen.errors import InputError
from reportgen.load.baseline import OpenFiles
from reportgen.load.plan.request import Request, asked_of_another
from reportgen.load.plan.vocabulary import role_of
from reportgen.load.reader import Loaded, read
from reportgen.settings import Settings


def _truth_columns(result: Evaluation) -> list[str]:
    return [name for note in result.reading.notes if note.id == "columns" for name in note.facts.get("truth", ())]


def knowing_the_baseline(files: OpenFiles, stored: Evaluation | None) -> OpenFiles:
    """The baseline shows what the truth's column would be called, so no flag need be suspected of being it."""
    if stored:
        theirs = _truth_columns(stored)
    else:
        columns = files.baseline.sample if files.baseline else ()
        theirs = [column for column in columns if role_of(column) in ("truth", "label")]
    is_absent = bool(theirs) and files.source.sample.keys().isdisjoint(theirs)
    timing = replace(files.request.timing, truth_is_known_absent=is_absent)
    return replace(files, request=replace(files.request, timing=timing))


def read_reference(files: OpenFiles, settings: Settings) -> Loaded | None:
    if files.baseline is None:
        return None
    question = files.request.question
    if settings.baseline_threshold is not None:
        question = replace(question, threshold=settings.baseline_threshold)
    try:
        return read(files.baseline, asked_of_another(files.baseline, files.request, question, settings))
    except InputError as error:
        raise InputError(f"In the baseline: {error}") from None


def asked_like(request: Request, reference: Cases | Evaluation) -> Request:
    """With its classes and, unless the user has named one, its positive class. A stored cut carries over too."""
    question = request.question
    if isinstance(reference, Cases):
        positive, threshold = reference.name_of(reference.positive), None
    else:
        positive, threshold = reference.positive, None if reference.default_cut else reference.threshold
    if request.shape.positive_from is not None and isinstance(reference, Evaluation):
        return request  # Its classes are the two sides of the cut, and not the grades.
    question = replace(
        question,
        positive=question.positive or positive,
        threshold=threshold if question.threshold is None else question.threshold,
        known_classes=reference.classes,
        low_is_positive=question.low_is_positive or (isinstance(reference, Evaluation) and reference.low_is_positive),
    )
    return replace(request, question=question)

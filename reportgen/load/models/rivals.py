"""Reads each model as a report would, and sets them all on one test."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial

from msgspec.structs import replace

from reportgen.core.data.cases import Baseline, Rivals, Study
from reportgen.core.result import Note
from reportgen.errors import InputError, naming_the_model, quoted
from reportgen.load import baseline
from reportgen.load.baseline import OpenFiles
from reportgen.load.meaning import pairing
from reportgen.load.models.entrants import Given, open_entrants
from reportgen.load.models.shared_cases import on_shared_cases, refuse_other_class_sizes
from reportgen.load.models.tables import Entrant, Part
from reportgen.load.plan.headers import truth_file_options
from reportgen.load.plan.request import Request, input_request
from reportgen.load.plan.vocabulary import role_of
from reportgen.load.reader import Loaded, read
from reportgen.load.scan.batches import Progress
from reportgen.load.scan.keys import has_key, with_key
from reportgen.load.sources.opening import opened_file
from reportgen.load.sources.source import Source
from reportgen.load.study import read_main, reading_of, refuse_idle_thresholds, with_inferred_id
from reportgen.settings import DECLARED, Settings

ABOUT_ONE_MODEL = (
    *("baseline", "baseline_prediction", "baseline_score", "baseline_threshold", "baseline_name", "history"),
    *("baseline_approved", "time", "period"),
    *("examples", "show", "image", "mistakes", "target_accuracy"),
)


def load_rivals(
    given: Sequence[Given], settings: Settings, progress: Progress | None, gated_columns: Sequence[str]
) -> Rivals:
    _refuse_settings_for_one_model(settings)
    request = input_request(settings, gated_columns)
    request = replace(request, question=replace(request.question, is_one_of_several=True))
    with ExitStack() as stack:
        truths = None
        if settings.truth_file:
            truths = stack.enter_context(opened_file(settings.truth_file, "truth", truth_file_options(settings)))
        entrants, have_same_rows = open_entrants(given, truths, request, settings, stack, progress)
        studies, matches = _read_all(_fullest_first(entrants), truths, have_same_rows, settings, progress)
    refuse_idle_thresholds((study.cases for study in studies.values()), None, settings)
    tables = [entrant.source for entrant in entrants[: len(given)]] + ([truths] if truths else [])
    inputs = [table.inputs[0] for table in tables]
    bases = [match.basis for match in matches.values()]
    if "counts" in bases:
        refuse_other_class_sizes(studies)
        return Rivals(studies, "counts", inputs)
    return Rivals(on_shared_cases(studies, matches), bases[0], inputs)


def _refuse_settings_for_one_model(settings: Settings) -> None:
    for setting in map(DECLARED.__getitem__, ABOUT_ONE_MODEL):
        if getattr(settings, setting.name) != setting.default:
            raise InputError(f"{setting.flag} is for a report on one model. Leave it out, or run reportgen report.")


def _fullest_first(entrants: list[Entrant]) -> list[Entrant]:
    """The first gives the others their groups, their clusters and any truth that they lack."""

    def fullness(entrant: Entrant) -> tuple[int, bool]:
        request = replace(entrant.request, prediction=None, score=(), confidence=None)
        has_truth = any(role_of(column) == "truth" for column in entrant.source.sample)
        return sum(name in entrant.source.sample for name in request.named_columns), has_truth

    return sorted(entrants, key=fullness, reverse=True)


def _keyed(source: Source, request: Request) -> Source:
    return with_key(source, request) if has_key(source, request) else source


def _shared_evenly(progress: Progress | None, names: list[str]) -> dict[str, Progress]:
    """For models that are read in this order."""
    if progress is None:
        return {}

    def tell(models_before: int, share: float) -> None:
        progress((models_before + share) / len(names))

    return {name: partial(tell, place) for place, name in enumerate(names)}


def _read_all(
    entrants: list[Entrant], truths: Source | None, have_same_rows: bool, settings: Settings, progress: Progress | None
) -> tuple[dict[str, Study], dict[str, Baseline]]:
    """With the first model's match to each other."""
    first, *others = entrants
    progress_of = _shared_evenly(progress, [entrant.name for entrant in entrants])
    with naming_the_model(first.name):
        asked = with_inferred_id(first.request, first.source, truths, None if have_same_rows else others[0].source)
        files = OpenFiles(with_key(first.source, asked), truths and with_key(truths, asked), None, asked)
        main = read_main(files, keep_order=True, progress=progress_of.get(first.name))
    studies, matches = {first.name: _study(first, main, settings)}, {}
    for other in others:
        answers = {role: getattr(other.request, role) for role in ("prediction", "score", "confidence")}
        own_files = replace(files, request=replace(asked, **answers))
        source = _keyed(other.source, asked)
        with naming_the_model(other.name):
            with_a_truth = baseline.with_a_truth(source, own_files, main, settings)
            loaded = read(*with_a_truth, keep_order=True, progress=progress_of.get(other.name))
        studies[other.name] = _study(other, loaded, settings)
        if have_same_rows:
            matches[other.name] = pairing.by_row(other.name, "columns", main.release, loaded.release)
        else:
            matches[other.name] = baseline.matched(source, own_files, main, loaded, f"The model {quoted(other.name)}")
    return studies, matches


def _study(entrant: Entrant, loaded: Loaded, settings: Settings) -> Study:
    reading = reading_of(loaded, None, settings)
    notes = [_as_written(note, entrant.source) for note in reading.notes]
    return Study(loaded.release.cases, replace(reading, notes=notes), None, loaded.training, loaded.release.clusters)


def _as_written(note: Note, source: Source) -> Note:
    written = source.written if isinstance(source, Part) else {}
    if note.id == "columns":
        return replace(note, facts={role: [written.get(one, one) for one in own] for role, own in note.facts.items()})
    column = note.facts.get("column", "")
    return replace(note, facts=note.facts | {"column": written[column]}) if column in written else note

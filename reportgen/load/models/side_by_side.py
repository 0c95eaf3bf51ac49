"""Models side by side: a table for each, with its own columns and those that all share."""

import re

from msgspec.structs import replace

from reportgen.load.models.columns import Layout, Owned, Words
from reportgen.load.models.tables import Entrant, Part, held, refuse_many_models
from reportgen.load.plan.request import Request
from reportgen.load.plan.roles.told import without
from reportgen.load.scan.batches import Progress
from reportgen.load.sources.source import Source
from reportgen.settings import NONE


def _without_mark(column: str, mark: Words) -> str:
    for word in sorted(mark):
        kind = r"\d" if word.isdigit() else "[a-z]"
        column = re.sub(rf"[ _.-]?(?<!{kind})(?i:{re.escape(word)})(?!{kind})", "", column, count=1)
    return column.strip(" _.-")


def _entrant(whole: Part, request: Request, model: Owned, layout: Layout) -> Entrant:
    """Its mark is taken out of any name where it could hide a class, or pass for one."""
    others = model.others if request.score != (NONE,) or model.prediction is None else []
    columns = {name: name for name in without(whole.sample, layout.answers)}
    is_plainer_without = len(others) > 1 or any(word.isdigit() or word in layout.class_words for word in model.mark)
    for name in others:
        plain = _without_mark(name, model.mark) if is_plainer_without else name
        columns[name] = plain if plain and plain not in (*columns.values(), model.prediction) else name
    if model.prediction:
        columns[model.prediction] = model.prediction
    told_scores = [columns[name] for name in others if name in layout.told]
    own = replace(request, prediction=model.prediction, score=told_scores)
    return Entrant(model.name, whole.taking(columns), own)


def side_by_side(source: Source, request: Request, layout: Layout, progress: Progress | None) -> list[Entrant]:
    refuse_many_models(len(layout.models))
    first = layout.models[0]
    of_one = replace(request, prediction=first.prediction or NONE, score=first.others[:1] or [NONE])
    whole, counted = held(source, of_one, [name for model in layout.models for name in model.columns], progress)
    request = replace(request, count=counted.count, id=counted.id)
    return [_entrant(whole, request, model, layout) for model in layout.models]

"""The models of a comparison, with the names and words that each is told in."""

from functools import cached_property

from msgspec.structs import replace

from reportgen.core.models.standing import Standing, leaders, standing
from reportgen.core.result import Metrics
from reportgen.document import limits, parts
from reportgen.document.context import Context
from reportgen.document.model.tables import Badge, Column, Number, RowName, Tone
from reportgen.document.model.text import EMPTY, Text

TONES: dict[Standing, Tone] = {"best": "better", "tied": "unclear", "untested": "unclear", "behind": "worse"}


class Lineup:
    def __init__(self, context: Context) -> None:
        assert context.result.contest
        self.context = context
        self.result = context.result
        self.contest = context.result.contest
        self.models = context.result.models
        self.metric = context.metric(context.result.primary)
        self.say = context.phrases("sections/models")

    def name(self, model: str) -> Text:
        return self.context.names.of_model(model)

    @cached_property
    def contexts(self) -> dict[str, Context]:
        """Each as a report on that model alone would have it."""
        shared = {"about": self.result.about, "style": self.result.style}
        return {name: self.context.about(replace(model, **shared)) for name, model in self.models.items()}

    def badge(self, model: str) -> Badge:
        own = standing(self.models[model])
        is_alone = sum(other.tied_with_best for other in self.models.values()) == 1
        if own == "best" and not is_alone:
            own = "tied"
        return Badge(TONES[own], self.say.pick("standings", own))

    def row_name(self, model: str) -> RowName:
        return RowName(self.say("ranked", rank=self.models[model].rank, name=self.name(model)))

    def first(self, most: int) -> list[str]:
        """The best so many, with the one to choose among them."""
        names = list(self.models)[:most]
        return names if self.contest.choice in names else [*names[:-1], self.contest.choice]

    @property
    def abreast(self) -> list[str]:
        """Those that get a column each."""
        return self.first(limits.MODELS_ABREAST)

    def columns(self) -> tuple[Column, ...]:
        return tuple(Column(self.name(model), "number") for model in self.abreast)

    def cells(self, figures: dict[str, Metrics], metric_id: str) -> list[Number]:
        """One for each column, from these figures by model. The best of all the models is in bold."""
        best = leaders(figures, metric_id)
        cells = []
        for model in self.abreast:
            estimate = figures.get(model, {}).get(metric_id)
            cell = parts.estimate_cell(self.context, estimate, metric_id) if estimate else parts.NO_NUMBER
            cells.append(replace(cell, text=self.say("leading", figure=cell.text)) if model in best else cell)
        return cells

    def note_on_columns(self) -> Text:
        shown, total = len(self.abreast), len(self.models)
        return self.say("some_models", shown=shown, total=total) if shown < total else EMPTY

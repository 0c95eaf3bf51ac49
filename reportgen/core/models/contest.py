"""Puts the result for several models together."""

from msgspec.structs import asdict, replace

from reportgen.core.data.cases import Rivals
from reportgen.core.evaluation import evaluate_study
from reportgen.core.metrics.catalogue import metric_named
from reportgen.core.metrics.of_scores import ROC_AUC
from reportgen.core.models import duels, together
from reportgen.core.models.duels import Duel, Referee
from reportgen.core.models.ranking import ranking_metric, ranks
from reportgen.core.result import About, Contest, Evaluation, Model, Note, Style
from reportgen.core.review.rules import Rule, chosen_primary
from reportgen.errors import naming_the_model
from reportgen.settings import Settings


def evaluate_rivals(rivals: Rivals, settings: Settings, rules: list[Rule], about: About, style: Style) -> Evaluation:
    results = _each_alone(rivals, settings, rules, about)
    deciding = ranking_metric(rivals, results, chosen_primary(settings))
    rank_of = ranks(results, deciding.metric)
    best, *others = rank_of
    have_answers = all(result.overall for result in results.values())
    class_metric = metric_named(deciding.metric).watched_in_classes if have_answers else ROC_AUC.id
    referee = Referee(rivals, best, results[best], deciding, class_metric, settings)
    fought = {name: referee.duel(name) for name in others}
    models = {name: _model(results[name], deciding.metric, rank, fought.get(name)) for name, rank in rank_of.items()}
    choice = next((name for name, model in models.items() if model.verdict == "pass"), best)
    all_wrong, all_right = together.all_wrong_and_all_right(rivals)
    contest = Contest(
        choice=choice,
        paired=rivals.are_paired,
        clear_under=referee.level,
        class_metric=class_metric,
        reversals=duels.reversals(list(fought.values())),
        curves=together.curves(rivals, results[best]),
        all_wrong=all_wrong,
        all_right=all_right,
        replaced=deciding.replaced,
    )
    chosen = results[choice]
    reading = replace(chosen.reading, inputs=rivals.inputs, notes=_notes(models))
    return replace(
        chosen, primary=deciding.metric, about=about, style=style, reading=reading, models=models, contest=contest
    )


def _each_alone(rivals: Rivals, settings: Settings, rules: list[Rule], about: About) -> dict[str, Evaluation]:
    results = {}
    for name, study in rivals.studies.items():
        own = About(about.date, about.unit, about.units, model=name)
        with naming_the_model(name):
            results[name] = evaluate_study(study, settings, rules, own)
    return results


def _model(result: Evaluation, metric: str, rank: int, duel: Duel | None) -> Model:
    return Model(
        **asdict(replace(result, primary=metric)),
        rank=rank,
        tied_with_best=not (duel and duel.is_clear),
        behind=duel.lead if duel else None,
        doubt=duel.doubt if duel else None,
    )


def _notes(models: dict[str, Model]) -> list[Note]:
    """Each once, with the names of its models unless it holds for all."""
    every = [note for model in models.values() for note in model.reading.notes]
    notes = []
    for place, note in enumerate(every):
        if note not in every[:place]:
            owners = [name for name, model in models.items() if note in model.reading.notes]
            notes.append(note if len(owners) == len(models) else replace(note, facts=note.facts | {"models": owners}))
    return notes

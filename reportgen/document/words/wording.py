"""Opens the files of wording for one result, each with the nouns and facts that all of them share."""

import jinja2

from reportgen.core.result import Evaluation, Note, Weakness
from reportgen.core.tasks.task import task_of
from reportgen.document.model.text import EMPTY, Text, literal
from reportgen.document.words.names import Names, few, plural, short
from reportgen.document.words.phrasebook import Phrasebook


def _negative_class(result: Evaluation) -> str | None:
    others = [label for label in result.classes if label != result.positive]
    return others[0] if result.positive and len(others) == 1 else None


def _truth_name(result: Evaluation) -> str | None:
    """It says what a bare class such as 1 means, unless that is a label or a grade."""
    task = task_of(result)
    return None if task.has_label_sets or task.is_ordered else result.reading.truth_name


def _own_unit(result: Evaluation, nouns: Phrasebook) -> str | None:
    """What a case is called where the data say so, or where the author's word would miscount."""
    clusters = result.clusters
    if clusters and clusters.combined and clusters.noun:
        return clusters.noun
    if clusters and clusters.noun == result.about.unit:
        return str(nouns("row_of_a_cluster"))
    return str(nouns("token")) if result.entities else None


class Wording:
    def __init__(self, result: Evaluation, environment: jinja2.Environment, of_entities: bool = False) -> None:
        """`of_entities` is for the result in which types of entity stand where classes do."""
        self._result = result
        self.environment = environment
        self._phrasebooks: dict[str, Phrasebook] = {}
        self.names = Names(result)
        self._shared: dict[str, object] = {}
        own_unit = _own_unit(result, self.phrasebook("words/units.html"))
        self.has_own_unit = own_unit is not None
        self._shared |= {
            "r": result,  # Only for users' templates.
            "task": task_of(result),
            "unit": own_unit or result.about.unit,
            "units": plural(own_unit) if own_unit else result.about.units or plural(result.about.unit),
            "of_entities": of_entities,
            "clusters": result.clusters,
            "plural": plural,
            "is_weighted": result.reading.weighted,
            "is_expert": result.style.audience == "expert",
            "truth_name": _truth_name(result),
            "baseline_name": short(result.about.baseline_name or ""),
            "choice": result.contest.choice if result.contest else None,
            "is_low": result.low_is_positive,
            "period_length": result.watch.length if result.watch else None,
            "min_group": result.min_group,
            "positive_class": result.positive,
            "negative_class": _negative_class(result),
            "background_class": result.background,
            "names": self.names,
            "short": short,
            "few": few,
        }
        self.common = self.phrasebook("words/say.html")
        self._shared |= {"say": self.common.module, "positive": self.common.entry("positive")}

    def phrasebook(self, path: str) -> Phrasebook:
        if path not in self._phrasebooks:
            module = self.environment.get_template(path).make_module(self._shared)
            self._phrasebooks[path] = Phrasebook(path, module)
        return self._phrasebooks[path]

    def reason(self, why: str | None, affected: int = 0) -> Text:
        """Why a figure or a verdict cannot be had. A code without words, from a later release, is shown as it is."""
        if why is None:
            return EMPTY
        reasons = self.phrasebook("words/reasons.html")
        if not reasons.has(why):
            return literal(why)
        facts = {"affected": affected, "is_whole_test": affected == self._result.cases}
        return reasons.choosing_facts(why, facts.get)

    def note(self, note: Note) -> Text:
        say = self.phrasebook("words/notes.html")
        if not say.has(note.id):
            return EMPTY
        facts = {name: fact for name, fact in note.facts.items() if name != "models"}
        sentence = say.choosing_facts(note.id, (facts | {"facts": facts}).get)
        if "models" in note.facts:
            return say("about_models", models=note.facts["models"], note=sentence)
        return say("about_last_release", note=sentence) if note.facts.get("baseline") else sentence

    def weakness(self, weakness: Weakness) -> Text:
        positive = self._result.positive
        has_unanswered = bool(positive and self._result.counts[positive].others_unanswered)
        return self.phrasebook("words/groups.html")("weakness", weak=weakness, has_unanswered=has_unanswered)

    def conditions(self, weakness: Weakness) -> Text:
        return self.phrasebook("words/groups.html")("conditions", values=weakness.conditions)

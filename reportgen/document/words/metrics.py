"""One metric's wording, and its figures in its own unit.

Its file is templates/metrics/<Metric.template>.html. Each phrase there is a variable, or a macro whose parameters are
names from `metric_facts`, or `base` for the wording of the metric that it averages.

Required: `title`, `term` (in a sentence), `plain` (in everyday words), `question`, `answer`, `advice`, and either
`formula`, or `numerator` and `denominator` with `counted`, the names of the two facts that they come to.
Optional: `short_term`, `other_name`, `no_skill`, `key`, `plain_for_positive` (which
names the class), `judged_on` (how releases are compared on it, without its name).
An average prefers its base's phrase under its own prefix, such as `macro_question`. It adds `meaning`, and may
put a phrase `outcome` into its answer.
"""

from typing import Any

from jinja2 import TemplateError

from reportgen.core.metrics.catalogue import metric_named
from reportgen.core.metrics.label_kinds import Share
from reportgen.core.metrics.of_confidence import OfConfidence
from reportgen.core.metrics.of_entities import OfEntities
from reportgen.core.result import Change, Estimate, Evaluation, Gate
from reportgen.document.model.blocks import Fraction
from reportgen.document.model.text import EMPTY, Text, literal
from reportgen.document.words import numbers
from reportgen.document.words.metric_facts import MetricFacts
from reportgen.document.words.phrasebook import Phrasebook
from reportgen.document.words.wording import Wording

NAMING = ("title", "term", "judged_on")
"""Among entities, these phrases say so if the metric counts tokens."""


class MetricWords:
    def __init__(self, result: Evaluation, wording: Wording, metric_id: str) -> None:
        self._definition = metric_named(metric_id)
        self._say = wording.common
        self._phrasebook = wording.phrasebook(f"metrics/{self._definition.template}.html")
        self._facts = MetricFacts(result, self._definition)
        self._base = MetricWords(result, wording, self._definition.base.id) if self._definition.base else None
        is_measured = metric_id in result.metrics
        self._is_of_tokens = bool(result.entities) and is_measured and self._definition.family != "entities"
        self.id = metric_id
        self.higher_is_better = self._definition.higher_is_better
        self.is_percentage = self._definition.unit.is_percentage

    def _source_of(self, phrase: str) -> tuple[Phrasebook, str]:
        prefixed = f"{self._definition.average}_{phrase}"
        if self._base and self._base._phrasebook.has(prefixed):
            return self._base._phrasebook, prefixed
        return self._phrasebook, phrase

    def _fact(self, name: str) -> Any:
        if name == "base":
            return self._base
        if name == "outcome":
            return self.say("outcome")
        if name in self._facts.of_settings:
            return self._facts.of_settings[name]
        if name not in self._facts.all:
            raise TemplateError(f"metrics/{self._definition.template}.html asks for {name}, which is no fact here")
        return self._facts.all[name]

    def has(self, phrase: str) -> bool:
        phrasebook, name = self._source_of(phrase)
        return phrasebook.has(name)

    def entry(self, phrase: str) -> Any:
        phrasebook, name = self._source_of(phrase)
        return phrasebook.entry(name)

    def say(self, phrase: str, **more_facts: object) -> Text:
        phrasebook, name = self._source_of(phrase)
        said = phrasebook.choosing_facts(
            name, lambda fact: more_facts[fact] if fact in more_facts else self._fact(fact)
        )
        return self._say("of_tokens", title=said) if self._is_of_tokens and phrase in NAMING else said

    def optional(self, phrase: str, **more_facts: object) -> Text:
        return self.say(phrase, **more_facts) if self.has(phrase) else EMPTY

    @property
    def title(self) -> Text:
        return self.say("title")

    @property
    def term(self) -> Text:
        return self.say("term")

    @property
    def short_term(self) -> Text:
        return self.optional("short_term") or self.term

    @property
    def plain(self) -> Text:
        return self.say("plain")

    @property
    def plain_for_whole_test(self) -> Text:
        return self.optional("plain_for_positive") or self.plain

    @property
    def question(self) -> Text:
        return self.say("question")

    def fraction(self) -> Fraction | None:
        if not self.has("counted"):
            return None
        above, below = (literal(numbers.count(self._fact(name))) for name in self.entry("counted"))
        return Fraction(self.say("numerator"), self.say("denominator"), above, below)

    def n_of_n(self) -> Text:
        """For a plain proportion of cases."""
        fraction = self.fraction()
        definition = self._definition
        share = definition.share if isinstance(definition, OfEntities) else definition.base or definition
        is_proportion = isinstance(share, OfConfidence) or (isinstance(share, Share) and share.boost == 1)
        if not fraction or not is_proportion:
            return EMPTY
        return self._say("n_of_n", part=fraction.numerator_count, whole=fraction.denominator_count)

    def figure(self, value: float | None, apart_from: float = 0.0) -> Text:
        return EMPTY if value is None else literal(numbers.figure(value, self.id, apart_from))

    def likely_range(self, interval: Estimate | Gate) -> Text:
        if interval.low is None or interval.high is None:
            return EMPTY
        low, high = numbers.ends(interval.low, interval.high, self.id)
        return self._say("span", low=low, high=high)

    def difference(self, value: float, apart_from: float = 0.0) -> Text:
        size = numbers.difference(value, self.id, apart_from)
        return self._say("difference", size=size, in_points=self.is_percentage)

    def change(self, value: float, apart_from: float = 0.0) -> Text:
        size = numbers.signed(value, self.id, apart_from)
        return self._say("difference", size=size, in_points=self.is_percentage)

    def change_range(self, interval: Change | Gate) -> Text:
        if interval.low is None or interval.high is None:
            return EMPTY
        return self._say("span", low=numbers.signed(interval.low, self.id), high=numbers.signed(interval.high, self.id))

    def movement(self, change: Change) -> Text:
        """From the old figure to the new, with enough decimals to tell them apart."""
        if change.old is None or change.new is None:
            return EMPTY
        if not change.value:
            return self._say("stayed", figure=self.figure(change.new))
        return self._say("went", old=self.figure(change.old, change.new), new=self.figure(change.new, change.old))

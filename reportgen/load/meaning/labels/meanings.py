"""Which class each distinct text in the truth and the prediction stands for."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from reportgen.errors import InputError, listed, quoted
from reportgen.load import limits
from reportgen.load.meaning.labels import doubts
from reportgen.load.meaning.labels.classes import in_order, spellings_in
from reportgen.load.notes import NO_NOTES, Notes, note, note_for_either_release
from reportgen.load.plan.read_plan import LabelRules, ReadPlan
from reportgen.load.texts import MISSING_WORDS, are_yes_or_no, clean, is_missing, yes_or_no

Meaning = dict[str, str | None]
"""From a cell's text to its class, or to None where it is missing. A text that is not there is no valid answer."""
PADDING = "-100"
"""The truth that PyTorch ignores."""
CLOSING_PUNCTUATION = " .,;:!?…。！？"


class Meanings(NamedTuple):
    truth: Meaning
    prediction: Meaning
    notes: Notes

    @property
    def labels(self) -> set[str]:
        return _labels(self.truth) | _labels(self.prediction)


def _labels(meaning: Meaning) -> set[str]:
    return {label for label in meaning.values() if label is not None}


def _respelt(meaning: Meaning, spellings: Mapping[str, str | None]) -> Meaning:
    return {text: spellings.get(label or "", label) for text, label in meaning.items()}


def _respelling_note(spellings: dict[str, str]) -> Notes:
    pairs = [[old, new] for old, new in sorted(spellings.items()) if old != new]
    return note("respelt", pairs=pairs[:5]) if pairs else NO_NOTES


def _renaming_note(predicted_texts: Collection[str], rules: LabelRules) -> Notes:
    if not rules.prediction_renames:
        return NO_NOTES
    written = set(map(clean, predicted_texts))
    pairs = [[old, new] for old, new in rules.prediction_renames.items() if old != new and old in written]
    return note_for_either_release("predictions_renamed", pairs=pairs[:5], total=len(pairs)) if pairs else NO_NOTES


def _as_written(texts: Iterable[str], rules: LabelRules) -> Meaning:
    meaning: Meaning = {}
    for text in texts:
        label = clean(text)
        if len(label) > limits.LABEL_LENGTH:
            raise InputError(
                f"The label {quoted(label)} is longer than the limit of {limits.LABEL_LENGTH:,} characters. "
                "Is --truth or --prediction a column of free text, or is a quote left open?"
            )
        meaning[text] = None if label in rules.absent else rules.renamed(label) or None
    return meaning


class _DeclaredClasses:
    """Finds the one declared class that an answer differs from only in letter case or closing punctuation."""

    def __init__(self, rules: LabelRules) -> None:
        self.exactly = set(rules.declared)
        self._is_strict = rules.exact
        self._is_yes_no = are_yes_or_no(self.exactly)
        uses = Counter(map(self._key, self.exactly))
        self._by_key = {self._key(label): label for label in self.exactly if uses[self._key(label)] == 1}

    def _key(self, label: str) -> str:
        key = label if self._is_strict else label.casefold().rstrip(CLOSING_PUNCTUATION).removeprefix("label_")
        side = yes_or_no(key) if self._is_yes_no else None
        return key if side is None else str(side)

    def loosely(self, label: str) -> str | None:
        return self._by_key.get(self._key(label)) if label else None


def _among_declared(texts: Collection[str], rules: LabelRules) -> tuple[Meaning, Notes]:
    """Answers that are a declared class, or loosely exactly one, or missing. The rest are left out."""
    declared = _DeclaredClasses(rules)
    meaning: Meaning = {}
    spellings = {}
    for text in texts:
        label = "" if clean(text) in rules.absent else rules.renamed(clean(text))
        match = label if label in declared.exactly else declared.loosely(label)
        if match is not None:
            meaning[text] = spellings[label] = match
        elif is_missing(label):
            meaning[text] = None
    if len(meaning) < len(texts) and not _labels(meaning):
        raise InputError(
            f"No prediction ({listed(in_order(set(texts) - meaning.keys()), 6)}) is one of --classes "
            f"({listed(rules.classes, 6)}). Check --prediction, or match them up with --rename-prediction OLD=NEW."
        )
    return meaning, _respelling_note(spellings)


def _without_padding(meanings: Meanings, rules: LabelRules) -> Meanings:
    """On a scale that has other negative values, or 100, it is a class like any other."""
    true_labels = _labels(meanings.truth)
    is_on_a_scale = any(label == "100" or label.startswith("-") for label in true_labels - {PADDING, "-1"})
    if PADDING not in true_labels or is_on_a_scale or rules.exact or PADDING in rules.declared:
        return meanings
    as_blank = {PADDING: None}
    notes = meanings.notes + note("missing_words", labels=[PADDING])
    return Meanings(_respelt(meanings.truth, as_blank), _respelt(meanings.prediction, as_blank), notes)


def _without_missing_words(meanings: Meanings, rules: LabelRules) -> Meanings:
    """NA, null and the like are blank, unless the user has named them as classes."""
    labels = meanings.labels
    vouched_for = {*rules.declared, clean(rules.background or ""), *rules.for_predictions.renames.values()}
    missing_words = sorted(label for label in labels - vouched_for if label.casefold() in MISSING_WORDS)
    if rules.exact or not missing_words:
        return meanings
    doubts.refuse_missing_word_among_text(missing_words, labels)
    as_blank = dict.fromkeys(missing_words)
    notes = meanings.notes + note("missing_words", labels=missing_words)
    return Meanings(_respelt(meanings.truth, as_blank), _respelt(meanings.prediction, as_blank), notes)


def _in_the_truths_spelling(meanings: Meanings) -> Meanings:
    spellings = spellings_in(_labels(meanings.truth), _labels(meanings.prediction))
    notes = meanings.notes + _respelling_note(spellings)
    return Meanings(meanings.truth, _respelt(meanings.prediction, spellings), notes)


def _uses_by_label(meanings: Meanings, uses: Mapping[str, float]) -> dict[str, float]:
    by_label: dict[str, float] = defaultdict(float)
    for text, label in (meanings.prediction | meanings.truth).items():
        by_label[label or ""] += uses.get(text, 0)
    return by_label


def _refuse_doubtful(meanings: Meanings, plan: ReadPlan, uses: Mapping[str, float]) -> None:
    rules = plan.labels
    if not rules.exact:
        doubts.refuse_lookalikes(meanings.labels, _uses_by_label(meanings, uses))
    if plan.is_multi_label:
        return
    if not rules.exact:
        doubts.refuse_several_in_a_cell(meanings.labels)
    if not rules.exact and plan.question.is_for_the_input:
        doubts.refuse_minus_one_as_a_truth(_labels(meanings.truth), _labels(meanings.prediction))


def find_meanings(
    true_texts: Iterable[str], predicted_texts: Collection[str], plan: ReadPlan, uses: Mapping[str, float] | None = None
) -> Meanings:
    """`uses` says how often each text occurs, so that a hint can keep the common spelling."""
    rules = plan.labels
    truth = _as_written(true_texts, rules)
    if rules.classes:
        meanings = Meanings(truth, *_among_declared(predicted_texts, rules.for_predictions))
    else:
        meanings = Meanings(truth, _as_written(predicted_texts, rules.for_predictions), NO_NOTES)
    meanings = meanings._replace(notes=_renaming_note(predicted_texts, rules) + meanings.notes)
    meanings = _without_missing_words(_without_padding(meanings, rules), rules)
    as_earlier = spellings_in(plan.question.earlier_classes, _labels(meanings.truth))
    meanings = meanings._replace(truth=_respelt(meanings.truth, as_earlier))
    if rules.classes and _labels(meanings.truth) <= set(rules.declared):
        return meanings  # The user has said what the classes are, so nothing about them is in doubt.
    meanings = _in_the_truths_spelling(meanings)
    _refuse_doubtful(meanings, plan, uses or {})
    return meanings

"""Rows with one label each, as Cases. Negative codes mark a missing truth, and a missing or invalid prediction."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reportgen.core.data.cases import Cases, Coded, Scores
from reportgen.core.data.tally import Codes, narrow, recode, tally
from reportgen.core.result import Note
from reportgen.core.tasks.task import BINARY, MULTICLASS
from reportgen.errors import InputError, listed, quoted
from reportgen.load.meaning import labels as label_rules
from reportgen.load.meaning import scores as score_rules
from reportgen.load.plan.columns import Answers
from reportgen.load.plan.score_columns import ScoreColumns
from reportgen.load.scan.rows import Rows
from reportgen.load.vocabulary import counterpart, role_of, words
from reportgen.settings import Settings


def _codes(column: Coded, meaning: label_rules.Meaning, classes: Sequence[str]) -> Codes:
    place = {label: index for index, label in enumerate(classes)}
    codes = {text: place.get(label or "", label_rules.BLANK) for text, label in meaning.items()}
    return recode(column.codes, narrow([codes.get(text, label_rules.INVALID) for text in column.values], len(classes)))


def _leave_out(answers: Answers, columns: list[str], why: str, notes: list[Note]) -> None:
    """Scores that cannot be placed are left out, unless they were asked for or there is nothing else."""
    if answers.prediction and not answers.scores.is_named:
        notes.append(Note("scores_left_out", {"columns": columns[:6], "why": why}))
        return
    problem = {
        "several": "may hold the score, but that is not clear. "
        "Choose with --score, and give --classes if they are not named after "
        "their classes",
        "positions": "holds vectors whose positions match no classes. Give their classes, in order, with --classes",
        "incomplete": "cannot give every class a score. Name one column for each class with --score",
        "lone": "is one score, and there are more than two classes. Give one column for each class with --score, "
        "or name the predicted labels with --prediction and this column with --confidence",
    }[why]
    raise InputError(f"{listed(columns, 6)} {problem}.")


def _refuse_label_that_may_be_prediction(truth: str, rows: Rows, answers: Answers, settings: Settings) -> None:
    if role_of(truth) != "label" or settings.truth or answers.prediction or len(answers.numbers) != 1:
        return
    least, most = score_rules.extremes(rows.numbers[answers.numbers[0]])
    if least >= 0.5 and most <= 1 and not any(answers.scores.labels.values()) and not answers.scores.vector_length:
        raise InputError(
            f"{quoted(answers.numbers[0])} never falls under 0.5, so {quoted(truth)} may be the model's answer and not "
            f"the truth. If it is the truth, add --truth {truth}; "
            "otherwise give the truth with --truth or --truth-file."
        )


def _positive(
    classes: list[str], sizes: dict[str, float], owner: str | None, settings: Settings, notes: list[Note]
) -> str | None:
    if settings.positive is not None:
        return label_rules.named_class(settings.positive, classes, "--positive", settings)
    if len(classes) > 2:
        return None
    background = settings.background and label_rules.find_class(settings.background, classes, settings)
    if background and len(classes) == 2:
        return classes[1 - classes.index(background)]
    if positive := label_rules.usual_positive(classes) or owner:
        notes.append(Note("positive", {"label": positive, "usual": positive != owner or bool(counterpart(positive))}))
        return positive
    positive = min(reversed(classes), key=lambda label: sizes.get(label, 0))
    notes.append(
        Note("positive_assumed", {"label": positive, "tie": len({sizes.get(c, 0) for c in classes}) == 1}, assumed=True)
    )
    return positive


def _scores(
    cases: Cases, rows: Rows, answers: Answers, named: list[str], owner: str | None, notes: list[Note]
) -> Scores | None:
    values, column = score_rules.score_values(rows, answers), answers.numbers[0]
    positive = cases.positive if cases.task.is_yes_or_no else None
    if len(values) > 1:
        return score_rules.per_class(values, _places(named, cases.classes), positive, notes)
    if cases.prediction is not None and (answers.confidence or (owner is None and score_rules.is_confidence(answers))):
        notes.append(Note("confidence", {"column": column}))
        return score_rules.from_confidence(values, cases.prediction, positive, column)
    if positive is None:
        _leave_out(answers, [column], "lone", notes)
        return None
    if owner is None:
        if (
            answers.prediction
            and not answers.scores.is_named
            and not {"pos", "positive"} & set(words(column))
            and column != "y_score"
        ):
            _leave_out(answers, [column], "direction", notes)
            return None
        if any(note.id == "positive_assumed" for note in notes):
            raise InputError(
                f"Nothing says which class a high {quoted(column)} points to. Name it with --positive: "
                f"{listed(cases.classes)}."
            )
    owner = cases.classes[positive] if owner is None else owner
    notes.append(Note("lone_score", {"column": column, "label": owner}))
    return score_rules.lone(values, cases.classes.index(owner), positive, column, notes)


def _places(labels: list[str], classes: list[str]) -> list[int]:
    place = {label: index for index, label in enumerate(classes)}
    return [place[label] for label in labels]


def single_label_cases(
    rows: Rows, truth: str, answers: Answers, settings: Settings, like: Sequence[str], notes: list[Note]
) -> Cases:
    names = [truth, *filter(None, [answers.prediction])]
    columns = [rows.texts[name] for name in names]
    cells = tally([column.codes for column in columns], rows.mass)
    texts = [[column.values[code] for code in np.unique(key)] for column, key in zip(columns, cells.keys, strict=True)]
    for name, own in zip(names, texts, strict=True):
        label_rules.refuse_continuous({text.strip() for text in own} - {""}, name, rows.mass.cases, settings)
    meanings = label_rules.settle(texts[0], texts[1] if answers.prediction else [], settings, like, notes)
    every = sorted({label for meaning in meanings for label in meaning.values() if label is not None})
    keys = [
        _codes(Coded(key, c.values), meaning, every)
        for key, c, meaning in zip(cells.keys, columns, meanings, strict=False)
    ]
    is_judged = keys[0] >= 0
    if settings.blank == "skip":
        is_judged &= keys[-1] != label_rules.BLANK
    if not is_judged.any() or not (settings.blank or (keys[-1][is_judged] != label_rules.BLANK).any()):
        raise InputError(
            f"No row has {'both a truth and a prediction' if answers.prediction else 'a truth'} in {listed(names)}."
        )
    occurring = [every[code] for code in np.unique([key[is_judged] for key in keys]) if code >= 0]
    sizes = dict(zip(every, np.bincount(keys[0][is_judged], cells.mass.weights[is_judged]).tolist(), strict=False))

    named = score_rules.score_labels(answers, occurring, settings) if answers.numbers and not answers.confidence else []
    if answers.scores.unused:
        _leave_out(answers, answers.scores.unused, "several", notes)
    elif named is None or (len(named) > 1 and not {label for label, size in sizes.items() if size} <= set(named)):
        _leave_out(answers, answers.numbers, "positions" if named is None else "incomplete", notes)
        answers, named = Answers(answers.prediction, ScoreColumns()), []
    named = named or []
    if not answers.prediction and (not answers.numbers or answers.confidence):
        raise InputError(
            f"There is a truth ({quoted(truth)}) but no column named like a prediction or a score. "
            "Name one with --prediction or --score. "
            "A confusion matrix needs its row labels first, and counts alone after."
        )
    _refuse_label_that_may_be_prediction(truth, rows, answers, settings)

    classes = label_rules.class_list({*occurring, *named}, settings)
    owner = named[0] if len(named) == 1 else None
    if len(classes) == 2 and answers.prediction and len(answers.numbers) == 1 and not named and not answers.confidence:
        separated = score_rules.separated_class(
            rows.numbers[answers.numbers[0]].ravel(), _codes(columns[1], meanings[1], classes)
        )
        owner = None if separated is None else classes[separated]
    positive = _positive(classes, sizes, owner, settings, notes)
    if positive is not None and len(classes) == 1 and (positive not in classes or not answers.prediction):
        other = positive if positive not in classes else counterpart(positive) or f"not {positive}"
        classes = label_rules.in_order([*classes, other])
    background = settings.background and label_rules.named_class(settings.background, classes, "--background", settings)

    cases = Cases(
        task=BINARY if len(classes) <= 2 else MULTICLASS,
        classes=classes,
        truth=_codes(columns[0], meanings[0], classes),
        prediction=_codes(columns[1], meanings[1], classes) if answers.prediction else None,
        mass=rows.mass,
        positive=None if positive is None else classes.index(positive),
        background=classes.index(background) if background in classes and background and len(classes) > 1 else None,
    )
    scores = _scores(cases, rows, answers, named, owner, notes) if answers.numbers else None
    return _with_scores(cases, scores, settings, notes)


def _with_scores(cases: Cases, scores: Scores | None, settings: Settings, notes: list[Note]) -> Cases:
    if scores is None or cases.prediction is not None:
        if settings.threshold is not None and scores:
            notes.append(Note("predictions_kept", {"threshold": settings.threshold}))
        return replace(cases, scores=scores)
    threshold = score_rules.threshold_for(scores, settings) if cases.task.is_yes_or_no else None
    if cases.task.is_yes_or_no and threshold is None:
        notes.append(Note("ranking_only"))
        return replace(cases, scores=scores)
    notes.append(Note("predictions_derived", {"threshold": threshold}))
    return replace(
        cases,
        scores=scores,
        threshold=threshold,
        default_cut=settings.threshold is None,
        prediction=score_rules.predictions(scores, len(cases.classes), threshold),
    )

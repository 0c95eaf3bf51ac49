"""Builds studies and calls core, so that the tests of the verdict need not know where anything lives.

A test set is written as rows with commas between them. A class is one letter, and `y` is the positive one.

    40 yn            40 cases that are truly y and were answered n. `_` is a blank answer and `?` is no prediction at all
    40 yny           the same, and the baseline answered y
    40 yn 0.3 0.8    with this release's score for y, and the baseline's. `nan` is no score
    40 yn @north     in a group of the column `region`. A second word is its `age`
    40 ab/a          several labels a case: truly a and b, and answered a
"""

import datetime
import re
from typing import NamedTuple
from unittest.mock import patch

import msgspec
import numpy as np

from reportgen.core import evaluation
from reportgen.core.data.cases import NO_ANSWER, Baseline, Cases, Coded, LabelSets, Pair, Scores, Study
from reportgen.core.data.tally import Mass
from reportgen.core.metrics.catalogue import catalogue
from reportgen.core.metrics.label_kinds import OfLabelSets, OfTotals
from reportgen.core.result import About, InputFile, Note, Reading
from reportgen.core.review.question import Question
from reportgen.core.review.rules import rules_of
from reportgen.core.review.trend import Past, ThisRelease, approved_before, first_run, releases_up_to
from reportgen.core.stages import measuring
from reportgen.core.tasks.task import TASKS, task_of
from reportgen.core.uncertainty.rows import draws
from reportgen.errors import InputError
from reportgen.settings import Settings

__all__ = ["InputError", "Note", "Past", "approved_before", "first_run"]


class Row(NamedTuple):
    count: int
    labels: list[str]
    scores: list[float]
    groups: list[str]


def _row(text):
    text, _, group = text.partition("@")
    count, labels, *scores = text.split()
    return Row(
        int(count), labels.split("/") if "/" in labels else list(labels), list(map(float, scores)), group.split()
    )


def _coded(values):
    distinct = list(dict.fromkeys(values))
    return Coded(np.array([distinct.index(value) for value in values]), distinct)


def _cases(text, side=1, *, classes=None, positive="y", background=None, weight=None, cut=None, scale="probability"):
    """Side 2 is the baseline's. `cut` says that the answers come from the scores, at a "chosen" or "default" 0.5."""
    rows, traits = [_row(row) for row in text.split(",")], {}
    truths, answers = [row.labels[0] for row in rows], [[*row.labels, "?"][side] for row in rows]
    names = list(classes or sorted(set("".join(truths + answers)) - {"_", "?"}))
    task, codes = "binary" if len(names) == 2 else "multiclass", names
    if "/" in text:
        task, codes = "multilabel", sorted(set(truths + answers) - {"_"})
        traits["sets"] = LabelSets([tuple(map(names.index, labels)) for labels in codes])
    code = {name: place for place, name in enumerate(codes)} | {"_": NO_ANSWER}
    label = {name: place for place, name in enumerate(names)}
    values = np.array([[[*row.scores, np.nan, np.nan][side - 1] for row in rows]])
    if not np.isnan(values).all():
        traits["scores"] = Scores(values, (label[positive],), scale)
    columns = zip(*(row.groups for row in rows), strict=True)
    traits["slices"] = dict(zip(("region", "age"), map(_coded, columns), strict=False))
    count = np.array([row.count for row in rows], float)
    return Cases(
        TASKS[task],
        names,
        np.array([code[truth] for truth in truths]),
        None if "?" in answers else np.array([code[answer] for answer in answers]),
        Mass(len(rows), count, count * weight, count * weight**2) if weight else Mass(len(rows), count),
        label.get(positive, 1 if task == "binary" else None),
        label.get(background),
        threshold=0.5 if cut else None,
        default_cut=cut == "default",
        **traits,
    )


def _needed_metrics(new, settings):
    """Of the metrics that are slow to measure, only those that the verdict or a setting names."""
    named = {"kappa", *re.findall(r"\w+", repr(settings))}
    if not new.task.is_yes_or_no:
        named |= {"balanced_accuracy", "macro_f1", "micro_f1"}
    if new.sets or new.background is not None:
        named |= {"micro_recall", "micro_precision"}
    every = catalogue(settings.beta, settings.prevalence)
    return {id: one for id, one in every.items() if id in named or not isinstance(one, OfTotals | OfLabelSets)}


def _blanks(release):
    return 0 if release.prediction is None else release.mass.take(release.prediction == NO_ANSWER).cases


def _taken(given, *names):
    return {name: given.pop(name) for name in names if name in given}


def _baseline(text, new, old, shape, given):
    """Rows with three labels are paired. `old` is then the whole of the baseline's test, if that held more."""
    pair, old_cut = None, given.pop("old_cut", None)
    if len(_row(text.split(",")[0]).labels) == 3:
        beside = _cases(text, 2, **shape | {"cut": old_cut})
        pair, old = Pair.of(new, beside), old or beside
    if old is None:
        return None
    old = _cases(old, **shape | {"cut": old_cut}) if isinstance(old, str) else old
    usual = {"basis": "id" if pair else "other_truth", "blank": _blanks(old) if isinstance(old, Cases) else 0}
    usual["blank"] = given.pop("old_blank", usual["blank"])
    told = _taken(given, "basis", "missing", "same_input")
    return Baseline("old.csv", old=old, pair=pair, **usual | told)


def review(text, *gates, old=None, training=None, day=1, checksum=None, declared=(), past=evaluation.NO_PAST, **given):
    """`old` is rows or an earlier result, and `grown_by` rows that were not paired. The rest are settings."""
    shape = _taken(given, "classes", "positive", "background", "weight", "cut", "scale")
    new = msgspec.structs.replace(_cases(text, **shape), min_confidence=given.get("min_confidence"))
    baseline = _baseline(text, new, old, shape, given)
    if "grown_by" in given:
        new = _cases(f"{text}, {given.pop('grown_by')}", **shape)
    usual = {"left_out": {}, "notes": [], "no_answer": {"blank": _blanks(new)} if _blanks(new) else {}}
    told = usual | _taken(given, "left_out", "notes", "no_answer", "duplicate_ids", "unknown_cells")
    read = new.mass.cases + sum(told["left_out"].values())
    reading = Reading([InputFile("input", "new.csv", checksum)], read, weighted=new.mass.weighted, **told)
    about = About(datetime.date(2026, 1, day), "case", **_taken(given, "model", "model_version"))
    settings = Settings(gate=gates, baseline=baseline and baseline.name, classes=tuple(declared), **given)
    study = Study(new, reading, baseline, training and _cases(training, **shape))
    metrics = _needed_metrics(new, settings)
    # Draws are most of a study's time, and no test here turns on their precision.
    with patch.object(draws, "WORK_IN_ALL", 0), patch.object(measuring, "catalogue", lambda *_: metrics):
        return evaluation.evaluate_study(study, settings, rules_of(settings), about, past=past)


def trend(result, stored):
    question = Question(result.positive, result.background, result.beta, result.prevalence, False, result.reading)
    shown = [*result.headline, result.primary]
    return releases_up_to(
        ThisRelease(result.about, task_of(result), question, result.cases, result.metrics, shown), stored
    )


def gate(text, rule, **given):
    return review(text, rule, **given).gates[0]


def comparison(text, *gates, **given):
    return review(text, *gates, **given).comparison


def finding(id, text, **given):
    return next((one for one in review(text, **given).findings if one.id == id), None)


def rule(text, **settings):
    return rules_of(Settings(gate=(text,), **settings))[0]


def check_settings(**settings):
    rules_of(Settings(**settings))


def averaged_over_every_answer(result, **figures):
    """As format 1 stored it, with these values in place of its own."""
    changed = {name: msgspec.structs.replace(result.metrics[name], value=value) for name, value in figures.items()}
    return msgspec.structs.replace(result, averages_over="truth_and_answers", metrics=result.metrics | changed)

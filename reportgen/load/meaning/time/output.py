"""The model's answers to every row, read without looking at the truth."""

import numpy as np
from msgspec.structs import replace

from reportgen.core.data.cases import Coded
from reportgen.core.data.tally import recode, tally
from reportgen.errors import InputError
from reportgen.load.cells import LIST_MARK
from reportgen.load.meaning.labels.columns import LabelColumn, Labels
from reportgen.load.meaning.labels.meanings import find_meanings
from reportgen.load.meaning.release import Release, read_release
from reportgen.load.meaning.scores.placing import score_labels
from reportgen.load.meaning.units.clusters import Clustered
from reportgen.load.meaning.units.judged import as_judged
from reportgen.load.plan.read_plan import NO_TRUTH, ReadPlan
from reportgen.load.scan.rows import Rows
from reportgen.load.texts import clean, is_missing

NO_AND_YES = ("0", "1")


def _known_classes(plan: ReadPlan) -> list[str]:
    """From the settings or the cases read first, or else from the names of the scores."""
    named = score_labels(plan.roles.answers.scores, (), plan.labels) or []
    positive = [clean(plan.question.positive)] if plan.question.positive else []
    earlier = plan.question.earlier_classes or plan.question.known_classes
    return list(plan.labels.declared or earlier or dict.fromkeys([*named, *positive]))


def _labels(rows: Rows, plan: ReadPlan) -> Labels:
    """The known classes stand in for the truth's texts, so that answers are spelt as they would be beside it."""
    prediction = plan.roles.answers.prediction
    known = _known_classes(plan) or ([] if prediction else list(NO_AND_YES))
    texts = rows.texts[prediction.column] if prediction else None
    unrenamed = replace(plan.labels, rename={}, rename_prediction=plan.labels.for_predictions.rename)
    meanings = find_meanings(known, texts.values if texts else (), replace(plan, labels=unrenamed))
    classes = sorted(meanings.labels)
    if not classes:
        raise InputError("No row has a truth or a prediction.")
    answers = LabelColumn(texts, meanings.prediction) if texts else None
    given = tally([answers.codes(classes)], rows.mass) if answers else None
    support = dict(zip(given.keys[0].tolist(), given.mass.weights.tolist(), strict=True)) if given else {}
    return Labels(
        truth=LabelColumn(Coded(np.zeros(rows.mass.size, np.int8), classes[:1]), {classes[0]: classes[0]}),
        prediction=answers,
        occurring=classes,
        support={name: support.get(label, 0.0) for label, name in enumerate(classes)},
        pairs=None,
        notes=meanings.notes,
    )


def has_truth(rows: Rows, plan: ReadPlan) -> bool:
    """False only where the answers can be reported on without one. With a separator, a blank is a truth too."""
    column = plan.roles.truth.column
    if not plan.timing.follows_output or (plan.labels.separator and column != NO_TRUTH):
        return True
    truth = rows.texts[column]
    is_blank = np.array([is_missing(text) or clean(text) in plan.labels.absent for text in truth.values])
    return not is_blank.any() or not recode(truth.codes, is_blank).all()


def answers_to_all(rows: Rows, plan: ReadPlan, clusters: Clustered | None, has_rows: bool) -> Release:
    """Every row gets the same truth, which nothing may use."""
    plan = replace(plan, is_tagged=False, question=replace(plan.question, blank=plan.question.blank or "wrong"))
    if not plan.is_multi_label:
        release = read_release(rows, plan, _labels(rows, plan))
    else:
        no_labels = Coded(np.zeros(rows.mass.size, np.int8), [LIST_MARK])
        release = read_release(replace(rows, texts=rows.texts | {plan.roles.truth.column: no_labels}), plan)
    return as_judged(release, rows, plan, clusters, has_rows)

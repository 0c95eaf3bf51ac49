"""Labels that do not match, or that agree far better under another pairing, are in two codings."""

import shlex

import numpy as np

from reportgen.core.data.cases import Cases
from reportgen.core.data.entities import split_tag
from reportgen.core.data.tally import tally
from reportgen.errors import ColumnError, InputError, flag, listed
from reportgen.load.meaning.labels.classes import class_numbers, in_order
from reportgen.load.meaning.labels.columns import Labels, Pairs
from reportgen.load.meaning.labels.meanings import Meaning
from reportgen.load.plan.read_plan import LabelRules, ReadPlan
from reportgen.load.scan.rows import sample_places
from reportgen.load.texts import clean, counterpart

Pairing = dict[int, int]
"""From a predicted label's number to a true one's."""
ENOUGH_CASES = 20
ENOUGH_FOR_A_LABEL = 3
"""On average. Labels with a case or two can be paired to agree by chance alone."""
MOST_CLASSES_IN_A_HINT = 12
MOSTLY = 0.75
"""Three grades in reverse are within one of the truth in a third of the cases."""


def _best_pairing(pairs: Pairs) -> Pairing:
    """One to one, and first the pairs that most exceed chance. Plain counts would give every label to a large class."""
    true_sizes = np.bincount(pairs.truth, pairs.counts)[pairs.truth]
    predicted_sizes = np.bincount(pairs.prediction, pairs.counts)[pairs.prediction]
    by_chance = true_sizes * predicted_sizes / pairs.counts.sum()
    excess = (pairs.counts - by_chance) / np.sqrt(true_sizes * predicted_sizes)
    strongest = np.argsort(-excess, kind="stable")[: 10 * len(pairs.labels)]
    strongest = strongest[excess[strongest] > 0]
    pairing: Pairing = {}
    taken = set()
    for predicted, true in zip(pairs.prediction[strongest].tolist(), pairs.truth[strongest].tolist(), strict=True):
        if predicted not in pairing and true not in taken:
            pairing[predicted] = true
            taken.add(true)
    predicted_left = set(np.unique(pairs.prediction).tolist()) - pairing.keys()
    true_left = set(np.unique(pairs.truth).tolist()) - taken
    if len(predicted_left) == len(true_left) == 1:
        pairing[predicted_left.pop()] = true_left.pop()
    return pairing


def _repaired(pairs: Pairs, pairing: Pairing) -> Pairs:
    lookup = np.array([pairing.get(number, number) for number in range(len(pairs.labels))])
    return Pairs(pairs.labels, pairs.truth, lookup[pairs.prediction], pairs.counts)


def _is_far_better(pairs: Pairs, pairing: Pairing) -> bool:
    """Judged on the predictions that it changes, so that two swapped classes among ten are seen too."""
    repaired = _repaired(pairs, pairing)
    is_moved = repaired.prediction != pairs.prediction
    moved_labels = len(np.unique(pairs.prediction[is_moved]))
    counts = pairs.counts * is_moved
    before = counts[pairs.truth == pairs.prediction].sum()
    after = counts[repaired.truth == repaired.prediction].sum()
    if moved_labels < 2 or after < max(ENOUGH_CASES, ENOUGH_FOR_A_LABEL * moved_labels, 3 * before):
        return False
    true_shares = np.bincount(pairs.truth, pairs.counts, len(pairs.labels)) / pairs.counts.sum()
    by_chance = counts @ true_shares[repaired.prediction]
    return bool(after - by_chance >= 0.5 * (counts.sum() - by_chance))


def _is_supported(repaired: Pairs) -> bool:
    """A model without skill says nothing about its coding. This is Cohen's kappa under a tenth."""
    total = repaired.counts.sum()
    true_shares = np.bincount(repaired.truth, repaired.counts, len(repaired.labels)) / total
    by_chance = repaired.counts @ true_shares[repaired.prediction]
    return bool(2 * repaired.agreeing >= total or repaired.agreeing - by_chance >= 0.1 * (total - by_chance))


def _do_not_match(true: set[str], predicted: set[str], rules: LabelRules) -> bool:
    is_usual_pair = len(true | predicted) == 2 and counterpart(min(true)) in predicted
    are_other_pairs = len(true) == len(predicted) == 2 and true != predicted and not rules.exact
    return are_other_pairs or (true.isdisjoint(predicted) and not is_usual_pair)


def _renames(meaning: Meaning, pairs: Pairs, pairing: Pairing) -> dict[str, str]:
    """From the predictions as they are written, since each label is renamed once."""
    moves = {pairs.labels[old]: pairs.labels[new] for old, new in pairing.items() if old != new}
    renames = {clean(text): moves[label] for text, label in meaning.items() if label in moves}
    return {old: renames[old] for old in in_order(renames)}


def _how_to_match(renames: dict[str, str], right_share: float, true: set[str], plan: ReadPlan) -> str:
    if not renames:
        return "The rows do not show which is which: match them up with --rename-prediction OLD=NEW."
    if not plan.question.is_for_the_input and not true.isdisjoint(renames):
        pairing = listed(f"{old}={new}" for old, new in renames.items())
        return f"Rewrite these predictions in the truth's coding: the rows suggest {pairing}."
    hint = " ".join(flag("rename-prediction", f"{old}={new}") for old, new in renames.items())
    instead = (
        ", in place of the pairs given for those labels" if renames.keys() & plan.labels.prediction_renames else ""
    )
    return f"If they are two codings, add {hint}{instead}, which makes {right_share:.1%} of them agree."


def _how_to_keep(classes: list[str]) -> str:
    if len(classes) <= MOST_CLASSES_IN_A_HINT and not any("," in label for label in classes):
        return flag("classes", ",".join(classes))
    return flag("rename-prediction", f"{classes[0]}={classes[0]}")


def _are_neighbouring_grades(pairs: Pairs, plan: ReadPlan) -> bool:
    """A grader who is one step too strict throughout makes the very mistake that grades are judged for."""
    if not plan.shape.is_ordered or len(pairs.labels) < 3:
        return False
    category_order = list(map(clean, plan.orders.get(plan.roles.truth.column, ())))
    order = category_order if set(pairs.labels) <= set(category_order) else in_order(pairs.labels)
    places = list(map(class_numbers(order).__getitem__, pairs.labels))
    distances = np.abs(np.take(places, pairs.truth) - np.take(places, pairs.prediction))
    return bool(np.average(distances <= 1, weights=pairs.counts) >= MOSTLY)


def _are_two_schemes(pairs: Pairs, pairing: Pairing, plan: ReadPlan) -> bool:
    """BIO, IOB1 and BIOES mark the same entities with other tags. In none does I stand for another's B."""
    moves = [(split_tag(pairs.labels[old]), split_tag(pairs.labels[new])) for old, new in pairing.items()]
    return plan.is_tagged and all(
        old_type == new_type and (old, new) != ("I", "B") for (old, old_type), (new, new_type) in moves
    )


def _check(pairs: Pairs, true: set[str], meaning: Meaning, plan: ReadPlan) -> None:
    """`meaning` gives the label of each prediction as it is written."""
    predicted = set(filter(None, meaning.values()))
    pairing = _best_pairing(pairs)
    both = f"The true labels ({listed(in_order(true), 6)}) and the predicted ones ({listed(in_order(predicted), 6)})"
    repaired = _repaired(pairs, pairing)
    renames = _renames(meaning, pairs, pairing) if _is_supported(repaired) else {}
    advice = _how_to_match(renames, repaired.agreeing / pairs.counts.sum(), true, plan)
    if plan.roles.answers.prediction and _do_not_match(true, predicted, plan.labels):
        raise ColumnError(
            f"{both}, from {listed(plan.roles.label_columns)}, do not match. {advice} "
            "If they really differ, list the classes with --classes; any other answer then counts as wrong."
        )
    # A baseline may be as bad as it likes, as long as it uses the truth's labels.
    is_settled = bool(plan.labels.rename_prediction) if plan.question.is_for_the_input else predicted <= true
    is_explained = is_settled or _are_two_schemes(pairs, pairing, plan)
    # Truths from 0 to 4 beside answers from 1 to 5 are two scales, however near each answer is.
    is_explained |= (predicted <= true or true <= predicted) and _are_neighbouring_grades(pairs, plan)
    if not is_explained and _is_far_better(pairs, pairing):
        raise InputError(
            f"{both} agree in {pairs.agreeing / pairs.counts.sum():.1%} of the cases, and far more often if paired "
            f"otherwise. {advice} If the model really is this wrong, add {_how_to_keep(in_order(true | predicted))}."
        )


def check_codings(labels: Labels, plan: ReadPlan) -> None:
    """Whoever declares the classes, or renames predictions, has said what the coding is."""
    if labels.pairs and labels.prediction and len(labels.pairs.counts) and not plan.labels.classes:
        _check(labels.pairs, set(filter(None, labels.truth.meaning.values())), labels.prediction.meaning, plan)


def _check_order_of_classes(pairs: Pairs, plan: ReadPlan) -> None:
    """Names are easily listed in another order than the model's."""
    pairing = _best_pairing(pairs)
    if plan.labels.rename_prediction or not plan.question.is_for_the_input or not _is_far_better(pairs, pairing):
        return
    moves = {pairs.labels[old]: pairs.labels[new] for old, new in pairing.items()}
    order = [moves.get(label, label) for label in plan.labels.declared]
    if sorted(order) == sorted(plan.labels.declared):
        raise InputError(
            f"With the classes in this order, {pairs.agreeing / pairs.counts.sum():.1%} of the highest scores are "
            f"for the true class. Far more are with {shlex.quote(','.join(order))}, which may be the model's. "
            f"If the model really is this wrong, add {flag('rename-prediction', f'{order[0]}={order[0]}')}."
        )


def check_coding_of_vectors(cases: Cases, plan: ReadPlan) -> None:
    """Without predictions, a vector's positions are the model's coding."""
    answers = plan.roles.answers
    if answers.prediction or answers.scores.vector_length < 2 or cases.prediction is None:
        return
    places = sample_places(cases.mass.size, 100_000)
    places = places[cases.prediction[places] >= 0]
    if not len(places):
        return
    sample = tally([cases.truth[places], cases.prediction[places]], cases.mass.take(places))
    pairs = Pairs(cases.classes, sample.keys[0], sample.keys[1], sample.mass.counts)
    are_numbers = all(map(str.isdecimal, cases.classes))
    if plan.labels.classes and not are_numbers:
        _check_order_of_classes(pairs, plan)
    elif are_numbers and not plan.labels.classes:
        _check(pairs, set(cases.classes), {label: label for label in cases.classes}, plan)

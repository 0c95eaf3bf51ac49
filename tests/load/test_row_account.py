"""Every data row of a messy file is judged, or left out for a reason that the report gives."""

import random
from collections import Counter
from typing import NamedTuple

import pytest

from tests.support import of_text, write

HEADER = ["id", "text", "y_true", "y_pred", "split", "w"]
TYPES = ["string", "string", "discrete", "discrete", "discrete", "continuous"]


class Case(NamedTuple):
    id: str
    text: str
    truth: str
    prediction: str
    split: str
    weight: str


def draw_cases(chance, separator):
    """The first six are sound, so that there is always something to judge."""
    quoted = ['"two\nlines"', f'"a{separator}b"', '"say ""a"""']
    stray = ['"', '"So', '5"']
    texts = ["word", "word", *chance.choice([[], quoted, stray if separator == "\t" else []])]
    labels = chance.choice([["cat", "dog"], ["0", "1"], ["Y", "N"], ["a", "b", "c"]])
    flaw_rate = chance.choice([0, 0.15])

    def flawed(number, flaw, sound):
        return flaw if number >= 6 and chance.random() < flaw_rate else sound

    cases = []
    for number in range(chance.randint(20, 50)):
        truth = labels[number % len(labels)]
        prediction = flawed(number, "", truth if number < 6 or chance.random() < 0.7 else chance.choice(labels))
        rest = flawed(number, "", truth), prediction, flawed(number, "train", "test"), flawed(number, "0", "1.5")
        cases.append(Case(f"r{number}", chance.choice(texts), *rest))
    return cases


def messy(chance, rows, header, separator):
    lines = [separator.join(row) for row in rows]
    junk = ["", separator * (len(rows[0]) - 1), *([separator.join(header)] if header else [])]
    for _ in range(chance.choice([0, 4])):
        lines.insert(chance.randint(1, len(lines)), chance.choice(junk))
    if chance.random() < 0.3:
        lines.append(separator.join(["Total", *[""] * (len(rows[0]) - 2), "99"]))
    if header:
        types = [separator.join(TYPES[HEADER.index(name)] for name in header)]
        lines = [*chance.choice([[], ["Model 7", ""]]), separator.join(header), *chance.choice([[], types]), *lines]
    return chance.choice(["\n", "\r\n"]).join([*lines, ""])


@pytest.mark.parametrize("seed", range(90))
def test_rows_read_are_rows_judged_plus_rows_left_out(seed):
    chance = random.Random(seed)
    separator = chance.choice(",;\t")
    cases = draw_cases(chance, separator)
    settings = {"weight": "w"}
    if seed % 3 == 0:
        text = messy(chance, cases, HEADER, separator)
    elif seed % 3 == 1:
        text = messy(chance, cases, None, separator)
        settings = {"truth": "column 3", "prediction": "column 4", "weight": "column 6"}
    else:
        truths = chance.sample([(case.id, case.truth) for case in cases], len(cases))
        settings["truth_file"] = write(messy(chance, truths, ["id", "y_true"], ","), "truth.csv")
        answers = [case[:2] + case[3:] for case in cases if case.id != "r10"]
        text = messy(chance, answers, HEADER[:2] + HEADER[3:], separator)
    result = of_text(text, **settings)

    answered = [case for case in cases if case.id != "r10" or "truth_file" not in settings]
    judged = [case for case in answered if case.truth and case.split == "test" and case.weight != "0"]
    right = Counter(case.truth == case.prediction for case in judged)[True]
    assert result.cases + sum(result.reading.left_out.values()) == len(cases)
    assert (result.cases, result.metrics["accuracy"].value) == (len(judged), pytest.approx(right / len(judged)))

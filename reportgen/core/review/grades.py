"""How far off the answers are, where classes are ordered or look as if they were."""

from collections import Counter

from msgspec import Struct

from reportgen.core.result import Amount, Evaluation
from reportgen.core.tasks.task import task_of

FAR = 2
"""Any distance of more than one grade is counted under this."""
GRADES_ON_A_SCALE = range(3, 12)
LEAST_MISTAKES = 10
SHARE_OF_NEAR_MISSES = 0.5
"""Of the way from the share of near misses that chance gives, to all."""


class Offset(Struct, frozen=True):
    steps: int | None
    """From -FAR (too low) to FAR (too high). None is no valid answer."""
    cases: Amount


def distance(result: Evaluation, truth: str, answer: str) -> float:
    return result.grades[answer] - result.grades[truth]


def offsets(result: Evaluation) -> list[Offset]:
    """They add up to all cases."""
    cases: dict[int | None, Amount] = dict.fromkeys(range(FAR, -FAR - 1, -1), 0)
    for truth, answer, count in result.matrix.cells:
        steps = None if answer is None else max(-FAR, min(FAR, round(distance(result, truth, answer))))
        cases[steps] = cases.get(steps, 0) + count
    return [Offset(*offset) for offset in cases.items()]


def looks_ordered(result: Evaluation) -> bool:
    """Its classes are a few small whole numbers, and its mistakes hug the diagonal."""
    task = task_of(result)
    is_scale = len(result.classes) in GRADES_ON_A_SCALE and all(_is_small_number(name) for name in result.classes)
    if task.is_ordered or not task.picks_one_of_many or not is_scale:
        return False
    wrong: Counter[int] = Counter()
    near = 0.0
    for truth, answer, count in result.matrix.cells:
        if answer is not None and answer != truth:
            wrong[int(truth)] += round(count)
            near += count * (abs(int(answer) - int(truth)) == 1)
    numbers = set(map(int, result.classes))
    neighbours = sum(count * len(numbers & {grade - 1, grade + 1}) for grade, count in wrong.items())
    by_chance = neighbours / (len(numbers) - 1)
    mistakes = wrong.total()
    return mistakes >= LEAST_MISTAKES and near - by_chance > SHARE_OF_NEAR_MISSES * (mistakes - by_chance)


def _is_small_number(name: str) -> bool:
    return name.isdecimal() and len(name) <= 2

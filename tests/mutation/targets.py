"""What `make mutants` breaks, and the tests that must notice."""

from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
# These are tested through files or documents, which is too slow to repeat for every mutant.
NOT_MUTATED = {
    "data": ["cases"],
    "measurement": ["examples", "mistake_kinds", "mistakes", "wrong_cases"],
    "review": ["conclusion", "entities", "grades", "headline", "judgements", "mistake_rates", "refusals"],
}


class Group(NamedTuple):
    """Modules, and the tests that must notice their mutants. A survivor costs every test that reaches it.

    The tests run thousands of times, so they call core directly, and without conftest.py or pytest's plugins.
    """

    modules: list[str]
    tests: list[str]


def _group(*folders):
    paths = [path for folder in folders for path in sorted((ROOT / "reportgen/core" / folder).rglob("*.py"))]
    kept = [path for path in paths if path.stem not in ("__init__", *NOT_MUTATED.get(path.parent.name, ()))]
    modules = [path.relative_to(ROOT).as_posix() for path in kept]
    return Group(modules, [f"tests/core/{folder}" for folder in folders])


STATISTICS = _group("data", "metrics", "uncertainty", "measurement")
STATISTICS.tests.append("tests/core/review/test_weaknesses.py")
GROUPS = (STATISTICS, _group("review"))


class Fault(NamedTuple):
    """`old` must occur once in the file, which is in reportgen/core."""

    name: str
    file: str
    old: str
    new: str


CHANGES = "uncertainty/changes.py"
INTERVALS = "uncertainty/intervals.py"
SCORE_CHANGES = "uncertainty/rows/score_changes.py"
COMPARE = "review/comparison/compare.py"
DECIDING = "review/comparison/deciding.py"
VERDICT = "review/gates/verdict.py"
SOUNDNESS = "review/gates/soundness.py"
OF_TEST = "review/findings/of_test.py"
EVIDENCE = "review/findings/evidence.py"

FAULTS = [
    Fault("a change ignores the metric's direction", CHANGES, "== metric.higher_is_better", "== True"),
    Fault("half the Newcombe interval", CHANGES, "value - down, value + up", "value - down / 2, value + up / 2"),
    Fault(
        "99.9% drawn intervals",
        "uncertainty/rows/labels.py",
        "TAIL), end(np.nanargmax(moved), 1 - TAIL)",
        "0.0005), end(np.nanargmax(moved), 0.9995)",
    ),
    Fault(
        "99.9% drawn intervals of changes",
        "uncertainty/rows/label_changes.py",
        "draw_quantile(lower, TAIL), draw_quantile(upper, 1 - TAIL)",
        "draw_quantile(lower, 0.0005), draw_quantile(upper, 0.9995)",
    ),
    Fault("no variance for multiclass AUC", "uncertainty/rows/rankings.py", "variance + shift**2", "shift**2"),
    Fault("no Bonferroni for classes and slices", COMPARE, "_MANY / max(tests, 1)", "_MANY"),
    Fault("classes are not corrected", COMPARE, "_corrected(per_class, level)", "per_class"),
    Fault("slices are not corrected", COMPARE, "_corrected(changes, level)", "changes"),
    Fault(".high gates read the low end", VERDICT, "return figure.high if", "return figure.low if"),
    Fault("gates ignore unscored rows", SOUNDNESS, "if rule.metric.needs_scores:", "if False:"),
    # mutmut leaves alone whatever stands outside a function.
    Fault("90% intervals", INTERVALS, "TAIL = 0.025", "TAIL = 0.05"),
    Fault("a normal quantile of 2", INTERVALS, "Z = 1.959963984540054", "Z = 2.0"),
    Fault("changes are clear only at 2.5%", CHANGES, "SIGNIFICANT = 2 * TAIL", "SIGNIFICANT = TAIL"),
    Fault("DeLong's test on small classes", SCORE_CHANGES, "ENOUGH_FOR_DELONG = 30", "ENOUGH_FOR_DELONG = 20"),
    Fault("no pseudo-case in an AUC change", SCORE_CHANGES, "MILD_PSEUDO_CASE = 0.25", "MILD_PSEUDO_CASE = 0.0"),
    Fault("a class of 9 is not small", INTERVALS, "SMALL_CLASS = 10", "SMALL_CLASS = 9"),
    Fault("averages lean on small classes", INTERVALS, "MOST_LEANING = 0.1", "MOST_LEANING = 0.2"),
    Fault(
        "more false alarms are better",
        "metrics/shares.py",
        'False,\n    why_undefined="no_other_cases"',
        'True,\n    why_undefined="no_other_cases"',
    ),
    Fault("weak groups at 5%", "review/weaknesses.py", "GROUP_LEVEL = 0.025", "GROUP_LEVEL = 0.05"),
    Fault("any ratio is material", "review/weaknesses.py", "MATERIAL_RATIO = 1.2", "MATERIAL_RATIO = 1.0"),
    Fault("classes and slices share 5%", CHANGES, "AMONG_MANY = 0.02", "AMONG_MANY = 0.05"),
    Fault("gates allow for no rounding", "data/arithmetic.py", "ROUNDING = 1e-12", "ROUNDING = 0.0"),
    Fault("gates round to four places", "data/arithmetic.py", "ROUNDING = 1e-12", "ROUNDING = 1e-4"),
    Fault("gates ignore missing truths", SOUNDNESS, "    missing_truths,\n", ""),
    Fault("a bound needs a leading digit", "review/rules.py", r"|\.\d+)", ")"),
    Fault("micro F1 takes over before accuracy", DECIDING, '"accuracy", "micro_f1"', '"micro_f1", "accuracy"'),
    Fault("log loss never takes over", DECIDING, ', "log_loss")', ")"),
    Fault("21 points are not too wide", OF_TEST, "TOO_WIDE = 0.2", "TOO_WIDE = 0.21"),
    Fault("19 points are too wide", OF_TEST, "TOO_WIDE = 0.2", "TOO_WIDE = 0.19"),
    Fault("a margin of 6 points is enough", OF_TEST, "WANTED_MARGIN = 0.05", "WANTED_MARGIN = 0.06"),
    Fault("5% is not material", EVIDENCE, "MATERIAL_SHARE = 0.05", "MATERIAL_SHARE = 0.051"),
    Fault("4.9% is material", EVIDENCE, "MATERIAL_SHARE = 0.05", "MATERIAL_SHARE = 0.049"),
    Fault("199 cases can be too good", OF_TEST, "LARGE_TEST = 200", "LARGE_TEST = 199"),
    Fault("200 cases cannot be too good", OF_TEST, "LARGE_TEST = 200", "LARGE_TEST = 201"),
    Fault("rows with neither label are not set aside", OF_TEST, ', "no_labels")', ")"),
    Fault("a trend of 13 releases", "review/trend.py", "MOST_RELEASES = 12", "MOST_RELEASES = 13"),
]

"""What `make mutants` breaks, and the tests that must notice."""

from typing import NamedTuple

MODULES = [
    "reportgen/core/metrics/calibration.py",
    "reportgen/core/uncertainty/changes.py",
    "reportgen/core/metrics/costs.py",
    "reportgen/core/metrics/curves.py",
    "reportgen/core/uncertainty/intervals.py",
    "reportgen/core/metrics/label_metrics.py",
    "reportgen/core/metrics/measure.py",
    "reportgen/core/metrics/catalogue.py",
    "reportgen/core/data/ranking.py",
    "reportgen/core/metrics/score_metrics.py",
    "reportgen/core/data/table.py",
    "reportgen/core/data/tally.py",
    "reportgen/core/review/weaknesses.py",
]

# These run thousands of times, so they call core directly, and without conftest.py or pytest's plugins.
TESTS = [
    "tests/core/test_calibration.py",
    "tests/core/test_catalogue.py",
    "tests/core/test_costs.py",
    "tests/core/test_curves.py",
    "tests/core/test_drawn_intervals.py",
    "tests/core/test_groups.py",
    "tests/core/test_label_changes.py",
    "tests/core/test_label_values.py",
    "tests/core/test_means.py",
    "tests/core/test_proportions.py",
    "tests/core/test_ranking.py",
    "tests/core/test_score_changes.py",
    "tests/core/test_tally.py",
    "tests/core/test_unanswered_cases.py",
    "tests/core/test_unpaired_changes.py",
    "tests/core/test_weaknesses.py",
]


class Fault(NamedTuple):
    """`old` must occur once in the file, which is in reportgen/core."""

    name: str
    file: str
    old: str
    new: str


FAULTS = [
    Fault("a change ignores the metric's direction", "uncertainty/changes.py", "== metric.higher_is_better", "== True"),
    Fault(
        "half the Newcombe interval",
        "uncertainty/changes.py",
        "value - down, value + up",
        "value - down / 2, value + up / 2",
    ),
    Fault(
        "99.9% drawn intervals",
        "metrics/label_metrics.py",
        "TAIL), end(np.nanargmax(moved), 1 - TAIL)",
        "0.0005), end(np.nanargmax(moved), 0.9995)",
    ),
    Fault(
        "99.9% drawn intervals of changes",
        "uncertainty/changes.py",
        "draw_quantile(lower, TAIL), draw_quantile(upper, 1 - TAIL)",
        "draw_quantile(lower, 0.0005), draw_quantile(upper, 0.9995)",
    ),
    Fault("no variance for multiclass AUC", "metrics/score_metrics.py", "auc_variance + shift**2", "shift**2"),
    # mutmut leaves alone whatever stands outside a function.
    Fault("90% intervals", "uncertainty/intervals.py", "TAIL = 0.025", "TAIL = 0.05"),
    Fault("a normal quantile of 2", "uncertainty/intervals.py", "Z = 1.959963984540054", "Z = 2.0"),
    Fault("changes are clear at 10%", "uncertainty/changes.py", "SIGNIFICANT = 2 * TAIL", "SIGNIFICANT = 4 * TAIL"),
    Fault(
        "DeLong's test on small classes", "uncertainty/changes.py", "ENOUGH_FOR_DELONG = 30", "ENOUGH_FOR_DELONG = 20"
    ),
    Fault(
        "no pseudo-case in an AUC change", "uncertainty/changes.py", "MILD_PSEUDO_CASE = 0.25", "MILD_PSEUDO_CASE = 0.0"
    ),
    Fault("a class of 9 is not small", "metrics/label_metrics.py", "SMALL_CLASS = 10", "SMALL_CLASS = 9"),
    Fault("averages lean on small classes", "metrics/label_metrics.py", "MOST_LEANING = 0.1", "MOST_LEANING = 0.2"),
    Fault(
        "more false alarms are better",
        "metrics/catalogue.py",
        'False,\n    aliases=("fpr"',
        'True,\n    aliases=("fpr"',
    ),
    Fault("weak groups at 5%", "review/weaknesses.py", "SEGMENT_LEVEL = 0.025,", "SEGMENT_LEVEL = 0.05,"),
    Fault("any ratio is material", "review/weaknesses.py", "MATERIAL_GAP = 1.2,", "MATERIAL_GAP = 1.0,"),
]

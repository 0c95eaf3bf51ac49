"""The metrics that are a proportion of some of the cases, and the F scores."""

from dataclasses import replace

from reportgen.core.metrics.label_kinds import Share

ACCURACY = Share(
    id="accuracy",
    template="shares/accuracy",
    top=("right",),
    rest={"wrong": 1},
    family="one_label",
    aliases=("acc",),
    watched_in_classes="recall",
    withholding="hurts",
)
SUBSET_ACCURACY = replace(
    ACCURACY, id="subset_accuracy", template="shares/subset_accuracy", family="label_sets", aliases=("exact_match",)
)
NO_ANSWER_RATE = Share(
    id="no_answer_rate",
    template="shares/no_answer_rate",
    top=("unanswered",),
    rest={"answered": 1},
    higher_is_better=False,
    withholding="hurts",
)
PRECISION = Share(
    id="precision",
    template="shares/precision",
    top=("tp",),
    rest={"fp": 1},
    of_class=True,
    why_undefined="never_predicted",
    aliases=("ppv", "positive_predictive_value"),
    withholding="is_free",
)
RECALL = Share(
    id="recall",
    template="shares/recall",
    top=("tp",),
    rest={"fn": 1},
    of_class=True,
    why_undefined="no_true_cases",
    aliases=("sensitivity", "tpr", "true_positive_rate", "hit_rate"),
    watched_in_classes="recall",
    withholding="hurts",
)
F1 = Share(
    id="f1",
    template="shares/f1",
    top=("tp",),
    rest={"fn": 1, "fp": 1},
    boost=2,
    of_class=True,
    why_undefined="class_absent",
    aliases=("f1_score", "f_score", "f_measure"),
)
SPECIFICITY = Share(
    id="specificity",
    template="shares/specificity",
    top=("tn",),
    rest={"fp": 1, "others_unanswered": 1},
    of_class=True,
    why_undefined="no_other_cases",
    aliases=("tnr", "true_negative_rate", "selectivity"),
    withholding="hurts",
)
NPV = Share(
    id="npv",
    template="shares/npv",
    top=("tn",),
    rest={"answered_fn": 1},
    of_class=True,
    why_undefined="always_predicted",
    aliases=("negative_predictive_value",),
    withholding="is_free",
)
FALSE_POSITIVE_RATE = Share(
    id="false_positive_rate",
    template="shares/false_positive_rate",
    top=("fp",),
    rest={"tn": 1, "others_unanswered": 1},
    of_class=True,
    higher_is_better=False,
    why_undefined="no_other_cases",
    aliases=("fpr", "false_alarm_rate", "fall_out"),
    withholding="is_free",
)
FALSE_NEGATIVE_RATE = Share(
    id="false_negative_rate",
    template="shares/false_negative_rate",
    top=("fn",),
    rest={"tp": 1},
    of_class=True,
    higher_is_better=False,
    why_undefined="no_true_cases",
    aliases=("fnr", "miss_rate"),
    withholding="hurts",
)
BASE_RATE = Share(
    id="base_rate",
    template="shares/base_rate",
    top=("tp", "fn"),
    rest={"fp": 1, "tn": 1, "others_unanswered": 1},
    of_class=True,
    describes_cases=True,
)
SELECTION_RATE = Share(
    id="selection_rate",
    template="shares/selection_rate",
    top=("tp", "fp"),
    rest={"fn": 1, "tn": 1, "others_unanswered": 1},
    of_class=True,
    describes_cases=True,
    needs_truth=False,
)


def f_beta(beta: float) -> Share:
    """(1 + β²) tp / ((1 + β²) tp + β² fn + fp)"""
    return replace(
        F1,
        id="f_beta",
        template="shares/f_beta",
        rest={"fn": beta**2, "fp": 1},
        boost=1 + beta**2,
        aliases=("f_beta_score",),
        depends_on=frozenset({"beta"}),
    )

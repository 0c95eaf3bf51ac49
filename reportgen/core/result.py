"""The Evaluation: all that any output shows. Encoded, it is the result JSON."""

import datetime
from functools import cache
from typing import Any, Literal

import msgspec

from reportgen.settings import Audience, Colour, Combining, PeriodLength, Section

FORMAT = 2
ENTITY_PREFIX = "entity_"
"""Starts the id of each metric of whole entities. `per_entity` does without it."""
TaskName = Literal["binary", "multiclass", "ordered", "multilabel", "entities"]
Outcome = Literal["better", "worse", "unclear"]
Severity = Literal["serious", "caution", "note"]
Amount = int | float
"""A number of cases: whole, unless cases are weighted."""


class Frozen(msgspec.Struct, frozen=True, omit_defaults=True):
    pass


class Estimate(Frozen, frozen=True):
    """A figure with its 95% interval. Whatever is None has its reason in `why`."""

    value: float | None
    low: float | None
    high: float | None
    why: str | None = None
    no_skill: float | None = None


Metrics = dict[str, Estimate]


@cache
def undefined(why: str) -> Estimate:
    return Estimate(None, None, None, why)


class Change(Frozen, frozen=True):
    """New minus old."""

    value: float | None
    low: float | None
    high: float | None
    p: float | None
    new: float | None
    old: float | None
    outcome: Outcome
    method: str
    why: str | None = None


class Counts(Frozen, frozen=True):
    """One class against the rest. `cases` is how many truly have it, without weights.

    Its own cases without a valid answer are among `fn`. Those of other classes are in neither `fp` nor `tn`.
    """

    tp: Amount
    fn: Amount
    fp: Amount
    tn: Amount
    cases: int
    unanswered: Amount = 0
    others_unanswered: Amount = 0

    @property
    def actual(self) -> Amount:
        return self.tp + self.fn

    @property
    def predicted(self) -> Amount:
        return self.tp + self.fp

    @property
    def others(self) -> Amount:
        return self.fp + self.tn + self.others_unanswered

    @property
    def wrongly_cleared(self) -> Amount:
        return max(self.fn - self.unanswered, 0)


class Overall(Frozen, frozen=True):
    """tp, fn and fp add up the classes of the micro averages. `unanswered` cases are among the wrong ones."""

    total: Amount
    right: Amount
    wrong: Amount
    tp: Amount
    fn: Amount
    fp: Amount
    lucky: float
    """The right answers expected if the same answers were shuffled."""
    unlabelled: Amount = 0
    unanswered: Amount = 0
    unknown: Amount = 0
    """With several labels a case: the pairs of a case and a label that have no truth, and so are in no figure."""
    near: Amount = 0
    """With ordered classes: the cases within one grade of the truth, and those graded too high and too low."""
    too_high: Amount = 0
    too_low: Amount = 0


class Mistakes(Frozen, frozen=True):
    """How often one kind of mistake was made, and how often it could have been."""

    wrong: Amount
    among: Amount


class Minority(Frozen, frozen=True):
    """All but one class, which is so common that it flatters the share of right answers."""

    dominant: str
    right: Estimate


class Matrix(Frozen, frozen=True):
    cells: list[tuple[str, str | None, Amount]]
    """Truth, prediction and count. A prediction of None is no valid answer."""


class EntityMistakes(Frozen, frozen=True):
    """Of one type. The first three are true entities, and add up to its `fn`."""

    missed: Amount
    wrong_type: Amount
    wrong_boundary: Amount
    invented: Amount
    """Marked where no word is part of any true entity."""


class Entities(Frozen, frozen=True):
    """The counts of whole entities, by type."""

    counts: dict[str, Counts]
    overall: Overall
    mistakes: dict[str, EntityMistakes] = {}


class Measured(Frozen, frozen=True):
    """The figures of one set of cases. `overall` is None where there are scores and no predictions."""

    cases: int
    metrics: Metrics
    per_class: dict[str, Metrics]
    counts: dict[str, Counts]
    overall: Overall | None
    entities: Entities | None = None
    """Where cases are tagged tokens. Each type's figures are then in `per_class` too, beside the tags'."""

    @property
    def true_classes(self) -> list[str]:
        return [name for name, counts in self.counts.items() if counts.actual]


class Group(Frozen, frozen=True):
    cases: int
    metrics: Metrics
    small: bool = False
    per_class: dict[str, Metrics] = {}
    mistakes: dict[str, Mistakes] = {}
    """By kind."""


Slices = dict[str, dict[str, Group]]


class Weakness(Frozen, frozen=True):
    """Cases that get clearly more of one kind of mistake than the rest do."""

    conditions: dict[str, str]
    kind: Literal["miss", "false_alarm", "mistake"]
    mistakes: Amount
    among: Amount
    rate: float
    rest_rate: float
    p: float
    base_rate: float | None = None
    rest_base_rate: float | None = None


class Curve(Frozen, frozen=True):
    """Exact points at thinned thresholds, from the highest threshold down."""

    threshold: list[float]
    recall: list[float]
    false_positive_rate: list[float]
    precision: list[float]
    f1: list[float]
    flagged: list[float]
    base_rate: float


class Histogram(Frozen, frozen=True):
    edges: list[float]
    positives: list[float]
    negatives: list[float]


class CalibrationBin(Frozen, frozen=True):
    cases: int
    said: float
    happened: Estimate


Purpose = Literal["current", "given", "as_many", "best_f1", "least_cost", "recall", "precision"]
"""Why a threshold is listed. `as_many` flags about as many cases as are truly positive."""


class Threshold(Frozen, frozen=True):
    purpose: Purpose
    threshold: float | None
    found: Amount
    missed: Amount
    false_alarms: Amount
    recall: float | None
    precision: float | None
    f1: float | None
    cost: float | None = None
    target: float | None = None
    figures: Measured | None = None
    """Only for the cut that stands in for the answers of a model that gives none."""


class Stops(Frozen, frozen=True):
    """The counts at round thresholds, from the lowest, for a reader to move between."""

    threshold: list[float]
    found: list[Amount]
    missed: list[Amount]
    false_alarms: list[Amount]
    start: int
    """The place of the one nearest to how the model works now."""


class Tenth(Frozen, frozen=True):
    """About a tenth of the cases, by score. Equal scores stay together, so there may be fewer than ten."""

    first: float
    last: float
    """The scores in it that point most, and least, to the positive class."""
    cases: Amount
    positives: Amount
    predicted: float | None
    """The mean probability."""
    observed: float
    found_so_far: float
    lift: float


class Separation(Frozen, frozen=True):
    """The counts at the threshold where the KS statistic is reached."""

    found: Amount
    positives: Amount
    false_alarms: Amount
    negatives: Amount


class ScoreAnalysis(Frozen, frozen=True):
    scale: Literal["probability", "logit", "other", "confidence"]
    cases: int
    curves: dict[str, Curve] = {}
    histogram: Histogram | None = None
    top_tenth_finds: float | None = None
    calibration: list[CalibrationBin] = []
    thresholds: list[Threshold] = []
    stops: Stops | None = None
    tenths: list[Tenth] = []
    separation: Separation | None = None


class ConfidenceCut(Frozen, frozen=True):
    """The cases whose confidence reaches `confidence` are handled by the model, and the rest go to people."""

    purpose: Literal["example", "fixed", "target"]
    confidence: float
    handled: Amount
    right: Amount
    missed: Amount
    """With two classes: the handled cases that were positive and not flagged."""


class Automation(Frozen, frozen=True):
    total: Amount
    cuts: list[ConfidenceCut]
    """From the lowest confidence."""
    shares_handled: list[float]
    shares_wrong: list[float]
    """Of the handled cases, at each of those shares."""
    target: float | None = None

    def cut(self, purpose: str) -> ConfidenceCut | None:
        return next((cut for cut in self.cuts if cut.purpose == purpose), None)


class Costs(Frozen, frozen=True):
    """`always` is what answering one class every time would cost."""

    total: float
    per_case: Estimate
    always: dict[str, float]
    false_alarm: float | None = None
    miss: float | None = None


class Trade(Frozen, frozen=True):
    """Both releases on the same numbers of positives and negatives."""

    found: Amount
    false_alarms: Amount
    old_found: Amount
    old_false_alarms: Amount
    positives: Amount
    break_even: float | None
    old_found_with_as_many_flags: float | None
    cost: float | None = None
    old_cost: float | None = None


class Doubt(Frozen, frozen=True):
    """Why the outcome is not the deciding metric's own: a figure opposes it, or something else could explain it."""

    why: Literal[
        "opposed",
        "class_opposed",
        "default_cut",
        "withheld",
        "missing",
        "unscored",
        "unlabelled",
        "repeated",
        "baseline_blanks",
    ]
    metric: str | None = None
    label: str | None = None
    cases: int = 0


class Comparison(Frozen, frozen=True):
    paired: bool
    fixed: int | None
    broken: int | None
    outcome: Outcome | Literal["mixed"]
    metrics: dict[str, Change]
    name: str
    basis: str
    cases: int
    old_cases: int
    class_metric: str
    clear_under: float
    """The p-value under which a change in one class or group counts as clear."""
    per_class: dict[str, dict[str, Change]]
    slices: dict[str, dict[str, dict[str, Change]]]
    class_shares: dict[str, tuple[float, float]]
    added: list[str]
    removed: list[str]
    trade: Trade | None = None
    mistakes: dict[str, tuple[Mistakes, Mistakes]] = {}
    """By kind: this release's and the baseline's, each on the cases that it was compared on."""
    old_curve: Curve | None = None
    only_in_old: int = 0
    missing: int = 0
    """The baseline's cases that this test lacks. `only_in_old` also counts those whose truth has changed."""
    old_blank: int = 0
    """The baseline's cases without a prediction."""
    vanished: list[str] = []
    """Classes in the baseline's truth and not in this test's."""
    shared_classes: int | None = None
    """Where the two tests have other true classes: how many they share, and were compared on."""
    restated: bool = False
    """A stored result's figures were worked out again to match this report's settings."""
    same_input: bool = False
    default_cut: bool = False
    """ROC AUC decides because nobody chose where either release's scores become answers."""
    replaced: str | None = None
    """The metric that would have decided, could it have been tested."""
    doubt: Doubt | None = None


class Gate(Frozen, frozen=True):
    """`measured` is what was held to the bound, for the worst class or group where there are several."""

    rule: str
    met: bool
    metric: str
    part: str
    operator: str
    bound: float
    label: str | None = None
    column: str | None = None
    measured: float | None = None
    estimate: float | None = None
    """The figure itself, which is not what was measured if the rule is about an end of its interval."""
    low: float | None = None
    high: float | None = None
    within_noise: bool = False
    worst: list[str] = []
    failing: list[str] = []
    not_judged: list[str] = []
    why: str | None = None
    affected: int = 0
    """The cases that `why` is about, where the test itself is at fault."""
    more_failing: int = 0
    """Beyond those named in `failing`."""
    extremes: list[float] = []
    """For a ratio, the figures of the lowest and the highest group."""


class Finding(Frozen, frozen=True):
    id: str
    severity: Severity
    affected: Amount
    facts: dict[str, Any] = {}


class Training(Frozen, frozen=True):
    """Training minus held-out."""

    cases: int
    gaps: dict[str, Change]


class Spread(Frozen, frozen=True):
    folds: int
    mean: float
    deviation: float
    least: float
    most: float


class Folds(Frozen, frozen=True):
    groups: dict[str, Group]
    spread: dict[str, Spread]


class Release(Frozen, frozen=True):
    version: str | None
    date: datetime.date
    cases: int
    metrics: Metrics
    current: bool = False
    verdict: Literal["pass", "fail"] | None = None


class Profile(Frozen, frozen=True):
    """How a model's output is spread, which needs no truth."""

    cases: int
    independent: float
    """The number of plain cases that would say as much."""
    answers: dict[str, float]
    """The share of cases with each answer."""
    flagged: Estimate | None = None
    threshold: float | None = None
    scale: str | None = None
    """Two profiles' scores can be compared only if this is the same."""
    edges: list[float] = []
    """The lowest score in each tenth, from the highest. Scores of which low ones are positive are negated."""
    shares: list[float] = []
    unscored: int = 0


class Reference(Frozen, frozen=True):
    """What a move is measured from: a period or, where that is None, the baseline."""

    period: datetime.date | None
    profile: Profile


class Move(Frozen, frozen=True):
    """From the reference, for one period or, where that is None, for all the cases."""

    period: datetime.date | None
    cases: int
    psi: Estimate
    of_scores: bool
    bins: list[tuple[str | float | None, float, float]]
    """The reference's share and this one's, of each answer or from each edge. None is all the rest."""
    flagged: Change | None = None


class Period(Frozen, frozen=True):
    start: datetime.date
    cases: int
    judged: int
    """Those of the cases that have a truth."""
    is_complete: bool
    metrics: Metrics
    from_history: bool = False


class Watch(Frozen, frozen=True):
    """What is known of the model's output over time, or beside a baseline, with or without a truth."""

    profile: Profile
    length: PeriodLength | None = None
    reference: Reference | None = None
    move: Move | None = None


class Example(Frozen, frozen=True):
    truth: list[str]
    prediction: list[str]
    confidence: float | None
    shown: dict[str, str]
    unanswered: bool = False
    row: int | None = None
    """From 1, where there is no id."""
    newly_broken: bool = False
    """The baseline got it right."""
    image: str | None = None
    """A data: URL, or empty where the picture could not be read."""


class LabelPair(Frozen, frozen=True):
    kind: Literal["missed_together", "added_together", "swapped"]
    first: str
    second: str
    cases: Amount


class Note(Frozen, frozen=True):
    """Something inferred while reading. `assumed` marks a guess that affects the figures."""

    id: str
    facts: dict[str, Any] = {}
    assumed: bool = False


class InputFile(Frozen, frozen=True):
    role: str
    name: str | None
    sha256: str | None


class Clusters(Frozen, frozen=True):
    column: str
    count: int
    noun: str | None = None
    """What one is called, where the column's name says."""
    combined: Combining | None = None
    rows: int = 0
    """Where each cluster's rows were combined into one case, how many there were."""


def are_combined(clusters: Clusters | None) -> bool:
    return bool(clusters and clusters.combined)


class Reading(Frozen, frozen=True):
    """Where the cases came from. `read` is the cases judged plus all in `left_out`."""

    inputs: list[InputFile]
    read: int
    left_out: dict[str, int]
    notes: list[Note]
    weighted: bool = False
    duplicate_ids: int = 0
    no_answer: dict[str, int] = {}
    """Judged cases without a valid answer: `blank` ones, and `invalid` ones outside the declared classes."""
    unknown_cells: int = 0
    """With several labels a case: the pairs of a judged case and a label that have no truth, without weights."""
    truth_name: str | None = None
    """The truth column's name, where that says what its labels mean: churned does, and y_true does not."""

    @property
    def without_prediction(self) -> int:
        """Cases with a truth and a blank or absent prediction, whether counted as wrong or left out."""
        return self.no_answer.get("blank", 0) + self.left_out.get("no_prediction", 0)


class About(Frozen, frozen=True):
    date: datetime.date
    unit: str
    units: str | None = None
    title: str | None = None
    model: str | None = None
    model_version: str | None = None
    purpose: str | None = None
    baseline_name: str | None = None
    names: dict[str, str] = {}
    texts: dict[str, str] = {}
    sign_off: tuple[str, ...] = ()
    versions: dict[str, str] = {}


class Style(Frozen, frozen=True):
    """`logo` is a data: URL, so a stored result needs no other file."""

    accent: Colour = "#1748a8"
    paper: Literal["a4", "letter"] = "a4"
    pdf: Literal["a-3a", "ua-1"] = "a-3a"
    sections: tuple[Section, ...] = ()
    footer: str | None = None
    logo: str | None = None
    audience: Audience = "plain"


class Reversal(Frozen, frozen=True):
    """A class, or with a `column` a group, in which another model is clearly ahead of the best."""

    model: str
    column: str | None
    value: str
    metric: str
    change: Change
    """The best model's figure minus this one's."""


class Contest(Frozen, frozen=True):
    """What is known of several models together."""

    choice: str
    """The best that meets every gate, or else the best. The rest of the result is about this one."""
    paired: bool
    clear_under: float
    """The p-value under which a model is clearly behind the best."""
    class_metric: str
    reversals: list[Reversal]
    curves: dict[str, dict[str, Curve]]
    """By class, and then for each model that has scores."""
    all_wrong: int | None = None
    all_right: int | None = None
    replaced: str | None = None
    """The metric that would have ranked them, could it have been tested."""


class Evaluation(Frozen, frozen=True, kw_only=True):
    format: int
    task: TaskName
    cases: int
    classes: list[str]
    positive: str | None
    matrix: Matrix
    metrics: Metrics
    per_class: dict[str, Metrics]
    findings: list[Finding]
    slices: Slices
    comparison: Comparison | None
    gates: list[Gate]
    verdict: Literal["pass", "fail"] | None
    counts: dict[str, Counts]
    overall: Overall | None
    primary: str
    headline: list[str]
    weakest: list[str]
    min_group: int
    about: About
    reading: Reading
    style: Style = Style()
    pinned: list[str] | None = None
    """The metrics that the settings name for page one. A result that does not say had its whole headline there."""
    minority: Minority | None = None
    clusters: Clusters | None = None
    grades: dict[str, float] = {}
    """Where classes are ordered, the place of each."""
    entities: Entities | None = None
    per_entity: dict[str, Metrics] = {}
    threshold: float | None = None
    default_cut: bool = False
    averages_over: Literal["truth", "truth_and_answers"] = "truth_and_answers"
    """Which classes the averages run over. The default is what results in format 1 were made with."""
    averages_over_every_answer: dict[str, float] = {}
    background: str | None = None
    beta: float | None = None
    prevalence: float | None = None
    overview: list[list[float]] = []
    label_pairs: list[LabelPair] = []
    scores: ScoreAnalysis | None = None
    min_confidence: float | None = None
    automation: Automation | None = None
    costs: Costs | None = None
    weak_groups: list[Weakness] = []
    segments: list[Weakness] = []
    training: Training | None = None
    folds: Folds | None = None
    trend: list[Release] = []
    examples: list[Example] = []
    periods: dict[str, Period] = {}
    watch: Watch | None = None
    has_truth: bool = True
    """Without any, `metrics` holds only what needs none."""
    low_is_positive: bool = False
    """A score of `threshold` or less is flagged."""
    models: "dict[str, Model]" = {}
    """Where several are compared, from the best down."""
    contest: Contest | None = None

    def measured(self) -> Measured:
        of_types = {
            name: {ENTITY_PREFIX + metric: estimate for metric, estimate in estimates.items()}
            for name, estimates in self.per_entity.items()
        }
        per_class = self.per_class | of_types if of_types else self.per_class
        return Measured(self.cases, self.metrics, per_class, self.counts, self.overall, self.entities)


class Model(Evaluation, frozen=True, kw_only=True):
    rank: int
    """Equal figures share one."""
    tied_with_best: bool
    """It is the best, or not shown to be behind it."""
    behind: Change | None
    """The best model's figure minus its own. None for the best."""
    doubt: Doubt | None = None
    """Why it is tied although that difference is clear."""

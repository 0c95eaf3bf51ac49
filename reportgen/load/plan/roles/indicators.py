"""Families of 0/1 columns, one for each label, as in true_a, true_b, pred_a, pred_b."""

from collections import Counter
from collections.abc import Collection

from reportgen.load.plan.marks import are_marks
from reportgen.load.plan.read_plan import PREDICTED_LABELS, TRUE_LABELS, Indicators
from reportgen.load.plan.samples import present
from reportgen.load.plan.vocabulary import affixed, role_of
from reportgen.load.sources.source import Source
from reportgen.load.texts import clean


def _holds_marks(source: Source, column: str, missing: Collection[str], label_recurs: bool) -> bool:
    """A column of nothing but blanks is a label's only if another column is for that label too."""
    return are_marks(source.sample[column], missing) and (label_recurs or bool(present(source, column)))


def _by_affixes(source: Source, free: list[str], missing: Collection[str]) -> dict[tuple[str, str], dict[str, str]]:
    families: dict[tuple[str, str], dict[str, str]] = {}
    uses = Counter(reading.stem for column in free for reading in affixed(column))
    for column in free:
        for prefix, label, suffix in affixed(column):
            is_named_so = role_of(prefix + suffix) in ("truth", "prediction", "label")
            if is_named_so and _holds_marks(source, column, missing, label_recurs=uses[label] > 1):
                families.setdefault((prefix, suffix), {})[clean(label)] = column
    return families


def find_indicators(source: Source, free: list[str], missing: Collection[str]) -> Indicators:
    """Empty unless the truth has a family."""
    families = _by_affixes(source, free, missing)
    by_role: dict[str | None, dict[str, str]] = {}
    # The largest family first, and then the longest affix, so that true_label_a is the label a.
    for affixes in sorted(families, key=lambda affixes: (-len(families[affixes]), -len("".join(affixes)))):
        family = families[affixes]
        if len(family) > 1 and not all(map(role_of, family)):
            by_role.setdefault(role_of("".join(affixes)), family)
    truth = by_role.get("truth") or by_role.get("label")
    if not truth:
        return {}
    if "prediction" in by_role:
        return {TRUE_LABELS: truth, PREDICTED_LABELS: by_role["prediction"]}
    return {TRUE_LABELS: truth}

"""Whether labels are the tags of entities."""

from collections.abc import Collection

from reportgen.core.data.entities import OUTSIDE, UNTYPED, split_tag
from reportgen.errors import InputError, flag, listed
from reportgen.load.texts import is_missing

PADDING = {"", "-100"}


def _written(labels: Collection[str]) -> set[str]:
    return {label for label in set(labels) - PADDING - {OUTSIDE} if not is_missing(label)}


def strays_among_tags(labels: Collection[str]) -> list[str]:
    """Such as [CLS] or X, where the other labels leave no doubt that they are tags."""
    parts = {label: split_tag(label) for label in _written(labels)}
    opened, continued = ({kind for position, kind in parts.values() if position == wanted} for wanted in "BI")
    if OUTSIDE not in labels or not (opened & continued) - {UNTYPED}:
        return []
    return sorted(label for label, (position, _) in parts.items() if position == OUTSIDE)


def refuse_lower_case(labels: Collection[str]) -> None:
    """They too would be judged as tokens without a word."""
    capitalised = {label: label[:1].upper() + label[1:] for label in sorted(labels) if label[:1].islower()}
    if "o" in labels and are_tags(capitalised.values()) and any(tag.startswith("I") for tag in capitalised.values()):
        renames = " ".join(flag("rename", f"{old}={new}") for old, new in capitalised.items())
        raise InputError(
            f"The truth holds {listed(capitalised, 4)}, which look like the tags of entities in lower case. "
            f"If they are, add {renames}. If they are plain classes, add --exact-labels."
        )


def refuse_strays(labels: Collection[str]) -> None:
    """They would turn the figures of entities into those of tokens without a word."""
    if strays := strays_among_tags(labels):
        left_out = " ".join(flag("missing", label) for label in strays[:6])
        raise InputError(
            f"The truth holds the tags of entities, and also labels that are no tags: {listed(strays, 6)}. "
            f"To leave those tokens out, add {left_out}. If all are plain classes, add --exact-labels."
        )


def are_tags(labels: Collection[str]) -> bool:
    """Such as B-PER, I-PER and O. Classes that merely look alike, such as B-cell and S-cell, lack an O and an I."""
    tags = _written(labels)
    positions = {split_tag(tag)[0] for tag in tags}
    if not tags or OUTSIDE in positions:
        return False
    if tags <= {"B", "I"}:
        return tags == {"B", "I"} and OUTSIDE in labels
    return OUTSIDE in labels or {"B", "I"} <= positions

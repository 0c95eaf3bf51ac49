"""Whether labels are the tags of entities."""

from collections.abc import Collection

from reportgen.core.data.entities import OUTSIDE, split_tag

PADDING = {"", "-100"}


def are_tags(labels: Collection[str]) -> bool:
    """Such as B-PER, I-PER and O. Classes that merely look alike, such as B-cell and S-cell, lack an O and an I."""
    tags = set(labels) - PADDING - {OUTSIDE}
    positions = {split_tag(tag)[0] for tag in tags}
    if not tags or OUTSIDE in positions:
        return False
    if tags <= {"B", "I"}:
        return tags == {"B", "I"} and OUTSIDE in labels
    return OUTSIDE in labels or {"B", "I"} <= positions

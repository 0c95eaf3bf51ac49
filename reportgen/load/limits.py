"""The stated limits. Each is above what real tests bring, and past each the likely cause is a mistake."""

from reportgen.errors import InputError, quoted

CLASSES = 50_000
GRADES = 200
MODELS = 50
PERIODS = 400
LABEL_LENGTH = 1_000
LINE_LENGTH = 8_000_000
SLICE_VALUES = 1_000
CASES = 10**15
JSON_BYTES = 2**30
WORKBOOK_CELLS = 50_000_000
ENGINE_ROWS = 5_000_000
SPARK_VECTOR = 2_000
"""A longer sparse vector, or any longer one in a Spark frame, is taken for features."""
EXACT_FLOAT = 2**53
"""From here on, a float stands for several whole numbers."""


def expanded_bytes(packed_bytes: int) -> int:
    return max(2**29, 100 * packed_bytes)


def refuse_many_classes(column: str, distinct: int) -> None:
    if distinct > CLASSES:
        raise InputError(
            f"Column {quoted(column)} has more than the limit of {CLASSES:,} classes. "
            "Is it an id, free text or a continuous number? Check --truth and --prediction."
        )


def refuse_many_groups(column: str, distinct: int) -> None:
    if distinct > SLICE_VALUES:
        raise InputError(
            f"Column {quoted(column)} has more than the limit of {SLICE_VALUES:,} groups. "
            "Is it an id, a date or free text? Group its values first."
        )


def refuse_many_periods(distinct: int) -> None:
    if distinct > PERIODS:
        raise InputError(f"The dates make {distinct:,} periods, and the limit is {PERIODS}. Choose a longer --period.")

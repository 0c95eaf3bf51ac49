"""How much a report prints, and the sizes at which it changes how. A table that a limit cuts is attached whole."""

import sys

from msgspec import Struct

from reportgen.document.model.blocks import TypeSize


class Room(Struct, frozen=True):
    """What page one has room for."""

    findings: int
    detailed_findings: int
    criteria: int
    recommendation_characters: int
    size: TypeSize = "small"
    has_table: bool = True
    """Besides the criteria and the pinned figures."""


ROOM_ON_SCREEN = Room(sys.maxsize, sys.maxsize, sys.maxsize, sys.maxsize, size="")
ROOMS_ON_PAPER = (
    Room(5, 5, 6, 900, size="large"),
    Room(5, 5, 6, 900, size=""),
    Room(5, 4, 6, 600),
    Room(3, 2, 5, 400),
    Room(3, 1, 4, 400, has_table=False),
    Room(2, 0, 2, 250, has_table=False),
    Room(1, 0, 0, 0, has_table=False),
)
"""Tried in turn until page one fits."""
CHARACTERS_A_PARAGRAPH_BREAK = 60

# Page one
CLASSES_ON_PAGE_ONE = 8
GROUPS_ON_PAGE_ONE = 7
WEAKEST_BAND = 0.1
"""Where no few classes hold most of the mistakes, all are shown in three bands. The first has this share of them."""
TELLING_FIXED_ANSWER = 0.3
"""The share that the commonest class must have for "always answering it" to be a comparison worth making."""
TELLING_CONFUSION = 0.2
"""The share of all mistakes from which one confusion is named in the conclusion."""

# Users' text, in characters
LABEL = 44
COLUMN_NAME = 24
VERSION = 24
MODEL_NAME = 80
FILE_NAME = 80
TITLE = 120
PURPOSE = 200
FOOTER = 120
TITLE_IN_FOOTER = 80
EXAMPLE_CELL = 400
EXAMPLE_ROW = 600
NARROW_EXAMPLE_CELL = 24

# Lists in a sentence
NAMES_IN_A_SENTENCE = 3
CLASSES_IN_AN_EXAMPLE = 6

# Classes
CLASSES = 20
WEAKEST_OF_MANY_CLASSES = 15
WHOLE_COUNT_IN_CLASS_TABLE = 10**7

# The matrix
ROOMY_GRID_CLASSES = 7
MEDIUM_GRID_CLASSES = 12
GRID_HEADING_CHARACTERS = 75
WHOLE_COUNT_IN_GRID = {5: 10**11, 10: 10**7, CLASSES: 10**4}
"""For a grid of up to so many classes, the total from which counts are abbreviated."""
SMALLEST_SHARE_IN_DENSE_GRID = 0.01
SHADE_ABOVE_SHARE = (0.1, 0.5)
CLASSES_WITHOUT_CONFUSION_LIST = 4
CONFUSIONS = 5
CONFUSIONS_WITHOUT_GRID = 10

# Curves
FEWEST_FOR_TENTHS = 200
CHART_WINDOWS = (0.05, 0.1, 0.2, 0.3)
"""The sides of the squares that a chart may zoom in on."""

# Groups, changes and examples
GROUPS = 36
GROUP_COLUMNS = 9
GROUP_METRICS = 2
GROUP_SCALES = (0.05, 0.1, 0.2, 0.5, 1.0)
LEAST_RATE_TO_ZOOM_ON = 0.02
WEAK_GROUPS = 5
MOVERS = 8
EXAMPLES = 12

# Periods
PERIODS = 24
PERIODS_ON_PAGE_ONE = 6
GATED_BY_PERIOD = 2

# Several models
MODELS_ON_PAGE_ONE = 10
MODELS_ABREAST = 6

# A batch's index
FINDINGS_IN_INDEX = 2


def groups_a_column(columns: int) -> int:
    return GROUPS // min(columns, GROUP_COLUMNS)

"""For a chart that leaves the report: its title and legend, and the confusion matrix, which the report sets as text."""

import textwrap
from functools import cache

from matplotlib import font_manager
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text

from reportgen.charts.canvas import label_ticks
from reportgen.charts.inputs import Matrix, Titled
from reportgen.charts.marks import look
from reportgen.charts.style import INK

LETTERS_AN_INCH = 13
RIGHT_SHADES = ("#fafbfc", "#e9f7f2", "#c9ebe0", "#9fdac7")
WRONG_SHADES = ("#fafbfc", "#fdf0ee", "#fbd3ce", "#f5aca3")


@cache
def _fonts() -> list[str]:
    """Users' labels may be in any script. Each letter comes from the first of these that has it."""
    others = (name for name in sorted(font_manager.get_font_names()) if name.startswith("Noto Sans"))
    return ["DejaVu Sans", *others]


def add_title_and_legend(figure: Figure, titled: Titled, accent: str) -> None:
    """Both lie outside the figure, which must be saved with a tight box."""
    title = textwrap.fill(titled.title, round(figure.get_figwidth() * LETTERS_AN_INCH))
    figure.text(0.5, 1.02, title, color=INK, size=9, weight="bold", ha="center", va="bottom")
    if titled.legend:
        lines = [Line2D([], [], **look(mark, accent)) for mark, _ in titled.legend]
        names = [name for _, name in titled.legend]
        figure.legend(lines, names, loc="upper center", bbox_to_anchor=(0.5, 0), frameon=False)
    for text in figure.findobj(Text):
        if not text.get_text().isascii():
            text.set_fontfamily(_fonts())


def matrix(chart: Matrix, accent: str) -> Figure:
    longest = max(len(line) for row in chart.squares for square in row for line in square.text.split("\n"))
    side = max(0.42, 0.085 * longest, 2.4 / len(chart.answers))
    figure = Figure((side * len(chart.answers), min(side, 0.8) * len(chart.truths)))
    axes = figure.add_axes((0, 0, 1, 1))
    shades = [
        [to_rgb((RIGHT_SHADES if square.is_right else WRONG_SHADES)[square.shade]) for square in row]
        for row in chart.squares
    ]
    axes.pcolormesh(shades, edgecolors="white", linewidth=1)
    for down, row in enumerate(chart.squares):
        for across, square in enumerate(row):
            weight = "bold" if square.is_right else "normal"
            axes.text(across + 0.5, down + 0.5, square.text, color=INK, weight=weight, ha="center", va="center")
    for axis, names in ((axes.xaxis, chart.answers), (axes.yaxis, chart.truths)):
        label_ticks(axis, [place + 0.5 for place in range(len(names))], names)
    if max(map(len, chart.answers)) > side * LETTERS_AN_INCH:
        axes.tick_params(axis="x", labelrotation=90)
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)
    axes.set(xlabel=chart.x_name, ylabel=chart.y_name)
    return figure

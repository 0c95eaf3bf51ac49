"""For a chart that leaves the report: its title and legend, and the confusion matrix, which the report sets as text."""

import textwrap
from collections.abc import Iterable

from matplotlib import font_manager
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from reportgen.charts.canvas import label_ticks
from reportgen.charts.inputs import Matrix, Titled
from reportgen.charts.marks import look
from reportgen.charts.style import INK

LETTERS_AN_INCH = 12
LETTERS_A_KEY = 5
RIGHT_SHADES = ("#fafbfc", "#e9f7f2", "#c9ebe0", "#9fdac7")
WRONG_SHADES = ("#fafbfc", "#fdf0ee", "#fbd3ce", "#f5aca3")


def _fonts_for(texts: Iterable[str]) -> list[str]:
    """Users' labels may be in any script. These are the usual font, and those that have the letters that it lacks."""
    letters = {ord(letter) for text in texts for letter in text if letter.isprintable()}
    others = (name for name in sorted(font_manager.get_font_names()) if name.startswith("Noto Sans"))
    needed = []
    for name in ("DejaVu Sans", *others):
        if not letters:
            break
        font = font_manager.get_font(font_manager.findfont(name))
        if has := set(filter(font.get_char_index, letters)):
            needed.append(name)
            letters -= has
    return needed or ["DejaVu Sans"]


def add_title_and_legend(figure: Figure, titled: Titled, accent: str) -> None:
    """Both lie outside the figure, which must be saved with a tight box."""
    letters = round(figure.get_figwidth() * LETTERS_AN_INCH)
    if title := textwrap.fill(titled.title, letters):
        figure.text(0.5, 1.02, title, color=INK, size=10, family=_fonts_for([title]), ha="center", va="bottom")
    if titled.legend:
        lines = [Line2D([], [], **look(mark, accent)) for mark, _ in titled.legend]
        names = [name for _, name in titled.legend]
        font = {"family": _fonts_for(names)}
        abreast = max(letters // (max(map(len, names)) + LETTERS_A_KEY), 1)
        figure.legend(
            lines, names, ncols=abreast, loc="upper center", bbox_to_anchor=(0.5, 0), frameon=False, prop=font
        )


def matrix(chart: Matrix, accent: str) -> Figure:
    longest = max(len(square.text) for row in chart.squares for square in row)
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
    answers = [textwrap.fill(name, round(side * LETTERS_AN_INCH), break_long_words=False) for name in chart.answers]
    for axis, names in ((axes.xaxis, answers), (axes.yaxis, chart.truths)):
        label_ticks(axis, [place + 0.5 for place in range(len(names))], names)
        axis.set_tick_params(labelcolor=INK, labelfontfamily=_fonts_for(names))
    if max(len(line) for name in answers for line in name.split("\n")) > side * LETTERS_AN_INCH:
        axes.tick_params(axis="x", labelrotation=90)
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)
    axes.set(xlabel=chart.x_name, ylabel=chart.y_name)
    return figure

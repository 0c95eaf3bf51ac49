"""A Word file's pictures: charts, the user's own, and the small marks that the HTML makes with CSS."""

import base64
import io
import re
from typing import Any

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from msgspec import Struct
from msgspec.structs import replace
from PIL import Image, ImageDraw, UnidentifiedImageError

from reportgen.document.model.summary import Picture
from reportgen.document.model.tables import Bar, Fill
from reportgen.errors import InputError
from reportgen.render.templating.colours import tint

TWIPS_A_PIXEL = 1440 / 200
"""Charts are drawn at 200 dots an inch."""
MARK_HEIGHT = 30
SMOOTHING = 3
TRACK, INK, RIGHT, WRONG, ALL_RIGHT = "#e6e9ef", "#1b2437", "#4aa88e", "#b3261e", "#dcefe8"
_SVG_SIZE = re.compile(
    rb"""<svg[^>]*?viewBox=["']\s*\S+[ ,]+\S+[ ,]+([\d.]+)[ ,]+([\d.]+)"""
    rb"""|<svg(?=[^>]*\swidth=["']([\d.]+))(?=[^>]*\sheight=["']([\d.]+))"""
)


class Placed(Struct, frozen=True):
    """Sizes are in twips."""

    link: str
    width: float
    height: float
    svg_link: str = ""

    def within(self, width: float, height: float) -> "Placed":
        scale = min(width / self.width, height / self.height)
        return replace(self, width=scale * self.width, height=scale * self.height)


class Pictures:
    """Each method adds a picture to the file, and returns it as the layouts place it."""

    def __init__(self, part: Any, accent: str) -> None:
        self._part = part
        self._accent = accent

    def _added(self, content: bytes) -> Placed:
        link, image = self._part.get_or_add_image(io.BytesIO(content))
        return Placed(link, image.px_width * TWIPS_A_PIXEL, image.px_height * TWIPS_A_PIXEL)

    def _saved(self, image: Image.Image) -> Placed:
        content = io.BytesIO()
        image.save(content, "PNG")
        return self._added(content.getvalue())

    def chart(self, content: bytes, width: int) -> Placed:
        placed = self._added(content)
        return placed.within(width, placed.height)

    def given(self, data_url: str, width: int, height: int) -> Placed:
        content = base64.b64decode(data_url.partition(",")[2])
        if data_url.startswith("data:image/svg"):
            return self._svg(content).within(width, height)
        try:
            with Image.open(io.BytesIO(content)) as image:
                return self._saved(image.convert("RGBA")).within(width, height)
        except (UnidentifiedImageError, OSError):
            raise InputError("The logo is no picture that can be read.") from None

    def _svg(self, content: bytes) -> Placed:
        """Word shows it from 2016 on. The format wants a bitmap beside it, which is left clear."""
        part = Part(PackURI("/word/media/logo.svg"), "image/svg+xml", content, self._part.package)
        size = _SVG_SIZE.search(content)
        width, height = (float(side) or 1 for side in size.groups() if side) if size else (1, 1)
        clear = self._saved(Image.new("RGBA", (1, 1)))
        return Placed(clear.link, width, height, self._part.relate_to(part, RELATIONSHIP_TYPE.IMAGE))

    def _strip(self, width: int) -> tuple[Image.Image, ImageDraw.ImageDraw]:
        image = Image.new(
            "RGBA", (max(round(width / TWIPS_A_PIXEL), 2 * MARK_HEIGHT) * SMOOTHING, MARK_HEIGHT * SMOOTHING)
        )
        return image, ImageDraw.Draw(image)

    def bar(self, bar: Bar, width: int) -> Placed:
        image, pen = self._strip(width)
        middle, radius = image.height / 2, image.height / 3.4

        def across(share: float) -> float:
            return radius + min(max(share, 0), 1) * (image.width - 2 * radius)

        def band(start: float, end: float, colour: str) -> None:
            pen.rectangle((across(start), middle - 0.6 * radius, across(end), middle + 0.6 * radius), colour)

        band(0, 1, TRACK)
        if bar.band:
            band(bar.band.start, bar.band.start + bar.band.length, tint(self._accent, 0.4))
        if bar.no_skill is not None:
            pen.line((across(bar.no_skill), 0, across(bar.no_skill), image.height), INK, 2 * SMOOTHING)
        dot = across(bar.dot)
        if bar.is_off_scale:
            pen.regular_polygon((dot, middle, radius), 3, -90, self._accent)
        else:
            pen.ellipse((dot - radius, middle - radius, dot + radius, middle + radius), self._accent)
        return self._saved(image.reduce(SMOOTHING))

    def fill(self, fill: Fill, width: int) -> Placed:
        image, pen = self._strip(width)
        top, bottom = image.height / 5, image.height * 4 / 5
        if fill.is_of_mistakes:
            pen.rectangle((0, top, image.width, bottom), ALL_RIGHT)
        if fill.share > 0:
            pen.rectangle((0, top, fill.share * image.width, bottom), WRONG if fill.is_of_mistakes else self._accent)
        return self._saved(image.reduce(SMOOTHING))

    def marks(self, picture: Picture, width: int) -> Placed:
        columns, rows, side = (40, 25, 30) if picture.marks > 100 else (10, 10, 90)
        image = Image.new("RGBA", (columns * side, rows * side))
        pen, inset = ImageDraw.Draw(image), side // 6
        for place in range(picture.marks):
            left, top = place % columns * side + inset, place // columns * side + inset
            right, bottom = left + side - 2 * inset, top + side - 2 * inset
            if place < picture.marks - picture.crosses:
                pen.ellipse((left, top, right, bottom), RIGHT)
            else:
                pen.line((left, top, right, bottom), WRONG, side // 5)
                pen.line((left, bottom, right, top), WRONG, side // 5)
        return self._saved(image.reduce(2)).within(width, width)

"""Small copies of the pictures that a column of paths names."""

import base64
import io
import warnings
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from reportgen.core.data.cases import Cases, Column
from reportgen.core.data.tally import Codes

SIDE = 240
FORMATS = ("JPEG", "PNG", "GIF", "BMP", "TIFF", "WEBP")
"""Pillow would hand some others to an outside program."""


class Thumbnails(Struct, frozen=True):
    """A column whose cells are data: URLs, or empty where a file cannot be shown. Only the rows asked for are read."""

    paths: Column
    folders: tuple[Path, ...]
    """Where a relative path is looked for, in order."""

    def take(self, indices: Codes) -> "Thumbnails":
        return replace(self, paths=self.paths.take(indices))

    def to_pylist(self) -> list[str]:
        return [self._url((path or "").strip()) for path in self.paths.to_pylist()]

    def _url(self, name: str) -> str:
        try:
            path = next(filter(Path.is_file, (folder / name for folder in self.folders)))
            return f"data:image/jpeg;base64,{base64.b64encode(_small_jpeg(path)).decode()}"
        except Exception:  # Each decoder has its own errors for a damaged file, and none is worth the report.
            return ""


def _small_jpeg(path: Path) -> bytes:
    """Without the file's metadata, which may name a person or a place."""
    from PIL import Image, ImageOps

    with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as file:
        file.draft(None, (SIDE, SIDE))
        picture = ImageOps.exif_transpose(file)
    if picture.mode.startswith(("I", "F")):  # Scans have 16 bits or more, which would be cut off at white.
        picture = picture.convert("F")
        brightest = max(float(picture.getextrema()[1]), 1e-30)  # type: ignore[arg-type]
        picture = picture.point(lambda value: value * (255 / brightest)).convert("L")
    picture = picture.convert("RGBA")
    picture.thumbnail((SIDE, SIDE))
    on_white = Image.new("RGB", picture.size, "white")
    on_white.paste(picture, mask=picture)
    content = io.BytesIO()
    on_white.save(content, "JPEG", quality=80)
    return content.getvalue()


def with_thumbnails(cases: Cases, input_path: str | None) -> Cases:
    if not cases.origins or cases.origins.images is None:
        return cases
    thumbnails = Thumbnails(cases.origins.images, (Path(input_path or "").parent, Path()))
    return replace(cases, origins=replace(cases.origins, images=thumbnails))

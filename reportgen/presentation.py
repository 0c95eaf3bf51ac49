"""The parts of a result that the author supplies: its words and its house style."""

import base64
import datetime
from pathlib import Path

from msgspec.structs import replace

from reportgen.core.result import About, Style
from reportgen.errors import InputError
from reportgen.settings import Settings
from reportgen.version import __version__

TEXTS = ("recommendation", "owner", "intended_use", "test_data", "limitations")
LOGO_TYPES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".svg": "image/svg+xml"}


def _logo_url(path: Path, content: bytes) -> str:
    if path.suffix.lower() not in LOGO_TYPES:
        raise InputError(f"The logo {path} must be a .png, .jpg or .svg file.")
    return f"data:{LOGO_TYPES[path.suffix.lower()]};base64,{base64.b64encode(content).decode()}"


def restyled(style: Style, settings: Settings, logo: bytes | None) -> Style:
    """`style` with whatever the settings say about it. `logo` is the content of their logo file."""
    chosen = {name: getattr(settings, name) for name in style.__struct_fields__ if getattr(settings, name)}
    if settings.logo and logo is not None:
        chosen["logo"] = _logo_url(Path(settings.logo), logo)
    return replace(style, **chosen)


def about(settings: Settings, display_names: dict[str, str]) -> About:
    import numpy
    import scipy

    return About(
        date=settings.date or datetime.date.today(),
        unit=settings.unit,
        units=settings.units,
        title=settings.title,
        model=settings.model,
        model_version=settings.model_version,
        purpose=settings.purpose,
        baseline_name=settings.baseline_name,
        names=display_names,
        texts={name: getattr(settings, name) for name in TEXTS if getattr(settings, name)},
        sign_off=settings.sign_off,
        versions={"reportgen": __version__, "numpy": numpy.__version__, "scipy": scipy.__version__},
    )

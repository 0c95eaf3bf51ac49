"""The report as one HTML file. The PDF is laid out from the same templates."""

from collections.abc import Mapping

from reportgen.document.model.blocks import Document
from reportgen.render.templating.filters import data_url
from reportgen.render.templating.layouts import Layouts
from reportgen.render.templating.overrides import replaced_sections


def _data_urls(media_type: str, files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: data_url(content, media_type) for name, content in files.items()}


def page(
    layouts: Layouts, document: Document, charts: Mapping[str, bytes], downloads: Mapping[str, bytes], on_paper: bool
) -> str:
    return layouts.fill(
        "report.html",
        document=document,
        pictures=_data_urls("image/svg+xml", charts),
        downloads=_data_urls("text/csv", downloads),
        replaced=replaced_sections(layouts.overrides),
        on_paper=on_paper,
    )

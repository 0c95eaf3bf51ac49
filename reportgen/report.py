"""The object that Python programs get back."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from reportgen import saving
from reportgen.configuration import StrPath
from reportgen.core.result import Comparison, Evaluation, Finding, Gate, Metrics, Model, Slices
from reportgen.errors import GATE_NOT_MET, WRITTEN, InputError, listed, quoted
from reportgen.keywords import naming_keywords
from reportgen.pipeline import Assessment
from reportgen.settings import Settings
from reportgen.storage.protection import Protected

if TYPE_CHECKING:
    import pandas as pd

    from reportgen.render.documents import Documents, Drawer
    from reportgen.render.pdf import Press


class Report:
    """An evaluation, ready to read or save. `result` holds all that the JSON does."""

    def __init__(
        self,
        assessment: Assessment,
        settings: Settings,
        drawer: "Drawer | None" = None,
        protected: Protected | None = None,
        press: "Press | None" = None,
    ) -> None:
        self.result: Evaluation = assessment.result
        self._assessment = assessment
        self._settings = settings
        self._drawer = drawer
        self._press = press
        self._protected = protected or Protected.of([settings])

    @property
    def metrics(self) -> Metrics:
        return self.result.metrics

    @property
    def per_class(self) -> dict[str, Metrics]:
        return self.result.per_class

    @property
    def slices(self) -> Slices:
        return self.result.slices

    @property
    def findings(self) -> list[Finding]:
        return self.result.findings

    @property
    def comparison(self) -> Comparison | None:
        return self.result.comparison

    @property
    def models(self) -> dict[str, Model]:
        """After `compare`, from the best down. The other properties are then those of the model to choose."""
        return self.result.models

    @property
    def gates(self) -> list[Gate]:
        return self.result.gates

    @property
    def verdict(self) -> str | None:
        return self.result.verdict

    @property
    def status(self) -> int:
        return GATE_NOT_MET if self.verdict == "fail" else WRITTEN

    def to_frame(self, table: str = "metrics") -> "pd.DataFrame":
        """One of the tables that `tables` writes, such as "classes", "slices", "gates" or "periods"."""
        import pandas as pd

        from reportgen.document.records import TABLES, records_of

        if table not in TABLES:
            raise InputError(f"There is no table {quoted(table)}. Choose from {listed(TABLES, len(TABLES))}.")
        return pd.DataFrame(records_of(self.result, table))

    def flat_metrics(self) -> dict[str, float]:
        """For an experiment tracker: "recall", "recall_low", "recall_high", "recall_change" and so on.

        Undefined figures are left out, and no key holds a user's text, which a tracker might refuse.
        """
        figures: dict[str, float | None] = {"cases": self.result.cases}
        for name, estimate in self.metrics.items():
            figures |= {name: estimate.value, f"{name}_low": estimate.low, f"{name}_high": estimate.high}
        if self.comparison:
            figures |= {f"{name}_change": change.value for name, change in self.comparison.metrics.items()}
        if self.verdict:
            figures["gates_met"] = self.verdict == "pass"
        return {name: float(figure) for name, figure in figures.items() if figure is not None}

    @cached_property
    def documents(self) -> "Documents":
        from reportgen.render.documents import Documents, draw_here

        return Documents(
            self.result,
            self._settings.templates,
            self._drawer or draw_here,
            self._assessment.reference_doc,
            self._press,
        )

    @naming_keywords()
    def save(self, *paths: StrPath) -> list[Path]:
        """Writes these files, or those in `output`, with any other files that the settings ask for."""
        return list(self.write([Path(path) for path in paths or self._settings.output]))

    def write(self, targets: list[Path]) -> dict[Path, bytes]:
        """As `save`, but returns what was written to each file."""
        return saving.save(self._assessment, self.documents, targets, self._settings, self._protected)

    def __repr__(self) -> str:
        return self.documents.terminal()

    def _repr_html_(self) -> str:
        from markupsafe import Markup

        # A frame keeps the report's styles and the notebook's apart.
        frame = Markup(
            '<iframe title="Evaluation report" sandbox="allow-downloads allow-scripts" '
            'style="width:100%;height:46em;border:0" srcdoc="{}"></iframe>'
        )
        return str(frame.format(self.documents.html().decode()))

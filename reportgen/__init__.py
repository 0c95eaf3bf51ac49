"""Turn a classifier's saved predictions into an evaluation report that explains itself."""

from reportgen.errors import InputError, ReportgenError
from reportgen.pipeline import Report, evaluate, open_result
from reportgen.version import __version__

__all__ = ["InputError", "Report", "ReportgenError", "__version__", "evaluate", "open_result"]

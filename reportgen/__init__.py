"""Turn a classifier's saved predictions into an evaluation report that explains itself."""

from reportgen.api.functions import compare, evaluate, open_result
from reportgen.errors import InputError, ReportgenError
from reportgen.report import Report
from reportgen.version import __version__

__all__ = ["InputError", "Report", "ReportgenError", "__version__", "compare", "evaluate", "open_result"]

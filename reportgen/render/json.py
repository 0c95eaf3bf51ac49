"""The result as JSON."""

import msgspec

from reportgen.core.result import Evaluation


def encoded(result: Evaluation) -> bytes:
    return msgspec.json.encode(result) + b"\n"

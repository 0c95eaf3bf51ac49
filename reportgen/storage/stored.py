"""Results that users keep: the JSON, also inside a PDF."""

import hashlib
import io
import logging
import re
from pathlib import Path

import msgspec

from reportgen.core.result import FORMAT, Evaluation, InputFile
from reportgen.errors import InputError

logging.getLogger("pypdf").addHandler(logging.NullHandler())  # A damaged PDF gets one message, our own.


class _Stamp(msgspec.Struct):
    format: int
    task: str


def _attached_result(content: bytes, name: str) -> bytes:
    import pypdf

    try:
        return pypdf.PdfReader(io.BytesIO(content)).attachments["result.json"][0]
    except (pypdf.errors.PyPdfError, LookupError, ValueError, TypeError, AttributeError):
        raise InputError(f"{name} has no reportgen result inside. Printing or editing a PDF can remove it.") from None


def read_result(path: Path) -> tuple[Evaluation, InputFile] | None:
    """None for a file that is no result, such as predictions saved as JSON."""
    if path.suffix.lower() not in (".json", ".pdf"):
        return None
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    text = (
        _attached_result(content, str(path)) if path.suffix.lower() == ".pdf" else content.removeprefix(b"\xef\xbb\xbf")
    )
    try:
        stamp = msgspec.json.decode(text, type=_Stamp)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        if not re.match(rb'\s*{\s*"format":\s*\d+,\s*"task"', text):
            return None
        stamp = _Stamp(FORMAT, "")
    if stamp.format > FORMAT:
        raise InputError(
            f"{path} is in result format {stamp.format}, and this version reads up to {FORMAT}. Upgrade reportgen."
        )
    try:
        result = msgspec.json.decode(text, type=Evaluation)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"{path} is a damaged result: {error}.") from None
    return result, InputFile("baseline", path.name, hashlib.sha256(content).hexdigest())

"""Limits that keep the code readable. ruff holds the rest."""

from radon.complexity import cc_visit
from radon.visitors import Function

from tests.support import ROOT

MOST_BRANCHES, MOST_FILES, LONGEST_LINE = 20, 14, 120


def files_in(*folders):
    paths = (path for folder in folders for path in (ROOT / folder).rglob("*"))
    return [path for path in paths if path.is_file() and "__pycache__" not in path.parts]


def test_no_function_has_too_many_branches():
    """Unlike ruff's count, this one includes conditional expressions, `and`, `or` and comprehensions."""
    blocks = [block for path in files_in("reportgen") if path.suffix == ".py" for block in cc_visit(path.read_text())]
    functions = [block for block in blocks if isinstance(block, Function)]
    assert functions and [function.name for function in functions if function.complexity > MOST_BRANCHES] == []


def test_no_folder_holds_too_many_files():
    folders = [path.parent for path in files_in("reportgen", "templates", "tests", "docs")]
    assert [folder for folder in set(folders) if folders.count(folder) > MOST_FILES] == []


def test_template_lines_are_short():
    lines = [(path.name, line) for path in files_in("templates") for line in path.read_text().splitlines()]
    assert lines and [(name, line) for name, line in lines if len(line) > LONGEST_LINE] == []

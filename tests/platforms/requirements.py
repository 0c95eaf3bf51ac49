"""Prints what `make test-lowest` or `make test-windows` installs, from pyproject.toml."""

import sys
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
needed = [line for line in project["dependencies"] if ";" not in line]
if sys.argv[1] == "lowest":
    # numpy>=1.26 becomes the last of 1.26.x, and jinja2>=3.1.6 that very version.
    print(*(line.replace(">=", "==") + (".*" if line.count(".") < 2 else "") for line in needed), sep="\n")
else:
    # pip goes by the system that it runs on, so it leaves out what only Windows needs.
    print(*needed, "colorama", "tzdata", "pytest", "hypothesis", sep="\n")

import re
import shlex

from reportgen.cli import main
from tests.support import ROOT, write

TUTORIAL = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")


def test_each_command_of_the_tutorial_prints_what_it_shows(capsys):
    for name, content in re.findall(r"(?s)Save this as `(.*?)`.*?```\w+\n(.*?)```", TUTORIAL):
        write(content, name)
    sessions = "".join(re.findall(r"(?s)```console\n(.*?)```", TUTORIAL))
    steps = [step.partition("\n") for step in re.split(r"(?m)^\$ ", sessions)[1:]]
    assert len(steps) == 5
    status = None
    for command, _, shown in steps:
        if command == "echo $?":
            assert status == int(shown)
            continue
        status = main(shlex.split(command)[1:])
        pieces = (re.escape(" ".join(piece.split())) for piece in shown.split("...\n"))
        assert re.fullmatch(".*".join(pieces), " ".join(capsys.readouterr().out.split())), command

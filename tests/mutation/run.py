"""Breaks a copy of the code in many small ways, and counts how many the tests notice. `make mutants` runs it."""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from functools import partial
from pathlib import Path

import libcst
from mutmut.mutation.data import SourceFileMutationData
from mutmut.mutation.diff_apply import get_diff_for_mutant
from mutmut.mutation.file_mutation import mutate_file_contents
from mutmut.stats import status_by_exit_code
from mutmut.utils.format_utils import get_mutant_name

from tests.mutation.targets import FAULTS, GROUPS, ROOT

COPY = ROOT / ".mutants"
MUTATED = COPY / "mutants"
LEAST_KILLED = 0.9
PYTEST_OPTIONS = ["--noconftest", "--assert=plain", "--tb=no", "-p", "no:cacheprovider"]
ENVIRONMENT = os.environ | {"PYTHONPATH": "", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "OPENBLAS_NUM_THREADS": "1"}


class Undecorate(libcst.CSTTransformer):
    """mutmut skips decorated functions, so `@property def f` becomes `def f` and then `f = property(f)`."""

    def leave_FunctionDef(self, _, function):
        names = [libcst.Module([]).code_for_node(one.decorator) for one in function.decorators]
        if names in (["staticmethod"], ["classmethod"]):
            return function
        # A cache filled before mutmut forks would hide every mutant of its function.
        kept = [name for name in reversed(names) if name != "cache"]
        applied = [libcst.parse_statement(f"{function.name.value} = {name}({function.name.value})") for name in kept]
        return libcst.FlattenSentinel([function.with_changes(decorators=[]), *applied])


def copy_project():
    shutil.rmtree(COPY, ignore_errors=True)
    for folder in ("reportgen", "tests"):
        shutil.copytree(ROOT / folder, COPY / folder, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", COPY)


def with_fault(fault):
    source = (ROOT / "reportgen/core" / fault.file).read_text()
    if source.count(fault.old) != 1:
        sys.exit(f"{fault.name}: {fault.old!r} must occur once in {fault.file}. Mend tests/mutation/targets.py.")
    faulty = source.replace(fault.old, fault.new)
    compile(faulty, fault.file, "exec")
    return faulty


def run_tests(folder, tests, **variables):
    # Without -B, a fault of the same length written in the same second would run the last one's bytecode.
    command = [sys.executable, "-B", "-m", "pytest", "-x", *PYTEST_OPTIONS, *tests]
    return subprocess.run(command, cwd=folder, env=ENVIRONMENT | variables, capture_output=True).returncode


def is_noticed(fault, tests):
    path = COPY / "reportgen/core" / fault.file
    sound = path.read_text()
    path.write_text(with_fault(fault))
    status = run_tests(COPY, tests)
    path.write_text(sound)
    return status == 1


def sample_of(modules, share):
    """The names of a random share of the mutants, and the same ones in every run on the same code."""
    with chdir(COPY):
        mutated = {module: mutate_file_contents(module, Path(module).read_text()) for module in modules}
    names = [get_mutant_name(Path(module), name) for module, file in mutated.items() for name in file.mutant_names]
    print(f"Trying {share:.0%} of {len(names):,} mutants", flush=True)
    return random.Random(0).sample(names, round(share * len(names)))


def run_mutmut(modules, tests, processes, share):
    for path in (COPY / module for module in modules):
        path.write_text(libcst.parse_module(path.read_text()).visit(Undecorate()).code)
    settings = {
        "source_paths": ["reportgen"],
        "only_mutate": modules,
        "pytest_add_cli_args": PYTEST_OPTIONS,
        "pytest_add_cli_args_test_selection": tests,
        "use_git_change_detection": False,
    }
    with (COPY / "pyproject.toml").open("a") as file:
        file.write("\n[tool.mutmut]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items()))
    command = [Path(sys.executable).with_name("mutmut"), "run", f"--max-children={processes}"]
    subprocess.run(command + (sample_of(modules, share) if share < 1 else []), cwd=COPY, env=ENVIRONMENT, check=True)
    if run_tests(MUTATED, tests):
        sys.exit(f"The tests fail in {MUTATED} with no mutant active.")


def is_killed(mutant, status, tests):
    """mutmut imports the code before it mutates, so a function that only runs on import needs a fresh process."""
    if status == "no tests":
        return run_tests(MUTATED, tests, MUTANT_UNDER_TEST=mutant) != 0
    return status in ("killed", "timeout")


def survivors_of(module, tests, processes):
    """Their descriptions, and the number of mutants."""
    with chdir(COPY):
        results = SourceFileMutationData(path=Path(module))
        results.load()
        codes = results.exit_code_by_key
        statuses = {name: status_by_exit_code[code] for name, code in codes.items() if code is not None}
        with ThreadPoolExecutor(processes) as pool:
            killed = pool.map(partial(is_killed, tests=tests), statuses, statuses.values())
        alive = [name for name, was_killed in zip(statuses, killed, strict=True) if not was_killed]
        return [f"{name}\n{changed_lines(name, module)}" for name in alive], len(statuses)


def changed_lines(mutant, module):
    lines = get_diff_for_mutant(mutant, path=module).splitlines()[2:]
    return "\n".join(f"    {line[0]} {line[1:].strip()}" for line in lines if line.startswith(("-", "+")))


def mutate(group, only, processes, share):
    """Each module's survivors and number of mutants, and whether each of its named faults was noticed."""
    modules = [module for module in group.modules if not only or Path(module).stem in only]
    if not modules:
        return {}, {}
    copy_project()
    faults = [fault for fault in FAULTS if f"reportgen/core/{fault.file}" in modules]
    # A constant of the statistics may show only in a verdict.
    every_test = list(dict.fromkeys(test for one in (group, *GROUPS) for test in one.tests))
    noticed = {fault.name: is_noticed(fault, every_test) for fault in faults}
    run_mutmut(modules, group.tests, processes, share)
    return {module: survivors_of(module, group.tests, processes) for module in modules}, noticed


def report(found):
    """Prints the survivors and then the figures, and returns the share killed."""
    everyone = [one for survivors, _ in found.values() for one in survivors]
    total = sum(number for _, number in found.values())
    print(*everyone, "", sep="\n")
    for name, (survivors, number) in (found | {"all": (everyone, total)}).items():
        print(f"{name:55} {number - len(survivors):5}/{number:<5} {1 - len(survivors) / max(number, 1):.1%} killed")
    return 1 - len(everyone) / total


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="names of modules, such as costs; all by default")
    parser.add_argument("--processes", type=int, default=os.cpu_count())
    parser.add_argument("--share", type=float, default=1.0, help="try a random share of the mutants, such as 0.2")
    asked = parser.parse_args()
    if unknown := set(asked.only) - {Path(module).stem for group in GROUPS for module in group.modules}:
        parser.error(f"not in tests/mutation/targets.py: {', '.join(unknown)}")
    for fault in FAULTS:
        with_fault(fault)

    found, noticed = {}, {}
    for group in GROUPS:
        modules, faults = mutate(group, asked.only, asked.processes, asked.share)
        found |= modules
        noticed |= faults
    killed = report(found)
    print(f"\nNamed faults: {sum(noticed.values())}/{len(noticed)} killed")
    failures = [f"No test notices: {name}" for name in noticed if not noticed[name]]
    if killed < LEAST_KILLED:
        failures.append(f"Under {LEAST_KILLED:.0%} of the mutants were killed.")
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()

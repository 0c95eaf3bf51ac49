PYTHON ?= python3
BIN := .venv/bin
WINDOWS := $(CURDIR)/build/windows
LOANS := --model 'Loan default model' --history demo/history

.PHONY: demo test test-cluster test-lowest test-windows keywords bench simulate mutants system

# Status 3 is expected: the virus sample misses a release criterion on purpose.
demo: .venv/installed system
	$(BIN)/reportgen report samples/loans/release-1.csv $(LOANS) --model-version 1 --date 2026-07-01 -o demo/loans-1.json >/dev/null
	$(BIN)/reportgen report samples/loans/release-2.csv $(LOANS) --model-version 2 --date 2026-10-01 -o demo/loans-2.json >/dev/null
	$(BIN)/reportgen batch samples/jobs.toml || test $$? = 3

test: .venv/installed
	@sh .ci/system-packages browser
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy
	$(BIN)/pytest -q -n auto

test-cluster: .venv/installed
	$(BIN)/pip install -q -c constraints.txt -e '.[dask,spark]'
	$(BIN)/pytest -q -m cluster

test-lowest: system
	$(PYTHON) -m venv build/lowest
	$(PYTHON) tests/platforms/requirements.py lowest > build/lowest.txt
	build/lowest/bin/pip install -q -c build/lowest.txt -e '.[dev]'
	rm -rf build/lowest/lib/python*/site-packages/reportgen
	build/lowest/bin/pytest -q -n auto

# Needs wine and micromamba. Python 3.12 does not run under Debian 12's Wine, and none writes to a file there.
test-windows: SHELL := bash -o pipefail
test-windows: .venv/installed
	test -e $(WINDOWS)/python.exe || micromamba create -q -y -p $(WINDOWS) --platform win-64 -c conda-forge python=3.11
	$(BIN)/python tests/platforms/requirements.py windows > build/windows.txt
	$(BIN)/pip install -q -U --platform win_amd64 --python-version 3.11 --only-binary=:all: \
		--target $(WINDOWS)/Lib/site-packages -c constraints.txt -r build/windows.txt
	WINEDEBUG=-all WINEDLLOVERRIDES=ucrtbase=n,b PYTHONPATH='Z:$(CURDIR)' wine $(WINDOWS)/python.exe \
		-m pytest -q -p no:cacheprovider tests/platforms/test_any_system.py tests/render/test_word.py tests/watch -k 'not pdf' \
		2>&1 | cat

keywords: .venv/installed
	$(BIN)/python -m tests.api.typed_keywords
	$(BIN)/ruff format -q reportgen/api/typed.py

bench: .venv/installed system
	$(BIN)/python -m tests.bench.peers
	$(BIN)/python -m tests.bench.features

simulate: .venv/installed
	$(BIN)/python -m tests.simulation.run

# MUTATE='costs curves' runs some modules only, and MUTATE='--share 0.2' a random fifth of the mutants.
mutants: .venv/installed
	$(BIN)/pip install -q -c constraints.txt -e '.[mutants]'
	rm -rf .venv/lib/python*/site-packages/reportgen
	$(BIN)/python -m tests.mutation.run $(MUTATE)

system:
	@sh .ci/system-packages

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c constraints.txt -e '.[dev]'
	@# An editable install copies the templates. A checkout uses its own.
	rm -rf .venv/lib/python*/site-packages/reportgen
	$(BIN)/python -m compileall -q reportgen
	touch $@

PYTHON ?= python3
BIN := .venv/bin
LOANS := --model 'Loan default model' --history demo/history

.PHONY: demo test test-cluster bench simulate mutants system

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

bench: .venv/installed system
	$(BIN)/python -m tests.bench.peers
	$(BIN)/python -m tests.bench.features

simulate: .venv/installed
	$(BIN)/python -m tests.simulation.run

# MUTATE='costs curves' runs some modules only.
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

# Needs only python3 and make. `make reproduce ARGS="--jobs 8"` passes options on.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: demo data reproduce results test lint bench

demo: $(VENV)/.cgpfc
	$(BIN)/cgpfc run demo $(ARGS)

data: $(VENV)/.cgpfc
	$(BIN)/cgpfc datasets --fetch

reproduce: $(VENV)/.cgpfc
	$(BIN)/cgpfc run tran batur batur-as-published $(ARGS)

results: reproduce
	$(BIN)/cgpfc run tran-ablation batur-readings beyond transfer $(ARGS)

test: $(VENV)/.dev
	$(BIN)/python -m pytest -n auto $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.bench
	$(BIN)/python -m benchmarks $(ARGS)

$(VENV)/.cgpfc: pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(INSTALL) -e .
	touch $@

$(VENV)/.dev $(VENV)/.bench: $(VENV)/.%: $(VENV)/.cgpfc
	$(INSTALL) -e ".[$*]"
	touch $@

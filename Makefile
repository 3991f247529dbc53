PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
PIP := $(BIN)/python -m pip install --quiet
# The Spark tests run too with: make test EXTRAS=serve,spark
# Those of database servers with: .ci/with-databases make test EXTRAS=serve,sql
EXTRAS ?= serve

.PHONY: demo test lint bench-tools

demo: $(VENV)/installed
	@$(BIN)/hotterms demo

test: $(VENV)/tools-$(EXTRAS)
	$(BIN)/python -m pytest

lint: $(VENV)/tools-serve,spark,sql
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench-tools: $(VENV)/installed
	$(PIP) --editable ".[serve]" --group bench

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(PIP) "pip>=25.1"
	$(PIP) --editable .
	@touch $@

$(VENV)/tools-%: $(VENV)/installed
	$(PIP) --editable ".[$*]" --group test --group lint
	@touch $@

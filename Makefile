PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
TASKS ?= data/*.jsonl

.PHONY: demo test test-real test-all lint bench

demo: $(INSTALLED)
	$(BIN)/askgate demo

test: $(INSTALLED)-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4

test-real: $(INSTALLED)-real
	$(BIN)/pytest -m real

test-all: test test-real

lint: $(INSTALLED)-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: $(INSTALLED)-bench
	$(BIN)/python benchmarks/speed.py $(TASKS)
	$(BIN)/python benchmarks/retrieval.py
	$(BIN)/python benchmarks/memory.py
	$(BIN)/python benchmarks/memory.py --tasks data/pairs.jsonl --every 3

$(BIN)/pip:
	$(PYTHON) -m venv .venv

$(INSTALLED): pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(INSTALLED)-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[$*]"
	@touch $@ $(INSTALLED)

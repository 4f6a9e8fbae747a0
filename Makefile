PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
# Most of what is installed is never imported, so a module is compiled on its first use, and kept.
unexport PYTHONDONTWRITEBYTECODE
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --no-compile
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --durations 10
TASKS ?= data/*.jsonl
OWN_TASKS := $(filter-out %-heldout.jsonl,$(wildcard data/*.jsonl data/runs/*.jsonl))

.PHONY: demo test test-real test-all lint bench scorer

demo: $(INSTALLED)
	$(BIN)/askgate demo

test: $(INSTALLED)-dev
	$(PYTEST) --junitxml=build/offline.xml

# A file stays with one worker, which sets up its server once. Each worker has one core for its models.
test-real: $(INSTALLED)-real
	OMP_NUM_THREADS=1 $(PYTEST) --dist loadfile -m real --junitxml=build/real.xml

test-all: test test-real
	$(BIN)/python scripts/find_unrun_tests.py tests build/offline.xml build/real.xml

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

scorer: $(INSTALLED)
	$(BIN)/askgate refit $(OWN_TASKS) $(foreach file,$(OWN_TASKS),--source own=$(file)) $(SOURCES) \
		--out askgate/evidence/scorer.json

$(BIN)/pip:
	$(PYTHON) -m venv .venv

$(INSTALLED): pyproject.toml | $(BIN)/pip
	$(INSTALL) --editable .
	@touch $@

$(INSTALLED)-%: pyproject.toml | $(BIN)/pip
	$(INSTALL) --editable ".[$*]"
	@touch $@ $(INSTALLED)

PYTHON ?= python3
VENV ?= .venv
TASK ?= craft an iron pickaxe
SEED ?= 7

BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed
TOO_OLD := Optimus needs Python 3.14 or newer. Name one, as in: make demo PYTHON=python3.14

.PHONY: demo install minedojo test lint bench

demo: install
	$(BIN)/optimus run "$(TASK)" --seed $(SEED)

test: $(INSTALLED)-dev
	$(BIN)/pytest

lint: $(INSTALLED)-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: install
	$(BIN)/python benchmarks/commands.py

install: $(INSTALLED)

minedojo: $(INSTALLED)-minedojo

$(INSTALLED): pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	@touch $@

$(INSTALLED)-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable '.[dev]'
	@touch $@ $(INSTALLED)

# MineDojo pins a gym that no longer installs, so the extra names what it needs and its own list is ignored.
$(INSTALLED)-minedojo: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable '.[minedojo]'
	$(BIN)/pip install --no-deps minedojo==0.1
	@touch $@ $(INSTALLED)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14))' || { echo "$(TOO_OLD)" >&2; exit 1; }
	$(PYTHON) -m venv $(VENV)

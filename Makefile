PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
TORCH_CPU := $(shell grep '^torch==' constraints.txt)+cpu
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu

.PHONY: install install-torch demo ui test test-quick test-soak test-cluster lint bench bench-quick docs pictures constraints

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(0 if (3, 11) <= sys.version_info < (3, 14) else "footy needs Python 3.11 to 3.13. Name one with: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(MAKE) install-torch
	$(BIN)/python -m pip install --constraint constraints.txt --editable '.[dev]'
	touch $@

# On Linux the default torch is the CUDA build, 2.7 GB. pip's configured sources are tried first for the CPU build.
install-torch:
ifeq ($(shell uname -s),Linux)
	$(BIN)/python -m pip install --no-deps '$(TORCH_CPU)' 2>/dev/null \
	  || $(BIN)/python -m pip install --no-deps --index-url '$(TORCH_INDEX)' '$(TORCH_CPU)'
endif

demo: install
	$(BIN)/footy demo

ui: install
	$(BIN)/footy --demo ui

test: install
	$(BIN)/pytest --numprocesses 2 --dist loadfile

test-quick: install
	$(BIN)/pytest -m 'not slow and not cluster and not soak' --numprocesses 2 --dist loadfile

test-soak: install
	$(BIN)/pytest -m soak --numprocesses 2 --dist loadfile

test-cluster: install
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[celery]'
	$(BIN)/pytest -m cluster

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench-quick: install
	$(BIN)/python -m benchmarks quick

bench: install
	$(BIN)/python -m benchmarks $(ONLY)

docs: install
	$(BIN)/python scripts/table_docs.py > docs/tables.md

pictures: demo
	$(BIN)/python -m scripts.readme_pictures docs/pictures

constraints:
	$(BIN)/python -m pip list --format freeze --exclude footy --exclude pip | sed 's/+cpu$$//' > constraints.txt

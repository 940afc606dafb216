PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup build lint test bench test-install test-spark

setup: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit("bateia needs Python 3.11 or later." if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

build: setup
	$(BIN)/bateia build

# sqlfluff's dbt templater opens the warehouse, and would crash on one that is in use.
lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	BATEIA_WAREHOUSE=:memory: $(BIN)/sqlfluff lint models tests analyses

test: lint
	$(BIN)/pytest -n auto --dist loadfile

test-install: setup
	$(BIN)/pytest -m install tests/python/test_install.py

# For example: make bench ARGS='--orders 1000000', or ARGS='--data-dir ~/Downloads/olist'.
bench: setup
	$(BIN)/python scripts/benchmark.py $(ARGS)

# Needs Java 17. It also runs the tests of object storage, which `make test` skips without their extras.
test-spark: setup
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[spark,s3,s3-test]'
	$(BIN)/pytest -m 'spark or s3'

PYTHON ?= python3
BIN = .venv/bin

.PHONY: demo test lint bench docs constraints

demo: .venv/ready
	@$(BIN)/helen demo

test: .venv/ready
	$(BIN)/pytest

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/ready
	$(BIN)/python -m benchmarks --audio "$(AUDIO)" $(ONLY)

docs: .venv/ready
	$(BIN)/python -m helen.handlers.manual > docs/commands.md
	$(BIN)/helen schema > config/helen.schema.json

constraints: .venv/ready
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --no-header --no-annotate \
		--quiet --output-file constraints.txt

.venv/ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	@echo "Installing Helen into .venv"
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@

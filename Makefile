ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif
READY := .venv/ready

.PHONY: demo test test-browser test-install lint bench docs

demo: $(READY)
	$(BIN)/metaballs render --frames 300 out.gif

test: $(READY)
	$(BIN)/python -m compileall -q metaballs_cli
	$(BIN)/pytest -q -n auto

# Needs Chromium on PATH, or CHROMIUM set to a Chrome-like browser.
test-browser: $(READY)
	$(BIN)/pip install -q -e ".[browser]"
	npm install --silent --no-save --ignore-scripts --prefix $(BIN)/.. lottie-web@5
	LOTTIE_WEB=$(abspath $(BIN)/../node_modules/lottie-web/build/player/lottie.min.js) $(BIN)/pytest -q -m browser

test-install: $(READY)
	$(BIN)/pytest -q -m install

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: $(READY)
	$(BIN)/pip install -q -e ".[bench]"
	$(BIN)/python benchmarks/run.py

# The settings reference, the gallery and every picture.
docs: $(READY)
	$(BIN)/python docs/generate.py

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e ".[dev]"
	$(BIN)/python -m compileall -q metaballs_cli
	$(BIN)/python -c "open('$@', 'w').close()"

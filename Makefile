PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable
KERNELS := $(shell grep -rlE '@(kernel|inlined)' src/paraph --include='*.py')

.PHONY: setup demo serve test bench accuracy

setup: $(VENV)/core.stamp $(VENV)/kernels.stamp

demo: setup
	$(BIN)/paraph demo

serve: setup $(VENV)/server.stamp
	$(BIN)/paraph serve --open

test: setup $(VENV)/dev.stamp node_modules/.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	node_modules/.bin/eslint src
	node_modules/.bin/prettier --check --log-level=warn 'src/**/*.{js,ts}'
	$(BIN)/mypy
	$(BIN)/pytest --numprocesses=2 --dist=loadfile

bench: setup $(VENV)/dev.stamp
	$(BIN)/python benchmarks/speed.py

accuracy: setup $(VENV)/dev.stamp
	$(BIN)/python benchmarks/accuracy.py
	$(BIN)/python benchmarks/ablation.py
	$(BIN)/python benchmarks/daily_use.py
	$(BIN)/python benchmarks/scan_accuracy.py
	$(BIN)/python benchmarks/review_band.py
	$(BIN)/python benchmarks/documents.py

$(VENV)/core.stamp: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) .
	@touch $@

$(VENV)/server.stamp: $(VENV)/core.stamp
	$(INSTALL) '.[server]'
	@touch $@

$(VENV)/dev.stamp: $(VENV)/core.stamp
	$(INSTALL) '.[dev]'
	@touch $@

node_modules/.stamp: package-lock.json
	npm ci --silent
	@touch $@

# Numba's cache does not notice a change to a helper in another file than the kernel's.
$(VENV)/kernels.stamp: src/paraph/_support/compiling.py $(KERNELS) | $(VENV)/core.stamp
	@find src -name '*.nb[ic]' -delete
	@touch $@

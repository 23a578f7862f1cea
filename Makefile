PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable
TESTS ?= --numprocesses=2 --dist=loadfile
KERNELS := $(shell grep -rl '_support.compiling import' src/paraph --include='*.py')

.PHONY: setup demo serve docs lint compiled test test-lowest bench accuracy

setup: $(VENV)/core.stamp $(VENV)/kernels.stamp

demo: setup
	$(BIN)/paraph demo

serve: setup $(VENV)/server.stamp
	$(BIN)/paraph serve --open

docs: $(VENV)/dev.stamp
	$(BIN)/mkdocs build

lint: docs node_modules/.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	node_modules/.bin/eslint src
	node_modules/.bin/prettier --check --log-level=warn 'src/**/*.{js,ts}'
	$(BIN)/mypy

# Or else each worker of the tests, and each command that they run, would compile for itself.
compiled: setup
	$(BIN)/python -m compileall -q src
	$(BIN)/paraph demo >/dev/null

test: setup $(VENV)/dev.stamp
	$(MAKE) --jobs=2 lint compiled
	$(BIN)/pytest $(TESTS)

# The suite on the oldest release of each dependency that pyproject.toml allows.
test-lowest: $(VENV)/dev.stamp
	$(PYTHON) -m venv --clear build/lowest
	$(BIN)/uv pip compile --quiet --no-deps --no-annotate --resolution lowest-direct pyproject.toml \
		$(addprefix --extra=,cluster documents postgres server train) \
		| sed 's/\[.*\]//' > build/lowest/pins.txt
	build/lowest/bin/pip install --quiet --constraint build/lowest/pins.txt --editable '.[dev]'
	NUMBA_CACHE_DIR=$(CURDIR)/build/lowest/kernels build/lowest/bin/pytest \
		-p no:schemathesis -W ignore::DeprecationWarning $(TESTS)

bench: compiled $(VENV)/dev.stamp
	$(BIN)/python benchmarks/speed.py

accuracy: setup $(VENV)/dev.stamp
	$(BIN)/pytest -m slow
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

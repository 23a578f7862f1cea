PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable
KERNELS := $(wildcard $(addprefix src/paraph/,dtw/*.py ink/*.py methods/default/*.py))

.PHONY: setup demo test bench accuracy

setup: $(VENV)/core.stamp $(VENV)/kernels.stamp

demo: setup
	$(BIN)/paraph demo

test: setup $(VENV)/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest

bench: setup $(VENV)/dev.stamp
	$(BIN)/python benchmarks/dtw.py
	$(BIN)/python benchmarks/verification.py

accuracy: setup
	$(BIN)/python benchmarks/accuracy.py
	$(BIN)/python benchmarks/ablation.py

$(VENV)/core.stamp: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) .
	@touch $@

$(VENV)/dev.stamp: $(VENV)/core.stamp
	$(INSTALL) '.[dev]'
	@touch $@

# Numba's cache does not notice a change to a helper in another file than the kernel's.
$(VENV)/kernels.stamp: src/paraph/compiling.py $(KERNELS) | $(VENV)/core.stamp
	@find src -name '*.nb[ic]' -delete
	@touch $@

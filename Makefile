PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
PARALLEL := --numprocesses auto --maxprocesses 4 --dist worksteal
# The solver is among these because a stale compiled module would hide an edit to its source.
INSTALL_INPUTS := pyproject.toml constraints.txt $(wildcard setup.py) \
	$(foreach pxd,$(wildcard service/seahaven_towers/solver/*.pxd),$(pxd) $(wildcard $(pxd:.pxd=.py)))

# The tests start many servers, and each would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-long lint spec

run: .venv/installed
	$(BIN)/seahaven-towers serve $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest $(PARALLEL) $(ARGS)

test-long: .venv/installed-dev
	$(BIN)/pytest $(PARALLEL) --full --long tests/faults tests/inputs \
		tests/web/test_quick_input.py $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

spec: .venv/installed
	$(BIN)/seahaven-towers openapi > .venv/openapi.yaml
	mv .venv/openapi.yaml openapi.yaml

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: $(INSTALL_INPUTS) | $(BIN)/python
	$(INSTALL) -e .
	@touch $@

.venv/installed-dev: $(INSTALL_INPUTS) | $(BIN)/python
	$(INSTALL) -e '.[dev]'
	@touch $@ .venv/installed

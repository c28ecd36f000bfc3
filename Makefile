PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
PARALLEL := --numprocesses auto --maxprocesses 4 --dist worksteal
# The solver is among these because a stale compiled module would hide an edit to its source.
INSTALL_INPUTS := pyproject.toml constraints.txt $(wildcard setup.py) \
	$(foreach pxd,$(wildcard service/seahaven_towers/solver/*.pxd),$(pxd) $(wildcard $(pxd:.pxd=.py)))

KIT_TYPES := service/seahaven_towers/kit/types

# The tests start many servers, and each would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-long lint spec types

run: .venv/installed
	$(BIN)/seahaven-towers serve $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest $(PARALLEL) $(ARGS)

test-long: .venv/installed-dev
	$(BIN)/pytest $(PARALLEL) --full --long tests/faults tests/inputs \
		tests/kit/test_rules.py tests/web/test_quick_input.py $(ARGS)

lint: .venv/installed-dev node_modules/.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx biome ci --error-on-warnings
	npx tsc -p tsconfig.page.json
	$(MAKE) types KIT_TYPES=build/types
	diff -r build/types $(KIT_TYPES)

spec: .venv/installed
	$(BIN)/seahaven-towers openapi > .venv/openapi.yaml
	mv .venv/openapi.yaml openapi.yaml

# The kit's type declarations: the API's shapes from openapi.yaml, and the rest from its JSDoc.
types: .venv/installed node_modules/.installed
	rm -rf $(KIT_TYPES) && mkdir -p $(KIT_TYPES)
	$(BIN)/python -c 'import json, sys, yaml; \
		json.dump(yaml.safe_load(sys.stdin) | {"paths": {}}, sys.stdout)' < openapi.yaml | \
		npx openapi-typescript --root-types --root-types-no-schema-prefix \
		--default-non-nullable=false > $(KIT_TYPES)/api.d.ts
	npx tsc --outDir $(KIT_TYPES)

node_modules/.installed: package.json
	npm install --silent
	@touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: $(INSTALL_INPUTS) | $(BIN)/python
	$(INSTALL) -e .
	@touch $@

.venv/installed-dev: $(INSTALL_INPUTS) | $(BIN)/python
	$(INSTALL) -e '.[dev]'
	@touch $@ .venv/installed

PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
PARALLEL := --numprocesses auto --maxprocesses 4 --dist worksteal
# The solver is among these because a stale compiled module would hide an edit to its source.
INSTALL_INPUTS := pyproject.toml client/pyproject.toml constraints.txt $(wildcard setup.py) \
	$(foreach pxd,$(wildcard service/seahaven_towers/solver/*.pxd),$(pxd) $(wildcard $(pxd:.pxd=.py)))

KIT_TYPES := kit/types/api.d.ts
KIT_BUNDLE := service/seahaven_towers/kit_bundle
KIT_ROUTES := kit/client/guarded-routes.js
KIT_VARIANTS := kit/rules/variants.js
CLIENT_TYPES := client/seahaven/api.py

# The tests start many servers, and each would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-long lint spec types bundle

run: .venv/installed
	$(BIN)/seahaven-towers serve $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest $(PARALLEL) $(ARGS)

test-long: .venv/installed-dev node_modules/.installed
	$(BIN)/pytest $(PARALLEL) --full --long tests/faults tests/inputs \
		tests/kit/test_rules.py tests/kit/test_client.py tests/web/test_quick_input.py $(ARGS)

lint: .venv/installed-dev node_modules/.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx biome ci --error-on-warnings
	npx tsc -p kit --noEmit
	npx tsc -p tsconfig.page.json
	mkdir -p build
	$(MAKE) types bundle KIT_TYPES=build/api.d.ts KIT_BUNDLE=build/bundle \
		CLIENT_TYPES=build/api.py KIT_ROUTES=build/routes.js KIT_VARIANTS=build/variants.js
	diff build/variants.js $(KIT_VARIANTS)
	diff build/routes.js $(KIT_ROUTES)
	diff build/api.py $(CLIENT_TYPES)
	diff build/api.d.ts $(KIT_TYPES)
	diff -rq build/bundle $(KIT_BUNDLE)

spec: .venv/installed
	$(BIN)/seahaven-towers openapi > .venv/openapi.yaml
	mv .venv/openapi.yaml openapi.yaml

# The API's shapes and routes from openapi.yaml, for the two clients, and the variants for the kit.
types: .venv/installed-dev node_modules/.installed
	$(BIN)/python -c 'import json, sys, yaml; \
		json.dump(yaml.safe_load(sys.stdin) | {"paths": {}}, sys.stdout)' < openapi.yaml | \
		npx openapi-typescript --root-types --root-types-no-schema-prefix \
		--default-non-nullable=false > $(KIT_TYPES)
	$(BIN)/python scripts/list_guarded_routes.py > $(KIT_ROUTES)
	$(BIN)/python scripts/describe_variants.py > $(KIT_VARIANTS)
	PATH=$(CURDIR)/$(BIN):$$PATH datamodel-codegen --output $(CLIENT_TYPES)

# What a server sends as the kit. It is committed, so that a server needs no Node.js.
bundle: node_modules/.installed
	rm -rf $(KIT_BUNDLE)
	npx esbuild kit/seahaven.js kit/client.js kit/rules.js --outdir=$(KIT_BUNDLE) \
		--bundle --splitting --format=esm --minify --log-level=warning

node_modules/.installed: package.json
	npm install --silent
	@touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: $(INSTALL_INPUTS) | $(BIN)/python
	$(INSTALL) -e . -e ./client
	@touch $@

.venv/installed-dev: $(INSTALL_INPUTS) | $(BIN)/python
	$(INSTALL) -e '.[dev]' -e './client[mcp]'
	@touch $@ .venv/installed

# Each target first sets up what it needs: the Python environment in VENV, then the pages.
PYTHON ?= python3
VENV ?= .venv
ARGS ?=
QUICK := -m "not slow" --numprocesses=2 --dist=loadgroup --durations=10

BIN := $(abspath $(VENV))/bin
INSTALLED := $(VENV)/.karyo-installed
MODULES := frontend/node_modules/.package-lock.json
PAGES := karyo/static/index.html
# Node.js comes from pip too, so the environment goes first on the path.
NPM := cd frontend && PATH="$(BIN):$$PATH" npm
# Checks read the settings, which must not touch anyone's real data.
SCRATCH := $(abspath $(VENV))/scratch
CHECK := KARYO_DATA_DIR="$(SCRATCH)" DATABASE_URL= PATH="$(BIN):$$PATH"

.PHONY: run test bench lint types pages wheel schema

run: pages
	"$(BIN)/karyo" serve --open $(ARGS)

test: pages
	"$(BIN)/pytest" $(or $(ARGS),$(QUICK))

bench: pages
	"$(BIN)/pytest" --capture=no $(or $(ARGS),tests/benchmarks)

lint: schema $(MODULES)
	$(CHECK) ruff check
	$(CHECK) ruff format --check
	$(CHECK) lint-imports
	$(CHECK) mypy
	$(CHECK) python manage.py makemigrations --check --dry-run
	$(NPM) run types -- "$(SCRATCH)/schema.yaml" --check
	$(NPM) run check

types: schema $(MODULES)
	$(NPM) run types -- "$(SCRATCH)/schema.yaml"

wheel: $(INSTALLED)
	"$(BIN)/pip" wheel --no-deps --wheel-dir dist .

pages: $(INSTALLED) $(PAGES)

schema: $(INSTALLED)
	$(CHECK) python manage.py spectacular --validate --fail-on-warn --file "$(SCRATCH)/schema.yaml"

$(INSTALLED): pyproject.toml
	test -x "$(BIN)/pip" || $(PYTHON) -m venv "$(VENV)"
	"$(BIN)/pip" install --disable-pip-version-check --editable ".[dev]"
	touch "$@"

$(MODULES): frontend/package-lock.json | $(INSTALLED)
	$(NPM) ci

$(PAGES): $(MODULES) $(shell find frontend -name node_modules -prune -o -type f -print)
	$(NPM) run build

PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench soak screenshot

demo: .venv/.installed
	@folder=$$(mktemp -d)/demo && mkdir -p $$folder/.claude/plans && \
	cp contrib/examples/billing-queue.plan.md $$folder/.claude/plans && \
	cd $$folder && "$(CURDIR)/$(BIN)/plancanvas" review

# Two processes: pytest-tornasync cannot share a thread with Playwright.
test: lint
	$(BIN)/pytest -q --ignore=tests/browser
	$(BIN)/pytest -q tests/browser

lint: .venv/.development node_modules
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	npx biome ci --error-on-warnings
	npx tsc

bench: .venv/.development
	$(BIN)/python -m contrib.bench $(ARGS)

soak: .venv/.development
	$(BIN)/python -m contrib.soak $(ARGS)

screenshot: .venv/.development
	$(BIN)/python -m contrib.screenshot

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/pip install --quiet --editable .
	@touch $@

# Node first, since the install bundles Mermaid with it.
.venv/.development: pyproject.toml | .venv/pyvenv.cfg
	contrib/install-tool.sh npm nodejs npm
	$(BIN)/pip install --quiet --editable '.[dev]'
	command -v google-chrome || contrib/install-tool.sh chromium chromium || $(BIN)/playwright install --with-deps chromium
	@touch $@ .venv/.installed

node_modules: package-lock.json | .venv/.development
	npm ci --no-audit --no-fund
	@touch $@

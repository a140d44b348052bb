PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)
NOTEBOOKS ?= $(wildcard book/*.ipynb book/reference/*.ipynb)
PYTHON_READY := .venv/.ready
LOWEST := .venv/lowest
NODE_READY := node_modules/.ready

.PHONY: book test test-lowest bench lint lab bundles notebooks format pin clean
.NOTPARALLEL:

book: $(PYTHON_READY) $(NODE_READY)
	$(BIN)/jupyter-book build . --all --warningiserror --keep-going --quiet
	@echo "Open file://$(CURDIR)/_build/html/index.html"

test: lint book
	$(BIN)/python tools/browser.py
	$(BIN)/pytest --nbval tests mdscore $(NOTEBOOKS)

# Only the project's own dependencies are held down. The tools that run the tests may be of any version.
test-lowest: $(PYTHON_READY) $(NODE_READY)
	$(BIN)/pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip compile pyproject.toml --extra all --resolution lowest-direct --no-deps --quiet --output-file $(LOWEST)/pins.txt
	$(BIN)/uv pip install --quiet --python $(LOWEST) --constraint $(LOWEST)/pins.txt --editable ".[all]" \
		distributed hypothesis networkx openpyxl playwright psutil pytest scikit-bio
	$(BIN)/python tools/browser.py
	$(LOWEST)/bin/python -m pytest tests --ignore tests/book --ignore tests/packaging --ignore tests/benchmarks -k "not jupyterlab"

bench: $(PYTHON_READY)
	$(BIN)/pip install --quiet --requirement requirements.txt --editable ".[bench]"
	env $(addprefix -u ,$(filter OPENBLAS_%,$(.VARIABLES))) $(BIN)/python -m benchmarks $(if $(ONLY),--only '$(ONLY)')
	$(if $(ONLY),,$(BIN)/python tools/refresh_notebooks.py book/reference/benchmarks.ipynb)

lint: $(PYTHON_READY) $(NODE_READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	npm run --silent lint

lab: $(PYTHON_READY)
	$(BIN)/jupyter lab book/index.ipynb --ServerApp.root_dir=. $(if $(filter 0,$(shell id -u)),--allow-root)

bundles: $(PYTHON_READY) $(NODE_READY)
	$(BIN)/python tools/scene_types.py
	npm run --silent build

notebooks: $(PYTHON_READY)
	$(BIN)/python tools/refresh_notebooks.py $(NOTEBOOKS)

format: $(PYTHON_READY) $(NODE_READY)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	npm run --silent format

pin: $(PYTHON_READY)
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --extra all --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.txt
	$(BIN)/uv pip compile pyproject.toml --extra all --constraint requirements.txt --python-version 3.11 \
		--python-platform linux --no-header --no-annotate --quiet --output-file .binder/requirements.txt
	echo "-e ." | tee -a requirements.txt >> .binder/requirements.txt

clean:
	rm -rf _build dist

$(PYTHON_READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt
	touch $@

$(NODE_READY): package-lock.json
	npm ci --silent
	touch $@

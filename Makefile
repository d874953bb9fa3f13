PYTHON ?= python3
BIN := .venv/bin
# The order in which a proof is sought follows the order of sets, and a stored output names the proof that was found.
export PYTHONHASHSEED := 0
# Each file records that .venv has what one group of targets needs.
READY_TO_RUN := .venv/ready-to-run
READY := .venv/ready
READY_FOR_LAB := .venv/ready-for-lab

.PHONY: verify test bench mutate claims api docs lint lab notebooks requirements

verify: $(READY_TO_RUN)
	$(BIN)/binseq verify

# The notebooks go first, and leave their claims for the tests of the whole suite: see conftest.py.
test: export BINSEQ_KEPT_RUNS := $(CURDIR)/.venv/kept-runs
test: $(READY)
	rm -rf "$$BINSEQ_KEPT_RUNS" && mkdir "$$BINSEQ_KEPT_RUNS"
	$(BIN)/pytest -n auto notebooks
	$(BIN)/pytest -n auto tests binseq_sym README.md docs

# BENCH="table jobs --seed 1" passes arguments; BENCH=--help lists them.
bench: $(READY)
	@$(BIN)/python benchmarks/run.py $(BENCH)

# MUTATE="--seed 7 --notebooks 300" passes arguments.
mutate: $(READY)
	@$(BIN)/python mutation/run.py $(MUTATE)

# The index of statements, and CLAIMS.md.
claims: $(READY)
	$(BIN)/binseq index
	$(BIN)/binseq verify --markdown > .venv/CLAIMS.md
	mv .venv/CLAIMS.md CLAIMS.md

# The API reference, from the docstrings: open build/api/index.html.
api: $(READY)
	$(BIN)/python tools/api_reference.py build/api

# The docs' lists of trusted files and of textbook theorems.
docs: $(READY)
	$(BIN)/python tools/proof_pages.py

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Containers often have no user but root.
lab: $(READY_FOR_LAB)
	$(BIN)/jupyter lab --allow-root notebooks/00_overview.ipynb

# Carry edits between each notebook and its text twin, then store fresh outputs. NB=path picks some.
NB ?= $(wildcard notebooks/*.ipynb notebooks/*/*.ipynb)
notebooks: $(READY)
	$(BIN)/jupytext --sync $(NB)
	$(BIN)/jupyter nbconvert --to notebook --execute --inplace --log-level WARN --ExecutePreprocessor.record_timing=False $(NB)

# Pin the ranges of pyproject.toml, for every platform.
requirements: $(READY)
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --all-extras --no-annotate \
		--custom-compile-command "make requirements" pyproject.toml -o requirements.txt

$(READY): EXTRAS := [dev,cluster]
$(READY_FOR_LAB): EXTRAS := [lab]
$(READY_TO_RUN) $(READY) $(READY_FOR_LAB): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("binseq_sym needs Python 3.11 or newer: name one with PYTHON=..." if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint requirements.txt -e ".$(EXTRAS)"
	@$(BIN)/python -m compileall -q binseq_sym # as a wheel's install does: each kernel imports it afresh
	@touch $@

PYTHON ?= python3
# An index to take torch from, such as PyTorch's own for a CPU-only build.
TORCH_INDEX ?=
RUNS ?= runs
BIN := .venv/bin
PYTEST := $(BIN)/pytest -q -n auto --maxprocesses 4 --dist worksteal
SUITES ?= mutag nci1 scaling kernels compositions overhead

.PHONY: run test test-slow lint gate bench bench-gpu reference ui install

run: install
	$(BIN)/tenfold run -m dataset=mutag budget=quick runs_dir="$(RUNS)" \
		model=sp,gr,wl,baseline,gin,graphsage,dgcnn,diffpool,rwnn,wlhn

test: install
	$(PYTEST) -m "not slow"

test-slow: install
	$(PYTEST) -m slow

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

gate: install
	$(BIN)/tenfold check .ci/gate.json

bench: install
	$(BIN)/python benchmarks/bench.py $(SUITES)

bench-gpu: install
	$(BIN)/pytest -q tests/learners/test_stack.py -k cuda
	$(BIN)/python benchmarks/bench.py gpu gpu-cell

reference: install
	$(BIN)/python benchmarks/reference.py $(ARGS)

ui: install
	cd "$(RUNS)" && MLFLOW_DISABLE_TELEMETRY=true MLFLOW_MODEL_CATALOG_URI= MLFLOW_SERVER_ENABLE_JOB_EXECUTION=false \
		"$(CURDIR)/$(BIN)/mlflow" ui --backend-store-uri sqlite:///mlflow.db --host 127.0.0.1 --workers 1

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -q torch==2.13.0 $(if $(TORCH_INDEX),--index-url $(TORCH_INDEX))
	$(BIN)/pip install -q -c constraints.txt -e ".[dev]"
	touch $@

PYTHON ?= python3
BIN := .venv/bin
CHECK_VERSION := -m tools.python_version

.PHONY: play test lint bench

play: .venv/play.stamp
	$(BIN)/python main.py

test: .venv/dev.stamp
	$(BIN)/python -m pytest --numprocesses auto --dist worksteal

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/dev.stamp
	$(BIN)/python -m benchmarks $(if $(SEED),--seed $(SEED))

# A .venv made by an older Python is replaced.
.venv/play.stamp: requirements.txt .python-version
	@$(BIN)/python $(CHECK_VERSION) 2>/dev/null || { $(PYTHON) $(CHECK_VERSION) && $(PYTHON) -m venv --clear .venv; }
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/dev.stamp: .venv/play.stamp requirements-dev.txt
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@

PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: report test lab notebooks check benchmark

report: $(READY)
	$(BIN)/gp-report

test: $(READY)
	$(BIN)/pytest --nbval --nbval-current-env notebooks/*.ipynb tests

lab: $(READY)
	$(BIN)/jupyter lab notebooks

notebooks: $(READY)
	cd notebooks && ../$(BIN)/python -m gp_report.site.refresh

check: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy gp_helpers.py data/generate.py notebooks/gp_report
	$(BIN)/lint-imports

benchmark: $(READY)
	$(BIN)/pip install --quiet -e ".[benchmarks]"
	cd tests && ../$(BIN)/python -m benchmarks $(ONLY)

$(READY): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@

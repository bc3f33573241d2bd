PYTHON ?= python3
PEER_PYTHON ?= python3.12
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
	cd notebooks && "$(CURDIR)/$(BIN)/python" -m gp_report.site.refresh

check: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy gp_helpers.py data/generate.py notebooks/gp_report
	$(BIN)/lint-imports

benchmark: $(READY) .venv-peers
	$(BIN)/pip install --quiet -e ".[benchmarks]"
	cd tests && "$(CURDIR)/$(BIN)/python" -m benchmarks $(ONLY)

# The last Python that has wheels for all of these peers. One that cannot be had is printed as absent.
.venv-peers: tests/benchmarks/peer_requirements.txt
	-$(PEER_PYTHON) -m venv $@ && grep == $< | xargs -n 1 $@/bin/pip install --quiet pandas pyarrow && touch $@

$(READY): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@

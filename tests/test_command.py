"""`gp-report`: its failures, its care for the user's files, and their text."""

import json
import os
import signal

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from gp_report.cli import main
from gp_report.site import report, running
from recipes import claims, subjects, uniform
from references import sample

NAMES = ["<script>alert(1)</script>", r"$\x$", '@a"b', "=1+1"]


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    x, y = sample(40, interaction=1)
    frame = pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "one": 1, "y": y})
    frame.to_csv("t.csv", index=False)
    return frame


@pytest.fixture
def with_cells(monkeypatch):
    """Make the assignment's report out of one notebook with these cells."""

    def use(*cells):
        monkeypatch.setattr(running, "ASSIGNMENT", ["models"])
        monkeypatch.setattr(report, "read_notebook", lambda *_: new_notebook(cells=list(cells)))

    return use


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("nowhere.csv", "no such file"),
        ("empty.csv", "the file is empty"),
        ("short.csv", "too few rows"),
        ("t.csv --response z", "The columns are 'a', 'b', 'one', 'y'"),
        ("t.csv --response one", "'one' is constant"),
        ("t.csv --exclude onne", "no column 'onne'. Did you mean 'one'?"),
        ("t.csv --group B", "Did you mean 'b'?"),
        ("years.csv", "give --header 1, or --header 0 for none"),
        ("t.csv --weights a", "whole numbers"),
        ("t.csv --scale log", "has no negative value"),
        ("t.csv --pair a z", "no column 'z'"),
        ("t.csv --time y --response y", "name each column once"),
        ("t.csv --encoding klingon", "unknown encoding"),
        ("t.csv --inputs a y", "name each column once"),
        ("t.csv --test other.csv", "x_test has no column 'b'"),
        ("t.csv --out t.csv", "not a folder"),
        ("results.csv --out .", "results.csv is a file of yours"),
        ("t.csv --out site", "index.html is a file of yours"),
    ],
)
def test_bad_input_gets_one_line_and_loses_nothing(arguments, message, table, tmp_path, capsys):
    (tmp_path / "empty.csv").touch()
    (tmp_path / "years.csv").write_text("site,2019,2020\na,1500,2500\nb,3500,4500\n")
    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_text("<p>Mine</p>")
    table[:4].to_csv("short.csv")
    table.to_csv("results.csv")
    table.drop(columns="b").to_csv("other.csv")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    assert main(arguments.split()) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert before == {path: path.read_bytes() for path in tmp_path.rglob("*.*")}


CALLBACK = "import ipywidgets as w; b = w.Button(); b.on_click(lambda _: 1 / 0); b.click()"


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (new_code_cell("1 / 0"), "ZeroDivisionError"),
        (new_code_cell(CALLBACK), "ZeroDivisionError"),
        (new_code_cell("import ipywidgets as w; w.interact(lambda x: 1 / x, x=0)"), "ZeroDivision"),
    ],
)
def test_a_failed_build_names_the_cell_and_keeps_the_last_report(
    cell, cause, with_cells, tmp_path, capsys
):
    (tmp_path / "report").mkdir()
    old = '<meta name="generator" content="gp-report">Old'
    (tmp_path / "report/index.html").write_text(old)
    with_cells(new_markdown_cell("Fine."), cell)
    assert main([]) == 1
    assert f"models, cell 2: {cause}" in capsys.readouterr().err
    assert [path.read_text() for path in (tmp_path / "report").iterdir()] == [old]


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
def test_an_interrupted_build_ends_quietly_and_writes_nothing(with_cells, tmp_path, capsys):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    with_cells(new_code_cell(f"import os, time; os.kill({os.getpid()}, 2); time.sleep(30)"))
    assert main([]) == 130
    assert capsys.readouterr().err.endswith("gp-report: interrupted\n")
    assert not (tmp_path / "report").exists()


def test_the_users_kernels_and_modules_are_not_used(tmp_path, monkeypatch):
    kernel = tmp_path / "kernels/python3"
    kernel.mkdir(parents=True)
    spec = {"argv": ["no-such-python"], "display_name": "Other", "language": "python"}
    (kernel / "kernel.json").write_text(json.dumps(spec))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    (tmp_path / "gp_helpers.py").write_text("FLOOR = 'homework'")
    notebook = new_notebook(cells=[new_code_cell("import gp_helpers; gp_helpers.FLOOR")])
    assert running.run_packaged(notebook, "n").cells[0].outputs[0].data["text/plain"] == "0.01"


def test_odd_names_stay_text(tmp_path, capsys):
    x, y = sample(60, 3, interaction=1)
    name = "{{7}} $x$ it's.csv"
    pd.DataFrame(dict(zip(NAMES, [*x.T, y], strict=True))).to_csv(name, index=False)
    assert main([name, "--test", name]) == 0
    printed = capsys.readouterr().out
    assert "they move =1+1 by about" in printed and "blended GP" in printed

    page = BeautifulSoup((tmp_path / "report/index.html").read_text("utf-8"), "html.parser")
    assert all(text in page.main.get_text() for text in [*NAMES, name])
    assert not page.find_all("script")
    results = pd.read_csv("report/results.csv")
    assert {f"rho_{name}" for name in NAMES[:3]} <= set(results)
    pairs = pd.read_csv("report/pairs.csv")
    assert pairs.second[0] == f"'{NAMES[2]}" and pairs.interacts[0]
    cells = [*results, *results.to_numpy().flat, *pairs.to_numpy().flat]
    assert not any(str(cell)[0] in "=+@" for cell in cells)


def test_groups_exclusions_and_lines_reach_the_files(tmp_path):
    x, y, _, _, group = subjects(0)
    x.loc[2, "time"] = None
    text = x.assign(y=y, extra=y / 2, who=group).to_csv(index=False)
    (tmp_path / "s.csv").write_text(f"A title\n\n{text}")
    assert main(["s.csv", "--group", "who", "--exclude", "extra"]) == 0
    page = BeautifulSoup((tmp_path / "report/index.html").read_text("utf-8"), "html.parser")
    opening, headings = page.select_one(".opening").get_text(), [h.text for h in page("h2")]
    assert page.h1.text == "Which inputs to y interact in s.csv?"
    for said in "300 rows", "Left out line 1:", "extra, as asked", "Kept 1 row with", "30 groups":
        assert said in opening
    assert len(headings) == 3 and not any("change the other" in text for text in headings)
    assert not page.select_one("#show-code").has_attr("checked")
    assert "hyperparameters" in page.details.summary.text and page.details.table
    held = pd.read_csv("report/predictions.csv", index_col="line")
    assert list(held.index) == [*range(4, 304)]
    assert list(held.observed) == pytest.approx(list(y[held.index - 4]))
    assert 0.88 < held.observed.between(held.low, held.high).mean() < 1


def test_exposures_times_weights_and_pairs_reach_the_fit(tmp_path, capsys):
    x, y, keywords = claims(0, interaction=6)
    days = pd.date_range("2020-01-01", periods=len(y))
    table = x.assign(c=x.a[::-1].to_numpy(), y=y, years=keywords["exposure"], day=days, n=1)
    table.to_csv("c.csv", index=False)
    options = "--exposure years --time day --weights n --scale log --pair a b --pair c b"
    assert main(["c.csv", *options.split()]) == 0
    printed = capsys.readouterr().out
    for said in "a and b interact", "log rate of y", "3 inputs", "In order of time":
        assert said in printed
    assert len(pd.read_csv("report/pairs.csv")) == 2


def test_categories_and_missing_values_reach_the_fit(tmp_path, capsys):
    rng, x, f, noise = uniform(0, 120)
    x["site"] = rng.choice([2, 10, 31], 120)
    table = x.assign(y=f + noise + 3 * x.a * (x.site == 10)).astype(object)
    table.loc[0, "a"], table.loc[1, "b"], table.loc[2, "y"] = -1, "n.d.", -1
    table.to_csv("c.csv", index=False)
    assert main(["c.csv"]) == 1 and "give it in --missing" in capsys.readouterr().err
    assert (
        main(["c.csv", "--categories", "site", "--missing", "-1", "n.d.", "--test", "c.csv"]) == 0
    )
    printed = capsys.readouterr().out
    for said in "a and site interact", "site (3 levels)", "119 rows", "Read b as missing at line 3":
        assert said in printed
    assert list(pd.read_csv("report/predictions.csv").line) == [2, 3, *range(5, 122)]


def test_one_input_and_a_second_run_over_the_first(tmp_path):
    for response in "b", "y":
        assert main(["t.csv", "--inputs", "a", "--response", response, "--out", "deep/out"]) == 0
    page = (tmp_path / "deep/out/index.html").read_text("utf-8")
    assert "nothing to interact" in page and "Which pairs interact" not in page

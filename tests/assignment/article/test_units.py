"""Replacement files give the same findings in any units, under their own names."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from gp_report.assignment import Experiment, load_dataset, pictures, sentences
from gp_report.assignment.article.datasets import DATA
from gp_report.assignment.fitting.units import fit_both
from gp_report.site.report import assemble
from gp_report.site.running import read_notebook, run_packaged
from references import sample

NAMES = ["dose", "age", "response time"]


def replace(folder, number, scales=1, offsets=0):
    (folder / f"dataset{number}").mkdir(exist_ok=True)
    for part in "train", "test":
        table = pd.read_csv(DATA / f"dataset{number}/{part}.csv") * scales + offsets
        table.set_axis(NAMES, axis=1).to_csv(folder / f"dataset{number}/{part}.csv", index=False)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("scales", "offsets", "standardised"),
    [
        ([1, 1, 1e-3], 0, "the response"),
        ([1, 1, 1 / 40], 0, "the response"),
        ([1, 1, 1], [0, 0, 5000], "the response"),
        ([1e-4, 1, 1], 0, "the inputs"),
        ([2e7, 5e6, 3e6], [1e6, 2020, 1e7], "the inputs and the response"),
        ([3, 2, 2], [2020, 0, 0], None),
    ],
)
def test_the_findings_do_not_depend_on_the_units(
    scales, offsets, standardised, tmp_path, experiments
):
    for number, ours in enumerate(experiments, 1):
        replace(tmp_path, number, scales, offsets)
        theirs = Experiment.run(load_dataset(number, tmp_path))
        assert theirs.winner == ours.winner and theirs.lead == pytest.approx(ours.lead, abs=0.1)
        for a, b in zip(theirs.fits.values(), ours.fits.values(), strict=True):
            assert a.hypers == pytest.approx(b.hypers * np.take(scales, [2, 2, 0, 1]), rel=0.02)
            assert a.log_prob == pytest.approx(b.log_prob - 250 * np.log(scales[2]), abs=1)
        errors = list(ours.table.mse[:3] * scales[2] ** 2)
        assert list(theirs.table.mse) == pytest.approx(errors, rel=0.002)
        said = re.search("we standardise (.*) for the fit", repr(sentences.extent(theirs.data)))
        assert (said and said[1]) == standardised


def test_noise_below_the_floor_is_enough_to_standardise():
    x, y = sample(100, noise=0.02)
    fit = fit_both(x, y / 4)[0]
    assert fit.hypers[0] == pytest.approx(0.005, rel=0.25) and not fit.scaling.changes_x


def test_the_page_has_the_files_names_and_units_throughout(tmp_path, experiments):
    replace(tmp_path, 1, [1, 1e6, 1e-3])
    notebook = read_notebook("dataset1")
    for cell in notebook.cells:
        own = f"load_dataset(1, __import__('pathlib').Path({str(tmp_path)!r}))"
        cell.source = cell.source.replace("load_dataset(1)", own)
    files = assemble({"dataset1": run_packaged(notebook, "dataset1")}, "Title", False).files
    page = BeautifulSoup(files["index.html"], "html.parser")
    for hidden in page.select("script, style, pre"):
        hidden.decompose()
    text = " ".join([page.get_text(" "), *(image["alt"] for image in page("img"))])
    assert not re.search(r"\bx[12]\b|stand-in|true function", text) and "response time" in text
    first, best = (
        {row.th.text: row.td.text for row in table.tbody("tr")} for table in page("table")
    )
    assert first["ρ age"] == best["ρ age"] == "197,000" and first["σ"] == best["σ"] == "0.000309"
    log_prob = experiments[0].fits["additive GP"].log_prob + 250 * np.log(1000)
    assert float(best["log p"].replace(",", "")) == pytest.approx(log_prob, abs=1)
    assert first["log p"] == best["log p"]
    assert first["test MSE"] == best["test MSE"] == "9.23e−8"
    assert f"ρ age = 197,000. Log probability {best['log p']}, test MSE 9.23e−8" in text


def test_columns_are_matched_by_name_and_a_gap_is_refused(tmp_path, experiments):
    replace(tmp_path, 1)
    path = tmp_path / "dataset1/test.csv"
    table = pd.read_csv(path)
    table[NAMES[::-1]].to_csv(path, index=False)
    assert np.array_equal(load_dataset(1, tmp_path).x_test, experiments[0].data.x_test)
    table.assign(age=table.age.mask(table.index == 4)).to_csv(path, index=False)
    with pytest.raises(ValueError, match="test.csv has no number for 'age' in case 5"):
        load_dataset(1, tmp_path)


@pytest.mark.parametrize(("scale", "offset"), [(5e6, 2e6), (8e5, 1e5), (1, 1e7), (1e-3, 0)])
def test_ticks_are_whole_and_apart(scale, offset, tmp_path):
    replace(tmp_path, 1, scale, offset)
    for ax in pictures.training_cases(load_dataset(1, tmp_path)).panels:
        ax.figure.draw_without_rendering()
        boxes = [label.get_window_extent() for label in ax.get_xticklabels()]
        assert boxes and all(a.x1 < b.x0 for a, b in pairwise(boxes))
        assert not any(axes.yaxis.get_offset_text().get_text() for axes in ax.figure.axes)

"""Each claim in the prose holds, and changes when the data do."""

import re
import shutil

import numpy as np
import pytest

from gp_helpers import additive_cov, gp_predict
from gp_report import best_hypers
from gp_report.assignment import (
    Experiment,
    examples,
    load_dataset,
    pictures,
    sentences,
    tables,
)
from gp_report.assignment.article.datasets import DATA, Result
from gp_report.assignment.fitting.fits import ADDITIVE, NON_ADDITIVE, SPLINE
from gp_report.assignment.fitting.scores import Estimate, Scores
from gp_report.site.refresh import NOTEBOOKS
from gp_report.site.running import ASSIGNMENT, read_notebook
from gp_report_data import generate
from references import sample


def mse(experiment):
    """The additive GP's and the non-additive GP's, from the helper alone."""
    d = experiment.data
    means = (
        gp_predict(d.x_train, d.y_train, d.x_test, f.cov, f.hypers)
        for f in experiment.fits.values()
    )
    return [np.mean((d.y_test - mean) ** 2) for mean in means]


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_no_result_is_typed_into_the_prose(name):
    for cell in read_notebook(name).cells:
        if cell.cell_type == "markdown":
            names = r"\$+[^$]+\$+|`.+?`|(Dataset|Assignment) \d|\(\d{4}\)|414/2104"
            assert not re.search(r"[0-9]", re.sub(names, "", cell.source)), cell.source


def test_the_shipped_files_are_the_generators(tmp_path):
    generate.write(tmp_path)
    written = list(tmp_path.rglob("*.csv"))
    assert len(written) == 4
    for path in written:
        assert path.read_text() == (DATA / path.relative_to(tmp_path)).read_text()


def test_each_stand_in_is_the_median_draw(experiments):
    for number, experiment in enumerate(experiments, 1):
        leads = generate.seed_leads(number)
        assert len(leads) == 41 and experiment.lead == pytest.approx(np.median(leads), abs=0.02)
        assert generate.lead(number, 7) == pytest.approx(leads[7], abs=0.02)
    assert "41 of 41 for Dataset 1" in pictures.other_draws(experiments).caption


def test_the_answer_follows_from_the_numbers(experiments):
    text, (first, second) = repr(sentences.answer(experiments)), experiments
    lead = first.fits[ADDITIVE].log_prob - first.fits[NON_ADDITIVE].log_prob
    assert "1 behaves as if it adds up: the additive GP gives" in text
    assert f"log probability {lead:.0f} higher" in text
    assert mse(first)[0] == pytest.approx(mse(first)[1], rel=0.02) and "no clear winner" in text
    saving = 1 - mse(second)[1] / mse(second)[0]
    assert (
        f"2 does not add up: the non-additive GP's test error is {saving:.0%} below the "
        "additive GP's, and the training data agree" in text
    )
    assert "within 1%" in text
    assert all(e.table.mse[SPLINE] == pytest.approx(mse(e)[0], rel=0.01) for e in experiments)
    assert "additive GP by 15.0 nats, but the test" in repr(sentences.which_wins(first))
    assert "Dataset 2" in pictures.headline(experiments).caption


def test_the_length_scales_are_compared_the_right_way_round(experiments):
    slow, quick = experiments[0].fits[ADDITIVE].hypers[2:]
    assert f"x1 is {slow / quick:.1f} times that of x2" in repr(
        sentences.length_scales(experiments[0])
    )
    assert "only an average" in repr(sentences.length_scales(experiments[1]))


def test_a_missed_interaction_swells_sigma_by_its_variance(experiments):
    text, second = repr(sentences.swelling(experiments)), experiments[1]
    sigma, other = (fit.hypers[0] for fit in second.fits.values())
    row = tables.noise_levels(experiments).cells.iloc[2].astype(float)
    assert row["σ²"] == pytest.approx(sigma**2, abs=0.001)
    assert row["σ²"] == pytest.approx(row["test MSE"], rel=0.1)
    assert f"σ is {sigma / other:.1f} times" in text and "about the same" in text
    assert float(re.search(r"it to be (\d\.\d+)", text)[1]) == pytest.approx(sigma, rel=0.05)


def test_differences_are_paired_and_signed_as_their_caption_says(experiments):
    scores, (additive, rival) = experiments[0].scores, mse(experiments[1])
    assert scores.difference(ADDITIVE, NON_ADDITIVE).se < scores.mse(ADDITIVE).se
    cell = tables.differences(experiments).cells["Dataset 2"][f"{ADDITIVE} − {NON_ADDITIVE}"]
    assert cell.startswith(f"{additive - rival:.3f} ±")


def test_the_error_maps_are_red_where_too_high_and_worst_at_an_edge(experiments):
    data, fit = experiments[0].data, experiments[0].fits[NON_ADDITIVE]
    errors = fit.predict(data.plane.points) - data.truth(data.plane.points)
    assert np.abs(data.plane.points[np.abs(errors).argmax()] - 0.5).max() > 0.49
    filled = pictures.errors(experiments[0]).panels[1].collections[0]
    reddest = [path for path in filled.get_paths() if len(path.vertices)][-1]
    assert reddest.vertices.mean(0) == pytest.approx(data.plane.points[errors.argmax()], abs=0.1)


def test_each_inputs_three_curves_agree_on_the_additive_dataset(experiments):
    for ax in pictures.additive_components(experiments[0]).panels:
        gp, spline, truth = (
            np.interp(np.linspace(0.05, 0.95), *line.get_data()) for line in ax.lines
        )
        assert np.abs([gp - truth, spline - truth]).max() < 0.2 < np.std(truth)


def test_a_better_peak_is_reported(experiments):
    fits = experiments[0].fits
    found = {name: Result(fit.hypers, fit.log_prob, 0) for name, fit in fits.items()}
    assert "No other start" in repr(sentences.several_starts(experiments[0], found))
    found[ADDITIVE] = found[ADDITIVE]._replace(log_prob=fits[ADDITIVE].log_prob - 7)
    said = repr(sentences.several_starts(experiments[0], found))
    assert said.endswith("7.0 nats higher for the additive GP.")


@pytest.mark.parametrize("name", ASSIGNMENT)
def test_nats_are_defined_before_they_are_used(name, executed):
    texts = [
        text
        for cell in executed[name].cells
        for text in [cell.source, *(o.data["text/plain"] for o in cell.get("outputs", []))]
    ]
    assert re.search(r"\*nats?\*", next(text for text in texts if re.search(r"\bnats?\b", text)))


def test_the_mean_goes_by_the_ratio_of_sigma_to_eta():
    x, y = examples.ripples()
    hypers = best_hypers(x, y, additive_cov)
    means = [gp_predict(x, y, x, additive_cov, hypers * [k, k, 1]) for k in (1, 3)]
    assert np.abs(means[0] - means[1]).max() < 0.01


def test_a_gap_within_two_standard_errors_names_no_winner():
    scores = Scores({"a": np.array([1.0, 2, 3]), "b": np.array([2.0, 1, 3.1])})
    assert scores.better("a", "b") is None


@pytest.mark.parametrize(
    ("estimate", "text"),
    [((0.09036, 0.00403), "0.0904 ± 0.0040"), ((-12345, 678), "−12,340 ± 680")],
)
def test_estimates_are_rounded_by_their_standard_error(estimate, text):
    assert str(Estimate(*estimate)) == text


def drop_in(folder, number, table):
    for part, n in ("train", 120), ("test", 700):
        np.savetxt(folder / f"dataset{number}/{part}.csv", table(n))


def test_other_files_get_their_own_findings_grids_and_no_true_function(tmp_path):
    """The steps in data/README.md, with the two datasets' characters swapped."""
    generate.write(tmp_path)
    drop_in(tmp_path, 1, lambda n: np.column_stack(sample(n, interaction=1.5, seed=n)) * [9, 4, 1])
    drop_in(tmp_path, 2, lambda n: np.column_stack(sample(n, seed=n)) - [1, 2, 0])
    np.savetxt(tmp_path / "dataset2/grid.csv", np.mgrid[-1:0:21j, -2:-1:31j].reshape(2, -1).T)
    first, second = theirs = [Experiment.run(load_dataset(number, tmp_path)) for number in (1, 2)]
    assert first.data.plane.points.max(0) == pytest.approx([9, 4], rel=0.01)
    assert (len(second.data.plane.across), len(second.data.plane.up)) == (21, 31)

    said = [
        sentences.answer(theirs),
        sentences.swelling(theirs),
        sentences.extent(first.data),
        tables.results(first),
    ]
    for draw in pictures.predictions, pictures.errors, pictures.additive_components:
        picture = draw(first)
        said += [picture.caption, picture.alt]
    text = " ".join(map(repr, said))
    assert "Dataset 1 does not add up" in text and "Dataset 2 behaves as if" in text
    assert "120 training cases" in text and "Dataset 1" in pictures.headline(theirs).caption
    assert not re.search("stand-in|true |truth", text) and not pictures.other_draws(theirs)


def test_one_datasets_units_do_not_colour_what_is_said_of_the_other(tmp_path, experiments):
    def large(n):
        x, _ = sample(n, seed=n)
        return np.c_[
            x, 30 * (x[:, 0] + x[:, 1] ** 2 / 2 + np.random.default_rng(n + 1).normal(0, 0.3, n))
        ]

    shutil.copytree(DATA, tmp_path, dirs_exist_ok=True)
    drop_in(tmp_path, 1, large)
    theirs = [Experiment.run(load_dataset(1, tmp_path)), experiments[1]]
    text = repr(sentences.answer(theirs))
    gap = max(abs(e.table.mse[SPLINE] / e.table.mse[ADDITIVE] - 1) for e in theirs)
    assert 0 <= int(re.search(r"within (\d+)%", text)[1]) - 100 * gap < 1
    assert "Dataset 2 does not add up" in text and "Dataset 2 is a stand-in" in text
    assert len(text.split()) <= 120


def test_one_edited_case_is_enough_to_drop_the_true_function(tmp_path):
    generate.write(tmp_path)
    path = tmp_path / "dataset1/test.csv"
    path.write_text("\n".join([*path.read_text().splitlines()[:-1], "0.5,0.5,9"]))
    assert load_dataset(1, tmp_path).truth is None and load_dataset(2, tmp_path).truth


def test_the_readme_shows_todays_results(root, experiments):
    readme = (root / "README.md").read_text(encoding="utf-8")
    for name, row in tables.headline(experiments).cells.iterrows():
        assert f"| {' | '.join([name, *row])} |".replace("|  |", "| |") in readme


def test_the_readme_examples_run(root, monkeypatch):
    monkeypatch.chdir(root)
    examples = re.findall(r"```python\n(.*?)```", (root / "README.md").read_text("utf-8"), re.S)
    names = {}
    exec("\n".join(examples), names)
    assert len(names["means"]) == len(names["x_test"])
    quoted = re.findall(r"^> (.*)", (root / "README.md").read_text("utf-8"), re.M)
    assert " ".join(quoted) == names["result"].verdict

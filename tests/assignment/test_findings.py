"""Each claim in the prose holds, and changes when the data do."""

import re
import shutil

import numpy as np
import pytest

from gp_helpers import additive_cov, gp_find_hypers, gp_log_prob, gp_predict
from gp_report import best_hypers
from gp_report.assignment import (
    dataset_figures,
    dataset_text,
    discussion_text,
    model_figures,
    result_tables,
)
from gp_report.assignment.datasets import DATA, load_dataset
from gp_report.assignment.experiment import Experiment
from gp_report.assignment.simulation import detection_study
from gp_report.fitting.fits import ADDITIVE, NON_ADDITIVE, SPLINE
from gp_report.fitting.scores import Estimate, Scores
from gp_report.site.execution import read_notebook
from gp_report.site.saving import NOTEBOOKS
from gp_report_data import generate
from references import sample


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_no_result_is_typed_into_the_prose(name):
    for cell in read_notebook(name).cells:
        if cell.cell_type == "markdown":
            words = re.sub(r"\$+[^$]+\$+|x[12]|(Dataset|Assignment) \d|\(1981\)", "", cell.source)
            assert not re.search(r"[0-9]", words), cell.source


def test_the_shipped_files_are_the_generators(tmp_path):
    generate.write(tmp_path)
    written = list(tmp_path.rglob("*.csv"))
    assert len(written) == 5
    for path in written:
        assert path.read_text() == (DATA / path.relative_to(tmp_path)).read_text()


def test_the_answers_follow_from_the_test_errors(experiments, ethanol):
    text, mse = repr(discussion_text.answers(experiments, ethanol)), []
    for e in experiments:
        d = e.data
        means = (
            gp_predict(d.x_train, d.y_train, d.x_test, f.cov, f.hypers) for f in e.fits.values()
        )
        mse.append([np.mean((d.y_test - mean) ** 2) for mean in means])
    assert text.startswith("Dataset 1 and Dataset 2 are stand-ins")
    (a, b), (c, d) = mse
    assert f"add up. On the test cases, the additive GP's MSE is {1 - a / b:.0%} below" in text
    assert f"interact. On the test cases, the non-additive GP's MSE is {1 - d / c:.0%}" in text
    assert "smoother matters less" in text
    assert all(
        abs(e.scores.difference(SPLINE, ADDITIVE).mean) < 0.03 * e.scores.mse(SPLINE).mean
        for e in experiments
    )
    assert (
        "C and E interact" in text and ethanol.scores.better(ADDITIVE, NON_ADDITIVE) == NON_ADDITIVE
    )


def test_dataset_1_is_called_unlucky_because_it_is(experiments):
    first, second = experiments
    assert first.fits[NON_ADDITIVE].log_prob > first.fits[ADDITIVE].log_prob
    assert (first.redraws.lead < 0).all() and (second.redraws.lead > 0).all()
    assert "unlucky" in repr(discussion_text.foresight([first]))
    assert "unlucky" not in repr(discussion_text.foresight([second]))
    assert "false alarm" in repr(discussion_text.score_tests([first]))
    assert "false alarm" not in repr(discussion_text.score_tests([second]))


def test_the_planted_smoothness_is_recovered(experiments):
    assert "as quickly along x2 as along x1" in repr(discussion_text.properties(experiments[:1]))
    assert "similar rate" in repr(discussion_text.properties(experiments[1:]))


def test_a_missed_interaction_swells_sigma_by_its_variance(experiments):
    text = repr(discussion_text.swelling(experiments))
    predicted, found = re.search(r"σ of ([\d.]+); the fit has (\d\.\d+)", text).groups()
    assert float(found) == pytest.approx(float(predicted), rel=0.1)
    second = experiments[1]
    assert second.fits[ADDITIVE].hypers[0] ** 2 == pytest.approx(
        second.scores.mse(ADDITIVE).mean, rel=0.1
    )


def test_pairing_shrinks_the_standard_errors(experiments):
    scores = experiments[0].scores
    assert scores.difference(ADDITIVE, NON_ADDITIVE).se < scores.mse(ADDITIVE).se


def test_errors_are_where_the_prose_says(experiments):
    def errors(experiment, model):
        return model.predict(experiment.data.grid) - experiment.data.truth(experiment.data.grid)

    first, second = experiments
    worst = first.data.grid[np.abs(errors(first, first.fits[NON_ADDITIVE])).argmax()]
    assert np.abs(worst - 0.5).max() == 0.5
    missed = errors(second, second.fits[ADDITIVE]), errors(second, second.spline)
    assert np.corrcoef(missed)[0, 1] > 0.95


def test_compression_matters_in_lean_mixtures_only(ethanol):
    lean, rich = (np.diff(ethanol.predict([[7.5, e], [18, e]]))[0] for e in (0.75, 1.15))
    assert lean > 5 * abs(rich)


def test_the_ripple_example_has_the_two_peaks_described():
    x, y = model_figures.ripples()
    low, high = gp_find_hypers(x, y, additive_cov, [1, 1, 1]), best_hypers(x, y, additive_cov)
    assert low[0] > 2 * high[0] and low[2] > 1 > 0.2 > high[2]
    assert gp_log_prob(x, y, additive_cov, high) > gp_log_prob(x, y, additive_cov, low) + 5
    means = [gp_predict(x, y, x, additive_cov, high * [k, k, 1]) for k in (1, 3)]
    assert np.abs(means[0] - means[1]).max() < 0.01  # only the ratio of sigma to eta matters


def test_the_score_test_sees_weak_interactions_before_the_contest_does():
    study = detection_study([0.15], 16)
    assert study.flagged.sum() > 8 > (study.lead > 0).sum()
    assert "wins most tables at none of these" in repr(discussion_text.detection(study))


def test_a_gap_within_two_standard_errors_names_no_winner():
    scores = Scores({"a": np.array([1.0, 2, 3]), "b": np.array([2.0, 1, 3.1])})
    assert scores.better("a", "b") is None


@pytest.mark.parametrize(
    ("estimate", "text"),
    [((0.09036, 0.00403), "0.0904 ± 0.0040"), ((-12345, 678), "−12,340 ± 680")],
)
def test_estimates_are_rounded_by_their_standard_error(estimate, text):
    assert str(Estimate(*estimate)) == text


def test_other_files_get_their_own_findings_and_no_true_function(tmp_path, ethanol):
    """The steps in data/README.md, with the two datasets' characters swapped."""
    shutil.copytree(DATA, tmp_path, dirs_exist_ok=True)
    for number, strength in (1, 1.5), (2, 0):
        for part, n in ("train", 120), ("test", 700):
            x, y = sample(n, interaction=strength, seed=n)
            np.savetxt(tmp_path / f"dataset{number}/{part}.csv", np.c_[4 * x - 2, y])
    np.savetxt(tmp_path / "grid.csv", np.mgrid[-2:2:51j, -2:2:51j].reshape(2, -1).T)
    theirs = [Experiment.run(load_dataset(number, tmp_path)) for number in (1, 2)]

    said = [
        discussion_text.answers(theirs, ethanol),
        discussion_text.swelling(theirs),
        discussion_text.foresight(theirs),
    ]
    said += [
        discussion_text.score_tests(theirs),
        dataset_text.extent(theirs[0].data),
        result_tables.results(theirs[0]),
    ]
    for draw in (
        dataset_figures.predictions,
        dataset_figures.errors,
        dataset_figures.additive_components,
    ):
        picture = draw(theirs[0])
        said += [picture.caption, picture.alt]
    text = " ".join(map(repr, said))
    assert "Dataset 1's inputs interact" in text and "Dataset 2 behaves as if" in text
    assert "120 training cases" in text
    assert not re.search("stand-in|true function|truth|noise floor|fresh|false alarm", text)


def test_one_edited_case_is_enough_to_drop_the_true_function(tmp_path):
    generate.write(tmp_path)
    path = tmp_path / "dataset1/test.csv"
    path.write_text("\n".join([*path.read_text().splitlines()[:-1], "0.5,0.5,9"]))
    assert load_dataset(1, tmp_path).truth is None and load_dataset(2, tmp_path).truth


def test_the_readme_shows_todays_results(root, experiments):
    readme = (root / "README.md").read_text(encoding="utf-8")
    for experiment in experiments:
        for name, row in result_tables.results(experiment).cells.iterrows():
            cells = experiment.data.name, name, row["log probability"], row["test MSE"]
            assert f"| {' | '.join(cells)} |".replace("|  |", "| |") in readme


def test_the_readme_examples_run(root, monkeypatch):
    monkeypatch.chdir(root)
    examples = re.findall(r"```python\n(.*?)```", (root / "README.md").read_text("utf-8"), re.S)
    names = {}
    exec("\n".join(examples), names)
    assert len(names["means"]) == len(names["x_test"])
    quoted = re.findall(r"^> (.*)", (root / "README.md").read_text("utf-8"), re.M)
    assert " ".join(quoted) == names["result"].verdict

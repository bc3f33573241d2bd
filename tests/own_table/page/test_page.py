"""Each sentence and picture of an analyst's page says what the data do."""

import re

import numpy as np
import pandas as pd
import pytest
from IPython.core.formatters import DisplayFormatter
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from numpy.testing import assert_allclose

from gp_report import compare
from gp_report.display.names import shortened
from gp_report.display.numerals import percent
from gp_report.display.pictures import Picture
from gp_report.display.style import styled
from gp_report.own_table import pictures, sentences, tables
from gp_report.own_table.page.scales import Scale
from recipes import outcomes, uniform, with_gaps


@pytest.fixture(scope="module")
def slopes():
    """y rises by 4 over a where the kiln is hot, and falls by 1 where it is cold."""
    rng, x, _, noise = uniform(0, 300)
    x["kiln"] = rng.choice(["hot", "cold"], len(x))
    return compare(x, np.where(x.kiln == "hot", 4, -1) * x.a + 6 * x.b + noise)


def test_the_sentence_gives_each_levels_true_change(slopes):
    text, _ = pictures.interactions(slopes)
    pattern = r"unit of a, y rises by (\S+) where kiln is hot, but falls by (\S+) "
    assert_allclose([*map(float, re.search(pattern, repr(text)).groups())], [4, 1], atol=0.2)
    cells = tables.effects(slopes).cells
    assert list(cells.index) == ["kiln = cold", "kiln = hot"]
    assert float(cells.effect["kiln = hot"]) == pytest.approx(4, abs=0.2)


def test_the_lines_and_the_cases_follow_the_truth(slopes):
    (ax,) = pictures.interactions(slopes)[1].panels
    assert ax.get_xlabel() == "a" and ax.figure.legends[0].get_title().get_text() == "kiln"
    for line, dots in zip(ax.lines, ax.collections[1::2], strict=True):
        slope = {"hot": 4, "cold": -1}[line.get_label()]
        assert_allclose(line.get_ydata(), 3 + slope * line.get_xdata(), atol=0.35)
        a, y = dots.get_offsets().T
        assert np.std(y - slope * a) == pytest.approx(0.3, abs=0.06)  # b's effect is taken out


def test_own_effects_are_ranked_on_one_scale(slopes):
    panels = pictures.own_effects(slopes).panels
    assert [ax.get_xlabel() for ax in panels] == ["b", "kiln", "a"]
    assert len({ax.get_ylim() for ax in panels}) == 1
    assert [label.get_text() for label in panels[1].get_xticklabels()] == ["cold", "hot"]
    assert np.diff(panels[1].lines[0].get_ydata())[0] == pytest.approx(2.5, abs=0.3)


def test_the_ranking_and_its_table_are_the_pairs(slopes):
    (ax,), top = pictures.ranked_pairs(slopes).panels, slopes.pairs.iloc[0]
    assert ax.texts[0].get_text() == "a × kiln" and ax.yaxis_inverted()
    assert list(ax.lines[0].get_xdata()) == [top.size_low, top.size_high]
    cells = tables.ranked_pairs(slopes).cells
    assert list(cells.interacts) == ["yes", "no sign", "no sign"]
    assert cells["95% interval"]["a × kiln"] == f"{top.size_low:.2f} to {top.size_high:.2f}"


def test_contours_are_the_right_way_up():
    _, x, _, noise = uniform(0, 300)
    lines, contours = pictures.interactions(compare(x, 8 * x.a * (1 - x.b) + noise))[1].panels
    assert (lines.get_xlabel(), contours.get_xlabel(), contours.get_ylabel()) == ("a", "a", "b")
    highest = [path for path in contours.collections[0].get_paths() if len(path.vertices)][-1]
    assert highest.vertices.mean(0) == pytest.approx([1, 0], abs=0.1)


def test_the_words_on_trust_are_the_held_out_rows(slopes):
    held, text = slopes.held_out, repr(sentences.trust(slopes))
    assert f"off by {np.sqrt(slopes.table.mse['blended GP']):.2f}" in text
    assert f"hold {held.observed.between(held.low, held.high).mean():.0%} of" in text
    assert "No row stands far" in text and "as independent" in text
    gap = slopes.table.mse["spline"] - slopes.table.mse["blended GP"]
    shown = tables.errors(slopes).cells["less the blend's"]["spline"]
    assert float(shown.split()[0]) == pytest.approx(gap, abs=0.001)
    drawn = pictures.residuals(slopes).panels[0].collections[0].get_offsets()
    assert_allclose(drawn, np.c_[held.predicted, held.observed - held.predicted])


def test_two_outcomes_get_a_calibration_plot():
    result = compare(*outcomes(0, 12))
    predicted, observed = pictures.residuals(result).panels[0].lines[1].get_data()
    assert_allclose(observed, predicted, atol=0.15)
    assert int(re.search(r"right one (\d+)%", repr(sentences.trust(result)))[1]) > 70
    assert "the chance of y = 1" in repr(pictures.interactions(result)[0])


def test_rows_that_stand_for_many_cases_are_weighed_as_those(textbook):
    result = compare(*textbook("UCBAdmissions"), weights="Freq")
    predicted, observed = pictures.residuals(result).panels[0].lines[1].get_data()
    assert_allclose(observed, predicted, atol=0.03)
    assert "24 rows (4,526 cases)" in repr(sentences.answer(result))
    assert "commoner one would score 61%" in repr(sentences.trust(result))


def test_on_a_links_scale_the_dots_are_on_it_too():
    _, x, _, noise = uniform(0, 300)
    result = compare(x, np.exp(4 * x.a * x.b + noise), scale="log")
    ax = pictures.interactions(result)[1].panels[0]
    assert "logarithm" in ax.get_ylabel()
    for line, dots in zip(ax.lines, ax.collections[1::2], strict=True):
        places, heights = dots.get_offsets().T
        assert np.std(heights - np.interp(places, *line.get_data())) < 0.5


def test_dates_are_written_as_dates():
    _, x, _, noise = uniform(0, 100)
    when = pd.Timestamp("2020-01-01") + pd.to_timedelta(300 * x.a, "D")
    text, picture = pictures.interactions(
        compare(pd.DataFrame({"when": when, "on": x.b > 0.5}), 5 * x.a * (x.b > 0.5) + noise)
    )
    assert re.search(r"each day of when, y rises by 0\.01[678] where on is True", repr(text))
    assert (
        picture.panels[0].xaxis.get_major_formatter().__class__.__name__ == "ConciseDateFormatter"
    )


@pytest.mark.parametrize("word", ["Температура Ж ", "反応温度", "WIDE_name_", "<b>$x$"])
@styled
def test_long_names_neither_overlap_nor_leave_the_figure(word):
    rng, x, _, noise = uniform(0, 200)
    level = rng.integers(7, size=len(x))
    x["c"] = [f"{word * 4}{k}" for k in level]
    y = 9 * x.a * x.b + level * x.a + noise
    result = compare(x.add_prefix(word * 8), y.rename(word * 8))
    shown = [
        pictures.ranked_pairs(result),
        pictures.own_effects(result),
        *pictures.interactions(result),
    ]
    for picture in (one for one in shown if isinstance(one, Picture)):
        assert bool(picture.svgs) == (word == "反応温度")
        for figure in (ax.figure for ax in picture.panels):
            FigureCanvasAgg(figure).draw()
            names = [
                t for t in figure.findobj(Text) if t.get_visible() and word[:2] in t.get_text()
            ]
            boxes = [text.get_window_extent() for text in names]
            assert boxes and all(
                figure.bbox.padded(1).count_contains(b.corners()) == 4 for b in boxes
            )
            assert all(box.count_overlaps(boxes) == 1 for box in boxes)


def test_gaps_and_a_far_value_are_scored_but_crowd_no_picture():
    x, y = with_gaps(0, 6, p=3)
    x.loc[7, "a"] = 500
    result = compare(x, y)
    squares = (result.held_out.observed - result.held_out.predicted) ** 2
    share = percent(squares[7] / squares.sum())
    assert f"row 7. Every row is scored, and {share} of" in repr(sentences.trust(result))
    assert Scale.of(result, "a").limits == pytest.approx((0, 1), abs=0.02)
    assert "not drawn" in pictures.own_effects(result).caption
    assert len(pictures.interactions(result)) == 2


@pytest.mark.parametrize("other", ["a number", "a category"])
def test_the_rare_level_that_interacts_is_drawn_and_named(other):
    rng, x, _, noise = uniform(0, 900)
    level = rng.choice(20, len(x), p=np.r_[np.full(19, 0.97 / 19), 0.03])
    a = x.a if other == "a number" else x.a > 0.5
    names = [f"_Northern regional distribution centre {k} of the company" for k in level]
    result = compare(pd.DataFrame({"a": a, "site": names}), a * (2 + 4 * (level == 19)) + noise)
    (ax,) = result.plot().axes
    labels = ax.figure.legends[0].get_texts() if other == "a number" else ax.get_xticklabels()
    labels = [label.get_text() for label in labels]
    assert len(set(labels)) == len(labels) >= 8 and any(" 19 " in label for label in labels)
    assert "centre 19 " in result.verdict


def test_a_level_that_starts_with_an_underscore_is_in_the_legend():
    _, x, _, noise = uniform(0, 100)
    figure = compare(
        x.assign(b=np.where(x.b > 0.5, "_u", "_v")), 5 * x.a * (x.b > 0.5) + noise
    ).plot()
    assert [text.get_text() for text in figure.subfigs[0].legends[0].get_texts()] == ["_u", "_v"]


@pytest.mark.parametrize("limit", [10, 20, 30])
def test_shortened_names_stay_apart(limit):
    long = "x" * 30
    names = [f"{long}{i}{long}{k}{long}" for i in "12" for k in "12"] + ["short", long]
    assert len(set(shortened(names, limit))) == len(names) and "short" in shortened(names, limit)


def test_a_three_way_interaction_is_drawn_with_years_as_years():
    _, x, _, noise = uniform(0, 600, 3)
    y = 8 * (x.a - 0.5) * (x.b - 0.5) * np.sign(x.c - 0.5) + noise
    result = compare(x.assign(b=2000 + (20 * x.b).round(), c=np.where(x.c > 0.5, "on", "off")), y)
    off, on = pictures.interactions(result)[-1].panels
    assert (off.get_title(), on.get_title()) == ("c = off", "c = on")
    assert on.lines[0].get_label() == "2002"
    rises = [np.diff(ax.lines[0].get_ydata()).sum() for ax in (off, on)]
    assert_allclose(rises, [3.2, -3.2], atol=0.6)
    assert list(tables.files(result).tables["triples"].third) == ["c"]
    assert len(result.plot().axes) == 2


def test_plots_are_figures_of_the_main_finding_or_of_any_inputs(slopes):
    assert isinstance(slopes.plot(), Figure)
    assert [ax.get_xlabel() for ax in slopes.plot().axes] == ["a"]
    assert [ax.get_xlabel() for ax in slopes.plot("kiln").axes] == ["kiln"]
    for line in slopes.plot("kiln", "b").axes[0].lines:  # a pair that does not interact
        assert np.polyfit(*line.get_data(), 1)[0] == pytest.approx(6, abs=0.4)
    _, x, f, noise = uniform(0, 100)
    assert {ax.get_xlabel() for ax in compare(x, f + noise).plot().axes} == {"a", "b"}


def test_a_notebook_shows_a_result_and_its_plot(slopes):
    shown = DisplayFormatter().format(slopes)[0]
    assert shown["text/plain"] == slopes.verdict
    assert all(part in shown["text/html"] for part in ("a and kiln interact", "<img", "<table"))
    assert "image/png" in DisplayFormatter().format(slopes.plot())[0]


@pytest.mark.parametrize("missing", [None, [-999]])
def test_codes_and_new_levels_in_the_test_table_are_reported(missing):
    _, x, f, noise = uniform(0, 120)
    x["site"] = np.where(x.b > 0.5, "north", "south")
    x.loc[[3, 100], "a"], x.loc[101, "site"] = -999, "west"
    y = f + noise
    notes = compare(x[:100], y[:100], x[100:], y[100:], missing=missing).notes
    code, level = (note for note in notes if note.startswith("In the test table"))
    assert all(part in code for part in (" a ", "row 100", "--missing"))
    assert "'west' in site" in level and "row 101" in level

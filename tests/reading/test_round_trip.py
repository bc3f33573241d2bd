"""What is written is read back: the same rows and values, or an error that names the cause."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal

from gp_report import compare, load_columns, read_table

STATES = ["AL", "Total", "New York", "mean", "Côte d'Or", 'a "b", c', "# 5", "max", "SD"]
KINDS = {
    "measures": lambda rng, n: rng.normal(size=n) * 10.0 ** rng.integers(-6, 9),
    "rounded": lambda rng, n: rng.lognormal(2, 1, n).round(rng.integers(3)),
    "ratings": lambda rng, n: rng.integers(0, rng.integers(2, 7), n) * 1.0,
    "counter": lambda rng, n: np.arange(n) + 1.0,
    "answers": lambda rng, n: rng.choice(["yes", "no"], n),
    "regions": lambda rng, n: np.resize(["EU", "NA", "None", "null"], n),
    "children": lambda rng, n: np.resize(["3+", "0", "1"], n),
    "names": lambda rng, n: [f"{rng.choice(STATES)} {chr(65 + i % 26)}{i}" for i in range(n)],
    "states": lambda rng, n: np.resize(STATES[::-1], n)[::-1],
    "codes": lambda rng, n: [f"{code:05}" for code in rng.integers(0, 12_000, n)],
    "days": lambda rng, n: np.datetime64("2020-01-01") + rng.integers(0, 999, n).astype("m8[D]"),
    "moments": lambda rng, n: rng.integers(0, 1e9, n).astype("M8[s]"),
    "durations": lambda rng, n: pd.to_timedelta(rng.integers(1, 2e5, n), "s"),
}


def any_table(seed):
    rng = np.random.default_rng(seed)
    n, kinds = rng.choice([8, 15, 40, 300]), rng.choice(list(KINDS), rng.integers(2, 7))
    table = pd.DataFrame({f"{kind} {j}": KINDS[kind](rng, n) for j, kind in enumerate(kinds)})
    table = table.mask(rng.random(table.shape) < rng.choice([0, 0.1, 0.3]))
    return table.dropna(how="all", ignore_index=True)


def assert_reads_back(path, table):
    read = read_table(path)
    assert list(read) == list(table) and len(read) == len(table)
    for name, column in table.items():
        if name.startswith(("children", "codes", "regions")) and column.nunique() < 4:
            continue  # what is left of these may be plain numbers, or plainly missing
        if column.dtype.kind in "mM":
            column, read[name] = (one.dt.round("s").dt.as_unit("s") for one in (column, read[name]))
        assert_series_equal(read[name], column, check_dtype=False, rtol=1e-14, atol=0)


@pytest.mark.parametrize("seed", range(120))
def test_any_table_in_any_format(seed, tmp_path):
    table, path = any_table(seed), tmp_path / ["t.csv", "t.tsv", "t.csv", "t.xlsx"][seed % 4]
    if seed % 4 == 3:
        durations = table.select_dtypes("timedelta")  # pandas would write them as plain days
        table.assign(**durations.astype(str).mask(durations.isna())).to_excel(path, index=False)
    else:
        table.to_csv(path, index=False, sep=",\t;"[seed % 4], decimal="..,"[seed % 4])
    assert_reads_back(path, table)


@pytest.fixture
def read(tmp_path):
    def saved_and_read(*lines, **options):
        (tmp_path / "t.csv").write_text("\n".join(lines) + "\n", "utf-8")
        return read_table(tmp_path / "t.csv", **options)

    return saved_and_read


@pytest.fixture
def column_of(read):
    return lambda cells: read("x,y", *(f'"{cell}",{i}.5' for i, cell in enumerate(cells))).x


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("counted", [1, 2])
def test_a_survey_whose_last_level_is_three_or_more(seed, counted, read):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({name: rng.choice(["0", "1", "2", "3+"], 200) for name in "ab"[:counted]})
    table = table.assign(**{name: rng.choice(["yes", "no"], 200) for name in "pqr"})
    assert_frame_equal(read(table.to_csv(index=False)), table)


def test_no_row_of_ratings_is_a_summary(read):
    for seed in range(100):
        rng = np.random.default_rng(seed)
        rows = zip(
            rng.choice([*"ABCDEF"], 15),
            rng.choice([*"FM"], 15),
            rng.integers(1, 6, 15),
            strict=True,
        )
        assert len(read("site,sex,rating", *(",".join(map(str, row)) for row in rows))) == 15


@pytest.mark.parametrize("label", ["SD", "Total", "Mean", ""])
def test_a_label_alone_makes_no_summary(label, read):
    rows = ["AL,5.1,52.4", "AK,0.7,665.4", "OH,11.8,44.8", "TX,29.1,268.6", "VT,0.6,9.6"]
    assert len(read("state,people,area", *rows, f"{label},0.9,77.1")) == 6
    assert len(read("state,people,area", *rows, f"{label},47.3,1040.8")) == 5
    assert len(read("state,people,area", *rows, "TX,47.3,1040.8")) == 6


def test_the_centre_of_a_design_is_no_mean(read):
    corners = [f"run {i},{100 + i % 2 * 100},{5 + i // 2 * 10},{3.1 + i}" for i in range(4)]
    assert len(read("run,heat,time,y", *corners, "centre,150,10,4.6")) == 5


def test_the_third_step_of_a_series_is_no_total(read):
    table = pd.DataFrame({"t": np.pi * np.arange(1, 9), "s": np.e * np.arange(1, 9)})
    assert len(read(table.to_csv(index=False))) == 8


def test_an_infinite_cell_is_read(column_of):
    assert list(column_of(["1.5", "inf", "2", "-inf"])) == [1.5, np.inf, 2, -np.inf]


def test_a_row_of_words_with_a_cell_too_many_is_refused(read):
    with pytest.raises(ValueError, match="line 3 has 3 cells"):
        read("soil,sprouted", "clay,yes", "clay, wet,no", "sand,no", "sand,yes")


@pytest.mark.parametrize(
    "cells",
    [
        ["None", "10", "20"] * 3,
        ["NA", "EU", "AS"],
        ["02139", "10001", "00501"],
        ["12345678901234567", "12345678901234568", "3"],
        ["1:10", "1:20", "1:50"] * 2,
        ["1.2.3", "1.10.2", "2.0.1"],
        ["v1.0", "May", "June"],
        ["50-", "55-", "60-"],
        ["x", "y", "x"],
        ["Jan 1 - Jan 28", "Mar 1 - Mar 28"],
    ],
)
def test_text_stays_text(cells, column_of):
    assert list(column_of(cells)) == cells


@pytest.mark.parametrize(
    "spelling",
    ["%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%Y/%m/%d", "%d-%b-%y", "%m/%d/%y"]
    + ["%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M:%S %p", "%Y-%m-%dT%H:%M:%SZ", "%a, %d %b %Y %H:%M"],
)
def test_dates_in_common_spellings(spelling, column_of):
    dates = pd.to_datetime(["2020-01-02 08:05", "2020-01-21 17:30", "1963-12-03 00:10"])
    dates = dates if ":" in spelling else dates.normalize()
    read = column_of([*dates.strftime(spelling), "NA"])
    assert list(read[:3]) == list(dates) and pd.isna(read[3])


@pytest.mark.parametrize(
    ("cells", "seconds"),
    [
        (["1:05:30", "26:00:01", "0:00:02.5"], [3930, 93601, 2.5]),
        (["08:30", "17:45"], [30600, 63900]),
        (["8:30 AM", "5:45 PM"], [30600, 63900]),
        (["03:25.4", "12:01.0"], [205.4, 721]),
        (["1 day, 2:00:00", "0:10:00"], [93600, 600]),
    ],
)
def test_durations(cells, seconds, column_of):
    assert list(column_of(cells).dt.total_seconds()) == seconds


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["01/01/2020", "01/02/2020", "03/04/2020"], "line 3.*day or its month first"),
        (["21/01/2020", "22/01/2020", "01/23/2020"], "line 4.*'01/23/2020' is not a date"),
        (["2020-01-01", "2020-01-02", "soon"], "line 4.*'soon' is not a date"),
        ([f"{i}:30" for i in range(1, 20)], "hours and minutes, or minutes and seconds"),
        (["10", "20"] * 4 + ["None"], "line 10.*'None' is not a number"),
        (["<0.5"] * 30 + [f"{i}.1" for i in range(20)], "'<0.5' is not a number"),
    ],
)
def test_what_is_ambiguous_is_refused(cells, message, column_of):
    with pytest.raises(ValueError, match=message):
        column_of(cells)


@pytest.mark.parametrize(
    "codes", [["01", "02", "A3"], ["10", "11", "07"], ["", "", "A"], ["NA", "NA", "EU"]]
)
@pytest.mark.parametrize("place", [0, 45_000])
def test_a_columns_type_does_not_depend_on_where_its_text_comes(codes, place, read):
    cells = np.insert(np.resize(np.array(codes[:2], object), 45_000), place, codes[2])
    rows = (f"{cell}{f',{i}.5' * 20}" for i, cell in enumerate(cells))
    table = read(",".join(["code", *(f"x{j}" for j in range(20))]), *rows)
    assert list(table.code.fillna("")) == list(cells)


def test_a_merged_cell_fills_its_range(tmp_path):
    book = openpyxl.Workbook()
    rows = [["Trial 7"], ["farm", "note", "y"], ["p", "v1.0", 1.5], [None, "a\nb", 2.5]]
    for row in [*rows, ["q", "02139", 3.5], [None, None, 4.5], [None, "c", 5.5]]:
        book.active.append(row)
    for cells in "A1:C1", "A3:A4", "A5:A7":
        book.active.merge_cells(cells)
    book.save(tmp_path / "t.xlsx")
    x, y, *_ = load_columns(tmp_path / "t.xlsx")
    assert list(x.farm) == [*"ppqqq"] and list(y.index) == [3, 4, 5, 6, 7]
    assert list(x.note.dropna()) == ["v1.0", "a\nb", "02139", "c"]


def test_a_hash_marks_a_comment_only_above_the_header(read):
    table = read("# logger 7, site B, v2", "tag,a,y", "# 1,1.5,2.5", "# 2,,", "#3,3.5,1", "# end")
    assert list(table) == ["tag", "a", "y"] and list(table.tag) == ["# 1", "# 2", "#3"]


@pytest.mark.parametrize("subjects", [["s1", "s2", "s3"], ["Ann", "Bo", "Cy"], ["1", "2", "3"]])
def test_a_header_may_hold_numbers(subjects, read):
    table = read("subject,10,20,30", *(f"{name},1.5,22.5,{i}.1" for i, name in enumerate(subjects)))
    assert list(table) == ["subject", "10", "20", "30"] and len(table) == 3


def test_a_first_row_that_could_be_either_is_refused(read):
    lines = "subject,10,20,30", "Ann,12,25,31", "Bo,14,19,37"
    with pytest.raises(ValueError, match="line 1 could be a case or a header"):
        read(*lines)
    assert len(read(*lines, header=0)) == 3 and len(read("Cy,11,28,30", *lines[1:])) == 3


def test_declared_categories_and_missing_values(read):
    table = read("code,y", "10,-1", "2,n.d.", "A3,3.5", categories=["code"], missing=[-1, "n.d."])
    assert list(table.code.cat.categories) == ["A3", "2", "10"] and table.y.count() == 1


def test_na_beside_two_outcomes_is_no_response(read):
    table = read("a,y", *(f"{i}.5,{['yes', 'no', 'NA', 'no'][i % 4]}" for i in range(40)))
    assert len(compare(table[["a"]], table.y).cases.y) == 30

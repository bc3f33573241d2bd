"""A file as people save it reads like a clean one, or gets a message that names the cause."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from gp_report import load_columns, read_table

CLEAN = "load,µm,y\n1250.5,0.25,-3\n2,1.5,4.25\n30,2.75,5\n4,0.125,6.5\n"
EXPECTED = pd.DataFrame(
    {"load": [1250.5, 2, 30, 4], "µm": [0.25, 1.5, 2.75, 0.125], "y": [-3, 4.25, 5, 6.5]}
)
HEADER, *BODY = CLEAN.splitlines()
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
FORMS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "aligned": EXPECTED.to_string(index=False),
    "aligned with decimal commas": EUROPEAN.replace(";", "   "),
    "aligned with tabs": CLEAN.replace(",", "\t", 3).replace(",", "\t\t"),
    "semicolons": EUROPEAN,
    "grouped European": EUROPEAN.replace("1250", "1.250"),
    "grouped": CLEAN.replace("1250.5", '"1,250.5"'),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows": EUROPEAN.replace("\n", "\r\n").encode("cp1252"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "title": "Engine runs, 2024\n\n" + CLEAN,
    "padded title": "Engine runs,,\n,,\n" + CLEAN,
    "title as wide as the table": "Three word title\n" + CLEAN.replace(",", " "),
    "units row": "\n".join([HEADER, "(kg),(µm),(s)", *BODY]),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "stray spaces": CLEAN.replace(",", " , ").replace("\n", " \n "),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "footer": CLEAN + "Total,4.6,12.75\nSource: the lab\n",
    "typeset minus": CLEAN.replace("-", "−"),
    "accounting": CLEAN.replace("-3", "(3)"),
    "write.csv": "\n".join(['"","load","µm","y"', *(f'"{i}",{r}' for i, r in enumerate(BODY, 1))]),
    "write.table": "\n".join(
        ['"load" "µm" "y"', *(f'"{i}" {r}'.replace(",", " ") for i, r in enumerate(BODY, 1))]
    ),
    "savetxt": "# " + CLEAN.replace(",", " "),
}


@pytest.fixture
def save(tmp_path):
    def write(content, name="table.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_the_same(form, save):
    assert_frame_equal(read_table(save(FORMS[form])), EXPECTED, check_exact=True)


@pytest.mark.parametrize("layout", [{"index": False}, {"startrow": 2, "startcol": 1}])
def test_xlsx(layout, tmp_path):
    EXPECTED.to_excel(tmp_path / "table.xlsx", **layout)
    assert_frame_equal(read_table(tmp_path / "table.xlsx"), EXPECTED, check_exact=True)


@pytest.mark.parametrize("separator", [",", "  "])
def test_without_a_header_no_row_is_lost(separator, save):
    table = read_table(save("\n".join(BODY).replace(",", separator)))
    assert_frame_equal(table, EXPECTED.set_axis(["V1", "V2", "V3"], axis=1))


@pytest.mark.parametrize("separator", [",", "\t", ", "])
def test_gaps_and_text_with_spaces_keep_their_columns(separator, save):
    text = "site|a|b\nPlot 1||2\nPlot 2|NA|\nPlot 3|5|6\nPlot 4|7|8\n".replace("|", separator)
    table = read_table(save(text))
    assert table.site[0] == "Plot 1"
    np.testing.assert_array_equal(table[["a", "b"]], [[np.nan, 2], [np.nan] * 2, [5, 6], [7, 8]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("2.75", "2.7o"), "line 4, column 'µm': '2.7o' is not a number"),
        (CLEAN.replace("0.25", "O.25"), "line 2, column 'µm'"),
        (CLEAN.replace("6.5", "6..5"), "line 5, column 'y'"),
        (EUROPEAN.replace("2,75", "2.75"), "line 4, column 'µm'"),
        (CLEAN.replace("2.75", "2,75"), "line 4 has 4 cells"),
        (CLEAN.replace(",2.75", "").replace(",", " "), "line 4 has 2 cells"),
        ("a\tb\n1,234\t5\n2,500\t6\n", "thousands or decimals"),
        ("a;b\n1.234;5\n987;6\n", "thousands or decimals"),
        (CLEAN.replace("load", "y"), "two columns are named 'y'"),
        ("1.5,2.o\n3,4\n5,6\n", "line 1, column 'V2'"),
        ("", "empty"),
        (HEADER, "no rows of numbers"),
        (b"\x89PNG\0\0\0", "not a text table"),
    ],
)
def test_bad_files_are_explained(content, message, save):
    with pytest.raises(ValueError, match=message):
        read_table(save(content))


@pytest.mark.parametrize("index", [True, False])
def test_numbered_headings_are_not_data(index, save):
    table = read_table(save(pd.DataFrame(EXPECTED.to_numpy()).to_csv(index=index)))
    assert_frame_equal(table, EXPECTED.set_axis(["0", "1", "2"], axis=1))


def test_a_category_called_average_is_not_a_summary_row(save):
    assert len(read_table(save("grade,a,b\ngood,1,2\naverage,3,4\naverage,5,6\n"))) == 3


def test_columns_are_chosen_and_the_rest_explained(save):
    path = save("id,day,a,b,y\n" + "".join(f"{i}x,2024-01-0{i},{i},{i**2},{-i}\n" for i in (1, 2)))
    x, y, *_ = load_columns(path)
    assert y.name == "y" and "day" not in x and "dates" in x.attrs["notes"][0]
    x, y, *_ = load_columns(path, "a", ["day", "b"])
    assert (list(x), y.name) == (["day", "b"], "a")
    with pytest.raises(ValueError, match="no column 'z'. The columns are 'id', 'day', 'a'"):
        load_columns(path, "z")


def test_a_typo_in_a_column_that_is_not_asked_for_does_no_harm(save):
    x, *_ = load_columns(save(CLEAN.replace("2.75", "2.7o")), "y", ["load"])
    assert list(x) == ["load"]


def test_a_typo_in_the_default_response_is_named(save):
    with pytest.raises(ValueError, match="line 3, column 'y'"):
        load_columns(save(CLEAN.replace("4.25", "4.2S")), inputs=["load"])


RUNS = pd.DataFrame({
    "farm": list("ppqqpqpqppqq"),
    "rain": np.random.default_rng(0).uniform(1, 9, 12).round(2),
    "seed": np.random.default_rng(1).integers(1000, 9000, 12).astype(float),
    "crop": np.random.default_rng(2).uniform(20, 60, 12).round(1),
})  # fmt: skip
LINES = RUNS.to_csv(index=False).splitlines()


def statistic(label, name, rows=slice(None)):
    return ",".join([label, *map(str, RUNS[rows].iloc[:, 1:].agg(name).round(2))])


def variation(column):
    return 100 * column.std() / column.mean()


def with_lines(**extra):
    """RUNS as text, with these on the lines that their keys number."""
    lines = LINES.copy()
    for key, text in extra.items():
        lines.insert(int(key[1:]) - 1, text)
    return "\n".join(lines)


@pytest.mark.parametrize(
    ("extra", "named"),
    [
        ({"L14": statistic("Mean", "mean"), "L15": statistic("SD", "std")}, "lines 14 and 15"),
        ({"L14": statistic("", "sum")}, "line 14"),
        (
            {
                "L14": statistic("合計", "sum"),
                "L15": statistic("最小", "min"),
                "L16": statistic("平均", "mean"),
            },
            "lines 14–16",
        ),
        ({"L14": statistic("Écart", "std")}, "line 14"),
        (
            {
                "L7": statistic("A", "sum", slice(5)),
                "L15": statistic("B", "sum", slice(5, 12)),
                "L16": statistic("", "sum"),
            },
            "lines 7, 15 and 16",
        ),
        ({"L7": statistic("Moyenne", "mean", slice(5))}, "line 7"),
        (
            {"L14": statistic("Mittel", "mean"), "L15": statistic("CV %", variation)},
            "lines 14 and 15",
        ),
        ({"L14": statistic("Médiane", "median")}, "line 14"),
        (
            {f"L{14 + i}": statistic(f"Σ {k}", "sum", RUNS.farm == k) for i, k in enumerate("pq")},
            "lines 14 and 15",
        ),
        ({"L2": statistic("All farms", "sum")}, "line 2"),
        ({"L8": "Second batch"}, "line 8"),
        ({"L2": "name,mm,g/ha,tonnes"}, "line 2"),
        ({"L2": ",-,-,kg"}, "line 2"),
        ({"L8": LINES[0]}, "line 8"),
        ({"L1": "Gauge,K-200", "L2": "Gain,4", "L3": ""}, "lines 1 and 2"),
        ({"L6": "# paused here", "L15": "Checked by the lab"}, "lines 6 and 15"),
    ],
)
def test_a_line_that_is_no_case_is_left_out_and_named(extra, named, save):
    table = read_table(save(with_lines(**extra)))
    assert_frame_equal(table, RUNS)
    (note,) = table.attrs["notes"]
    assert note.startswith(f"Left out {named}: ")


@pytest.mark.parametrize("label", [{}, {"farm": ["p"] * 5000 + ["alle"]}])
@pytest.mark.parametrize("name", ["sum", "mean"])
def test_a_summary_below_a_long_table_is_found(label, name, save):
    table = pd.DataFrame(
        np.random.default_rng(0).uniform(1, 9, (5000, 3)).round(3), columns=[*"aby"]
    )
    text = pd.concat([table, table.agg([name]).round(3)]).assign(**label).to_csv(index=False)
    assert len(read_table(save(text))) == 5000


@pytest.mark.parametrize("seed", range(60))
def test_no_case_of_a_coarse_table_is_taken_for_a_summary(seed, save):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        rng.integers(0, rng.choice([2, 4, 6]), (rng.integers(8, 40), 3)), columns=[*"aby"]
    )
    table["kind"] = rng.choice([*"pqr"], len(table))
    assert len(read_table(save(table.to_csv(index=False)))) == len(table)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (with_lines(L4='"p,1,2,3', L8='q",1,2,3'), "line 4 has a quote mark that swallows"),
        (with_lines(L4='",1,2,3', L5='",1,2,3'), "line 4 has a quote mark that swallows"),
        (with_lines(L2="p,lost,spoilt,lost"), "line 2, column 'rain': 'lost'.*missing="),
        (with_lines(L4='"p,1,2,3'), "line 4 opens a quote that never closes"),
        (
            with_lines().replace(".0,", ",").replace(".", ","),
            "line 2 has 6 cells.*commas mark decimals",
        ),
        (with_lines(L5="p,1200,33.1"), "line 5 has 3 cells, but the table has 4"),
        ("a,y\n1,2,5\n2,3,1\n3,4,7\n", "line 2 has 3 cells"),
        (
            with_lines(L2="where,wet,sown,reaped"),
            "line 1 or line 2 could be the header: choose with header=",
        ),
        (with_lines(L9="field,sun,bugs,loss"), "line 9 starts a second table"),
        (with_lines().replace("farm", "ферма").encode("cp1251"), "line 1 is not UTF-8.*encoding="),
        (with_lines() + "\np,1,2,3" * 300 + "\np,1,2,3,4,5,6", "line 314 has too many cells"),
    ],
)
def test_two_readings_are_refused_with_the_line(content, message, save):
    with pytest.raises(ValueError, match=message):
        read_table(save(content))


def test_options_settle_what_was_refused(save):
    assert list(read_table(save(with_lines(L2="where,wet,sown,reaped")), header=2))[0] == "where"
    assert len(read_table(save(with_lines(L9="field,sun,bugs,loss")), header=1)) == 7
    russian = save(with_lines().replace("farm", "ферма").encode("cp1251"))
    assert list(read_table(russian, encoding="cp1251"))[0] == "ферма"
    assert len(read_table(save("site,2019,2020\na,1,2\nb,3,5\n"), header=1)) == 2


def test_lines_are_counted_past_a_cell_that_spans_two(save):
    x, *_ = load_columns(save(with_lines(L3='"two\nlines",1,2,3', L5="")))
    assert list(x.index[:5]) == [2, 3, 5, 7, 8]


def test_a_large_clean_file_reads_as_pandas_reads_it(save):
    table = pd.DataFrame(np.random.default_rng(0).random((120_000, 3)), columns=[*"aby"])
    path = save(table.to_csv(index=False))
    assert_frame_equal(read_table(path), pd.read_csv(path))
    assert list(load_columns(path)[0].index[[0, -1]]) == [2, 120_001]
    with pytest.raises(ValueError, match="line 120002 has too many cells"):
        read_table(save(path.read_text() + "1,2,3,4,5\n"))
    with pytest.raises(ValueError, match="line 120002, column 'b': '2o'"):
        read_table(save(table.to_csv(index=False) + "1,2o,3\n"))


def test_levels_may_look_like_numbers_or_like_missing(save):
    table = read_table(
        save(
            "kids,drug,y\n"
            + "".join(
                f"{k},{d},{i}\n"
                for i, (k, d) in enumerate([("1", "None"), ("2", "A"), ("3+", "B")] * 3)
            )
        )
    )
    assert list(table.kids[:3]) == ["1", "2", "3+"] and table.drug[0] == "None"


def test_a_table_of_words_alone_is_read(save):
    assert read_table(save("soil,sprouted\nclay,yes\nsand,no\nclay,no\n")).shape == (3, 2)


def test_sheets_hidden_rival_and_damaged(tmp_path):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame(np.ones((99, 3))).to_excel(book, sheet_name="lookup")
        RUNS.to_excel(book, sheet_name="runs", index=False)
        RUNS[:2].add_prefix("k").to_excel(book, sheet_name="runs", index=False, startcol=5)
        book.sheets["lookup"].sheet_state = "hidden"
    assert_frame_equal(read_table(path), RUNS)
    assert "not lookup" in read_table(path).attrs["notes"][0]
    assert "a second table" in read_table(path).attrs["notes"][1]
    with pd.ExcelWriter(path, mode="a") as book:
        RUNS[1:].to_excel(book, sheet_name="more", index=False)
    with pytest.raises(ValueError, match="'runs' and 'more' each hold a table.*sheet="):
        read_table(path)
    assert len(read_table(path, sheet="more")) == 11
    path.write_bytes(path.read_bytes()[:-500])
    with pytest.raises(ValueError, match="the file is damaged"):
        read_table(path)

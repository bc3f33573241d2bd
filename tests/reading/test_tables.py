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
        (CLEAN.replace("2.75", "2.7o"), "row 4, column 'µm': '2.7o' is not a number"),
        (CLEAN.replace("0.25", "O.25"), "row 2, column 'µm'"),
        (CLEAN.replace("6.5", "6..5"), "row 5, column 'y'"),
        (EUROPEAN.replace("2,75", "2.75"), "row 4, column 'µm'"),
        (CLEAN.replace("2.75", "2,75"), "row 4 has 4 cells"),
        (CLEAN.replace(",2.75", "").replace(",", " "), "row 4 has 2 cells"),
        ("a\tb\n1,234\t5\n2,500\t6\n", "thousands or decimals"),
        ("a;b\n1.234;5\n987;6\n", "thousands or decimals"),
        (CLEAN.replace("load", "y"), "two columns are named 'y'"),
        ("1.5,2.o\n3,4\n5,6\n", "row 1, column 'V2'"),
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
    with pytest.raises(ValueError, match="row 3, column 'y'"):
        load_columns(save(CLEAN.replace("4.25", "4.2S")), inputs=["load"])

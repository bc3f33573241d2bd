"""pandas', polars' and Arrow's columns mean what they say."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose

from gp_report import compare
from recipes import outcomes, uniform


def test_rows_are_not_matched_across_different_indexes():
    _, x, f, noise = uniform(0, 40)
    y, moved = f + noise, x.sort_values("a")
    for arguments, name in [
        ((moved, y), "y"),
        ((x, y, moved, y), "y_test"),
        ((x, y, None, None, moved.a > 0.5), "group"),
    ]:
        with pytest.raises(ValueError, match=f"the index of {name} differs"):
            compare(*arguments)
    assert compare(moved, y[moved.index].to_numpy()).p_value == compare(x, y).p_value


def test_an_enum_keeps_its_order():
    x, y = outcomes(0)
    sizes, answers = pl.Enum(["small", "medium", "large"]), pl.Enum(["well", "ill"])
    size = pl.Series(np.resize(["large", "small", "medium"], len(y)), dtype=sizes)
    table = pl.DataFrame({"a": x.a.to_numpy(), "size": size})
    result = compare(table, pl.Series(np.where(y, "ill", "well"), dtype=answers))
    assert result.cases.columns[1].levels == ["small", "medium", "large"]
    assert np.corrcoef(result.predict(table), y)[0, 1] > 0.3


@pytest.mark.parametrize("convert", [lambda t: t, pa.Table.from_pandas, pl.from_pandas])
def test_arrow_columns_read_as_numpys_do(convert):
    rng, x, f, noise = uniform(0, 80)
    x["site"] = rng.choice(["north", "south", None], 80)
    x["day"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 99, 80), "D")
    x.loc[3, "a"] = np.nan
    y = (f + noise + (x.site == "north")).to_numpy()
    arrow = convert(pa.Table.from_pandas(x).to_pandas(types_mapper=pd.ArrowDtype))
    assert_allclose(compare(arrow, y).predict(arrow), compare(x, y).predict(x))

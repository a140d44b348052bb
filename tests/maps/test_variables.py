import numpy as np
import pandas as pd
import pytest
from helpers import cloud, distances

from mdscore import InputError, MDSWarning, classical_mds

DAYS = np.random.default_rng(0).permutation(30)
FIT = classical_mds(distances(np.column_stack([DAYS, cloud(30, 1)])))
DATES = pd.Series(pd.Timestamp("2020-01-01") + pd.to_timedelta(DAYS, "D"))
FORMS = {
    "dates": DATES,
    "zoned dates": DATES.dt.tz_localize("UTC"),
    "date objects": DATES.dt.date,
    "dates as text": DATES.astype(str),
    "periods": DATES.dt.to_period("D"),
    "durations": DATES - DATES[0],
    "numbers as text": pd.Series(DAYS).astype(str),
    "numbers as objects": pd.Series(DAYS, dtype=object),
    "nullable": pd.Series(DAYS, dtype="Int64"),
}


@pytest.mark.parametrize("column", FORMS.values(), ids=FORMS)
def test_a_measurement_gets_an_arrow_however_it_is_stored(column):
    row = FIT.fit_variables(column.mask(DAYS < 4)).iloc[0]
    assert (row["r2"], abs(row["MDS1"]), row["p"], row["n"]) == pytest.approx((1, 1, 0.001, 26), abs=5e-3)


def test_text_that_is_no_measurement():
    numbers = FORMS["numbers as text"]
    assert FIT.fit_variables(numbers.replace("7", "NA")).iloc[0]["n"] == 29
    with pytest.raises(InputError, match="mostly numbers or dates, but holds '<1'"):
        FIT.fit_variables(numbers.replace("0", "<1"))
    with pytest.warns(MDSWarning, match="its own value"):
        assert np.isnan(FIT.fit_variables("barcode " + numbers).iloc[0]["r2"])


def test_codes_declared_as_categories_stay_groups():
    row = FIT.fit_variables(pd.Series(DAYS // 10, dtype="category")).iloc[0]
    within = pd.DataFrame(FIT.coordinates).groupby(DAYS // 10).var().sum().sum() * 9
    assert np.isnan(row["MDS1"])
    assert row["r2"] == pytest.approx(1 - within / np.square(FIT.coordinates).sum())

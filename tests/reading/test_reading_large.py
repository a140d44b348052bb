"""Files whose lines are long enough to be converted in bulk."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from helpers import arbitrary_table
from pandas.testing import assert_frame_equal

from mdscore import InputError, read_matrix

N = 260
NAMES = [f"site{k}" for k in range(N)]
TABLE = pd.DataFrame(arbitrary_table(N), NAMES, NAMES)
BELOW = np.tri(N, k=-1, dtype=bool)


def read(text, encoding="utf-8"):
    return read_matrix(io.BytesIO(text.encode(encoding)))


def phylip(line):
    return f"{N}\n" + "".join(
        f"{name:<10}{line(list(map(repr, row)))}\n" for name, row in zip(NAMES, TABLE.to_numpy().tolist(), strict=True)
    )


@pytest.mark.parametrize(
    "write",
    [
        TABLE.to_csv,
        lambda: TABLE.to_csv(sep=";", decimal=",", lineterminator="\r\n"),
        lambda: TABLE.to_csv(sep="\t", lineterminator="\t\t\r"),
        lambda: TABLE.to_csv(sep=" ", quoting=csv.QUOTE_NONNUMERIC).removeprefix('"" '),
        lambda: TABLE.to_csv(quoting=csv.QUOTE_ALL),
        lambda: TABLE.to_csv(decimal=","),
        lambda: TABLE.to_csv().replace(",", " , "),
        lambda: TABLE.mask(BELOW).to_csv(),
        lambda: TABLE.mask(~BELOW).to_csv(sep="\t", na_rep="N/A"),
        lambda: TABLE.assign(remarks="checked, twice").to_csv(),
        lambda: (
            "Distances\n\n" + "".join(f",,{line}\n,,,\n" for line in TABLE.to_csv().splitlines()) + "Source: a survey"
        ),
        lambda: phylip("  ".join),
        lambda: phylip(lambda cells: " ".join(cells[:100]) + "\n " + " ".join(cells[100:])),
    ],
)
def test_every_digit_survives(write):
    assert_frame_equal(read(write()), TABLE, check_exact=True)


@pytest.mark.parametrize("hidden", [np.zeros_like(BELOW), BELOW, BELOW.T])
def test_without_labels(hidden):
    assert (read(TABLE.mask(hidden).to_csv(header=False, index=False)).to_numpy() == TABLE.to_numpy()).all()


@pytest.mark.parametrize("label", ["Zürich, Nord", 'The "old"\nmill', "NA"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_an_awkward_label_late_in_the_file(label, encoding):
    table = TABLE.rename(index={"site250": label}, columns={"site250": label})
    assert_frame_equal(read(table.mask(BELOW.T).to_csv(header=False), encoding), table)


@pytest.mark.parametrize("text", ["3.5x", "1_0", "0x10"])
def test_text_among_the_numbers_is_named(text):
    table = TABLE.astype(object)
    table.iloc[200, 123] = text
    with pytest.raises(InputError, match=f"row 'site200', column 'site123' holds '{text}'"):
        read(table.to_csv())

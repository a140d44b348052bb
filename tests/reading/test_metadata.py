import gzip
import io

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from mdscore import InputError, datasets, read_matrix, read_metadata

FRAME = pd.DataFrame(
    {
        "depth": [1.5, np.nan, 12.25, 3],
        "visits": [3, 1, 4, 1],
        "use": ["hay, late", "None", np.nan, "Genève"],
        "country": ["NA", "ZA", "BW", "NA"],
        "plot": ["01", "02", "10", "11"],
        "grazed": [True, False, False, True],
    },
    pd.Index(["007", "NA", "Site 1", "#4"], name="site"),
)


def read(content, **options):
    return read_metadata(io.StringIO(content) if isinstance(content, str) else io.BytesIO(content), **options)


@pytest.mark.parametrize(
    "content",
    [
        FRAME.to_csv(),
        FRAME.to_csv(sep=";", decimal=",", lineterminator="\r\n").encode("cp1252"),
        FRAME.to_csv(sep="\t", na_rep="NA").encode("utf-16"),
        "Survey of 2020,,,,,,\n# by hand, mostly\n\n" + FRAME.to_csv() + ",,,,,,\n",
        "sep=|\n" + FRAME.to_csv(sep="|"),
        gzip.compress(FRAME.to_csv().encode()),
    ],
    ids=range(6),
)
def test_labels_stay_text_and_columns_get_their_types(content):
    assert_frame_equal(read(content), FRAME)


def test_r_names_no_column_of_labels():
    assert_frame_equal(read(FRAME.to_csv(sep=" ", index_label=False, na_rep="NA")), FRAME.rename_axis(None))


def test_a_workbook_with_margins(tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        pd.DataFrame([["Read me"]]).to_excel(book, sheet_name="notes", header=False, index=False)
        FRAME.to_excel(book, sheet_name="sites", startrow=2, startcol=1)
    assert_frame_equal(read_metadata(tmp_path / "t.xlsx"), FRAME)


def test_qiime_sets_the_types_and_has_comments():
    table = read(
        "# made by hand\n#SampleID\tsubject\tday\tph\n#q2:types\tcategorical\tNumeric\n"
        "#q2:missing\t\t\tINSDC:missing\n1\t1\t01\t7.5\n#2\t1\t2\t7\n3\t2\t\tnot collected\n"
    )
    assert list(table.index) == ["1", "3"]
    assert list(table["subject"].cat.categories) == ["1", "2"]
    np.testing.assert_array_equal(table[["day", "ph"]], [[1, 7.5], [np.nan, np.nan]])


def test_the_shipped_table_reads_as_in_pandas():
    expected = pd.read_csv(datasets.path("dune_env.csv"), index_col=0)
    assert_frame_equal(read_metadata(datasets.path("dune_env.csv")), expected.rename(index=str))


@pytest.mark.parametrize("label", ["-20C store", "=1+1", "@home", "+4", "  -x", "\tx", "\rx"])
def test_a_label_guarded_against_spreadsheets_comes_back_whole(label):
    assert list(read(f'label,x\r\n"\'{label}",1\r\n"\'t Zand",2\r\n').index) == [label, "'t Zand"]
    table = read_matrix(io.BytesIO(f',"\'{label}",B\r\n"\'{label}",0,2\r\nB,2,0\r\n'.encode()))
    assert list(table.index) == [label, "B"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "need a header"),
        ("id\na\nb", "at least one variable"),
        ("id,x\na,1\na,2", "Duplicate labels: 'a'"),
        ("id,x,x\na,1,2", "columns are named 'x'"),
        ("id,x\na,1\n,2", "'2' has no label"),
        ("id,x\na,1\nb,2\nc,hay, late", "Row 'c' has 3 cells for 2 columns"),
        ("id\tx\n#q2:types\tnumeric\na\t1\nb\tdeep", "row 'b', column 'x' holds 'deep'"),
        ("id\tx\n#q2:types\tdate\na\t1", "categorical or numeric"),
        ("id\tx\na\t817\nb\t1.326", "decimal="),
    ],
)
def test_bad_files(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)

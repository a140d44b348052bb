import io
from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from mdscore import datasets, read_matrix

VALUES = np.array([[0, 3.5, 4, 12, 7], [3.5, 0, 5.25, 9, 8], [4, 5.25, 0, 6, 2], [12, 9, 6, 0, 1.5], [7, 8, 2, 1.5, 0]])
NAMES = {
    "text": ["Zürich", "NA", "Site 1", "São Paulo", "Köln"],
    "padded": ["007", "010", "3", "042", "005"],
    "numbers": list("12345"),
}
SHAPES = {
    "full": lambda i, j: True,
    "blank diagonal": lambda i, j: i != j,
    "lower": lambda i, j: j <= i,
    "strictly lower": lambda i, j: j < i,
    "upper": lambda i, j: j >= i,
    "strictly upper": lambda i, j: j > i,
}


def cells(shape="full", names=NAMES["text"], header=True, side=True):
    rows = [[f"{v:g}" if SHAPES[shape](i, j) else "" for j, v in enumerate(row)] for i, row in enumerate(VALUES)]
    rows = [[name, *row] for name, row in zip(names, rows, strict=True)] if side else rows
    return [[""] * side + names, *rows] if header else rows


def text(rows, sep=",", end="\n"):
    return end.join(sep.join(row) for row in rows) + end


def read(content, **options):
    return read_matrix(io.StringIO(content) if isinstance(content, str) else io.BytesIO(content), **options)


def assert_table(table, names=NAMES["text"]):
    assert_array_equal(table, VALUES)
    assert list(table.index) == list(table.columns) == (names or list(range(5)))


@pytest.mark.parametrize(("shape", "sep", "title"), list(product(SHAPES, ",;\t", [False, True])))
@pytest.mark.parametrize("labels", ["text", "padded", "numbers", "side only", "header only", "none"])
def test_every_layout(shape, sep, title, labels):
    names = NAMES.get(labels, NAMES["text"])
    rows = cells(shape, names, header=labels not in ("side only", "none"), side=labels not in ("header only", "none"))
    content = text([["Road distances"], [""] * 6, *rows, [], ["Source: an atlas"]] if title else rows, sep, "\r\n")
    if (shape, labels) == ("blank diagonal", "none"):
        assert_table(read(content, labels=False), None)
    assert_table(read(content.replace(".", ",") if sep == ";" else content), None if labels == "none" else names)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings_and_stray_spaces(encoding):
    assert_table(read(text(cells(), " , ").encode(encoding)))


@pytest.mark.parametrize("shape", SHAPES)
def test_excel_with_a_title_and_margins(tmp_path, shape):
    rows = [
        [float(c) if c[:1].isdigit() and i and j else c or None for j, c in enumerate(row)]
        for i, row in enumerate(cells(shape))
    ]
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        pd.DataFrame([["Read me"]]).to_excel(book, sheet_name="notes", header=False, index=False)
        pd.DataFrame([["Survey"]]).to_excel(book, sheet_name="data", header=False, index=False)
        pd.DataFrame(rows).to_excel(book, sheet_name="data", header=False, index=False, startrow=2, startcol=1)
    assert_table(read_matrix(tmp_path / "t.xlsx"))


@pytest.mark.parametrize("shape", ["full", "lower", "strictly lower", "strictly upper"])
@pytest.mark.parametrize("names", [list("ABCDE"), NAMES["numbers"], ["Homo sapie", "Pan trog", "Site 1", "D", "E"]])
def test_phylip(shape, names):
    rows = cells(shape, names, header=False)
    assert_table(
        read("    5\n" + "".join(f"{row[0]:10}" + " ".join(filter(None, row[1:])) + "\n" for row in rows)), names
    )


def test_phylip_rows_that_wrap():
    lines = [
        f"{name} {row[0]:.2f} {row[1]:.2f}\n  {row[2]:.2f} {row[3]:.2f} {row[4]:.2f}\n"
        for name, row in zip("ABCDE", VALUES, strict=True)
    ]
    assert_table(read("5\n" + "".join(lines)), list("ABCDE"))


def test_r_output_printed_triangles_and_reordered_columns():
    frame = pd.DataFrame(VALUES, NAMES["text"], NAMES["text"])
    assert_table(read(frame.to_csv(sep=" ", index_label=False)))
    assert_table(read(frame.iloc[:, ::-1].to_csv()))
    assert_table(read(text([row[:-1] for k, row in enumerate(cells("strictly lower")) if k != 1])))


def test_a_header_in_capitals_and_a_column_of_remarks():
    header, *rows = cells()
    assert_table(read(text([[name.upper() for name in header] + ["Remarks"], *([*row, "checked"] for row in rows)])))


def test_na_is_a_label_in_the_margin_and_missing_inside():
    table = read(",NA,ZA,BW\nNA,0,NA,3\nZA,NA,0,-\nBW,3,5,0")
    assert list(table.index) == ["NA", "ZA", "BW"]
    assert_array_equal(table, [[0, np.nan, 3], [np.nan, 0, 5], [3, 5, 0]])


def test_shipped_files():
    assert_array_equal(read_matrix(datasets.path("morse.csv")), datasets.morse().values)
    with pytest.raises(ValueError, match="from_features"):
        read_matrix(datasets.path("dune.csv"))


@pytest.mark.parametrize(
    ("content", "argument", "first"),
    [
        ("A\nB;1.326\nC;817;1.200", {"decimal": ","}, 1326),
        ('A\nB,"1,326"\nC,817,"1,200"', {"decimal": "."}, 1326),
        (",3,7\n3,,5\n7,5,", {"labels": False}, 3),
        ("1\n2,4\n3,6,5\n4,9,8,7", {"labels": True}, 4),
        ("1990\n1992,7\n1994,5,7\n1996,4,1,4", {"labels": True}, 7),
        ("417\n562,31\n108,55,27\n901,44,61,48", {"labels": True}, 31),
        ("A0\n101,7\n102,45,49\n103,14,49,30", {"labels": True}, 7),
        ("0,1,2,3,4\n1,0,.5,.7,.2\n2,.5,0,.4,.6\n3,.7,.4,0,.8\n4,.2,.6,.8,0", {"labels": True}, 0.5),
        ("\ta\tb\tc\na\t0\t1.326\t817\nb\t1.326\t0\t2.869\nc\t817\t2.869\t0", {"decimal": ","}, 1326),
        (',1990,1992,1994\n1990,0,"1,326",817\n1992,"1,326",0,900\n1994,817,900,0', {"decimal": "."}, 1326),
        ("9\n2,9\n3,4,9", {"diagonal": True}, 2),
    ],
)
def test_an_ambiguous_file_names_the_argument_that_settles_it(content, argument, first):
    with pytest.raises(ValueError, match=f"{next(iter(argument))}="):
        read(content)
    assert read(content, **argument).iloc[0, 1] == first


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (",A,B,C\nA,0,1,2\nB,1,0,3 km\nC,2,3,0", "row 'B', column 'C' holds '3 km'"),
        (",A,B,C\nA,0,1,2\nB,1,0,3\nD,2,3,0", "rows have 'D'.*columns have 'C'"),
        (",A,B,C,D\nA,0,1,2,4\nB,1,0,3,4\nC,2,3,0,4", "columns have 'D'"),
        (",A,B,B\nA,0,1,2\nB,1,0,3\nB,2,3,0", "Duplicate labels: 'B'"),
        ("4\nA 0 1 2\nB 1 0 3\nC 2 3 0", "announces 4 objects, but 3 rows follow"),
        (b"PK\x03\x04 not a workbook", "cannot be read"),
        ("0," * 40_000, "landmark_mds"),
    ],
    ids=range(8),
)
def test_bad_files(content, cause):
    with pytest.raises(ValueError, match=cause):
        read(content)

"""Formats that announce themselves, and compressed files."""

import bz2
import gzip
import io
import lzma
import zipfile

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.spatial.distance import squareform

from mdscore import InputError, TooLargeError, read_matrices, read_matrix
from mdscore._reading import source

VALUES = squareform([3.5, 4, 12, 5.25, 9, 6])
NAMES = list("ABCD")
TSV = "\tA\tB\tC\tD\nA\t0\t3.5\t4\t12\nB\t3.5\t0\t5.25\t9\nC\t4\t5.25\t0\t6\nD\t12\t9\t6\t0\n"


def read(content):
    return read_matrix(io.BytesIO(content.encode() if isinstance(content, str) else content))


def assert_table(table, names=NAMES, values=VALUES):
    assert_array_equal(table, values)
    assert list(table.index) == list(table.columns) == (names or [0, 1, 2, 3])


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def saved(array, save=np.save):
    file = io.BytesIO()
    save(file, array)
    return file.getvalue()


def nexus(options, matrix, taxa="A B C D"):
    return (
        f"#NEXUS\n[Ann's [nested] comment; with a semicolon]\nbegin taxa; dimensions ntax=4; taxlabels {taxa}; end;\n"
        f"Begin Distances;\n Format {options};\n Matrix\n{matrix}\n;\nEnd;\nbegin trees; tree t = ((A,B),C); end;"
    )


MEGA = "#mega\n!Title: trial #2;\n!Format DataType=Distance {};\n!Description\n  6 = many\n;\n\n{}\n"
TSPLIB = "NAME : t\nDIMENSION : 4\nEDGE_WEIGHT_TYPE : EXPLICIT\nEDGE_WEIGHT_FORMAT : {}\nEDGE_WEIGHT_SECTION\n{}\nEOF\n"


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "names"),
    [
        (nexus("", "A 0\nB 3.5 0\nC 4 5.25 0\nD 12 9\n 6 0"), NAMES),
        (
            nexus("triangle = upper nodiagonal", "[1]'O''Hara; [x]' 3.5 4 12 7 5.25 9 a_b 6 '4'"),
            ["O'Hara; [x]", "7", "a_b", "4"],
        ),
        (nexus("nolabels no diagonal", "3.5\n4 5.25\n12 9 6", "'A' B [2] C D"), NAMES),
        (nexus("labels=no triangle=both", "0 3.5 4 12\n3.5 0 5.25 9\n4 5.25 0 6\n12 9 6 0"), NAMES),
        (nexus("interleave", "A 0\nB 3.5 0\nC 4 5.25\nD 12 9\n\nC 0\nD 6 0"), NAMES),
        (nexus("interleave", "'a a' 0\nB 3.5 0\nC 4 5.25\n'd d' 12 9\n\nC 0\n'd d' 6 0"), ["a a", "B", "C", "d d"]),
        (nexus("triangle=lower", "1\n2 3.5\n3 4 5.25\n4 12 9 6"), NAMES),
        (MEGA.format("", "#A\n#B_{wild}\n#C{tame}\n#D\n\n3.5\n4 5.25\n12 9 6"), NAMES),
        (MEGA.format("", "#1\n#2 b\n#3\n#4\n3.5 4 12\n 5.25 9\n  6"), ["1", "2 b", "3", "4"]),
        (MEGA.format("DataFormat=UpperRight", "#A #B #C #D\n3.5 4 12 5.25\n9 6"), NAMES),
        (
            MEGA.format(
                "DataFormat=LowerLeft NTaxa=4",
                "[1] #A\n[2] #B\n[3] #C\n[4] #D\n\n[  1  2 ]\n[1]  [0.1]\n[2] 3.5\n[3] 4 5.25\n[4] 12 9\n\n"
                "[  3  4 ]\n[3]  [0.2]\n[4] 6",
            ),
            NAMES,
        ),
        (TSPLIB.format("UPPER_ROW", "3.5 4 12 5.25\n9 6"), None),
        (TSPLIB.format("UPPER_COL", "3.5 4 5.25 12 9 6"), None),
        (TSPLIB.format("LOWER_DIAG_COL", "0 3.5 4 12 0 5.25 9 0 6 0\nDISPLAY_DATA_SECTION\n1 5.0 6.0"), None),
        (TSPLIB.format("FULL_MATRIX", "9999 3.5 4 12 3.5 9999 5.25 9 4 5.25 9999 6 12 9 6 9999"), None),
        ("4\tlabelled\n1 a\t\n2\t3.5\n3\t4\t5.25\n4\t12\t9\t6\n", ["1 a", "2", "3", "4"]),
        ("4\taxis=1\tcol_labels\nA\tB\tC\tD\n0\n3.5\t0\n4\t5.25\t0\n12\t9\t6\t0\n", NAMES),
        ("4\taxis=0\n0\t0\t0\t0\n3.5\t0\t0\t0\n4\t5.25\t0\t0\n12\t9\t6\t0\n", None),
        ("\t4\nA\nB\t3.5\nC\t4\t5.25\nD\t12\t9\t6\n", NAMES),
        ("  4\n17 0 3.5\n 4 12\n5 3.5 0\n 5.25 9\n230 4 5.25\n 0 6\n8 12 9\n 6 0\n", ["17", "5", "230", "8"]),
    ],
    ids=range(20),
)
def test_text_formats(text, names, end):
    assert_table(read(text.replace("\n", end)), names)


def test_missing_pairs_in_nexus_and_mega():
    expected = squareform([3.5, np.nan, 12, 5.25, 9, 6])
    assert_table(read(nexus("missing=X", "A 0 B 3.5 0 C X 5.25 0 D 12 9 6 0")), values=expected)
    assert_table(read(MEGA.format("", "#A\n#B\n#C\n#D\n3.5\n? 5.25\n12 9 6")), values=expected)


def test_clustal():
    title = "#\n#  Percent Identity  Matrix - created by Clustal2.1 \n#\n\n"
    text = title + "  1: sp|P1|A  100.00  42.86\n  2: 77  42.86 100.00\n"
    assert_table(read(text), ["sp|P1|A", "77"], [[100, 42.86], [42.86, 100]])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plink.mdist", b"3.5\n4\t5.25\n12\t9\t6\n"),
        ("plink.mdist.gz", gzip.compress(b"0 0 0 0\n3.5 0 0 0\n4 5.25 0 0\n12 9 6 0\n")),
        ("plink.mdist.bin", VALUES.tobytes()),
        ("plink.mdist.bin", VALUES[np.tril_indices(4, -1)].astype("<f4").tobytes()),
    ],
    ids=range(4),
)
def test_plink_takes_its_names_from_the_file_beside_it(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    (tmp_path / "plink.mdist.id").write_text("f\tA\nf\tB\ng\tC\ng\tD\n")
    assert_table(read_matrix(tmp_path / name))
    (tmp_path / "plink.mdist.id").write_text("#FID IID\nf 1\nf 2\ng 1\ng 2\n")
    with (tmp_path / name).open("rb") as file:
        assert_table(read_matrix(file), ["f_1", "f_2", "g_1", "g_2"])
    (tmp_path / "plink.mdist.id").write_text("f A\nf B\nf C\nf D\nf E\nf F\nf G\n")
    with pytest.raises(InputError, match=r"7 objects.*plink\.mdist\.id"):
        read_matrix(tmp_path / name)


@pytest.mark.parametrize(
    "content", [saved(VALUES), saved(squareform(VALUES).astype("f4")), saved(VALUES, np.savez)], ids=range(3)
)
def test_numpy(content):
    assert_table(read(content), None)


def test_a_stack_in_numpy():
    content = saved([VALUES, 2 * VALUES])
    assert_table(read_matrices(io.BytesIO(content))["1"], None, 2 * VALUES)
    with pytest.raises(InputError, match=r"2 tables.*read_matrices"):
        read(content)


PACKERS = [
    gzip.compress,
    bz2.compress,
    lzma.compress,
    lambda raw: zipped({"folder/": "", "folder/t.tsv": raw, "__MACOSX/._t.tsv": "junk"}),
    lambda raw: zipped(
        {
            "id/metadata.yaml": "type: DistanceMatrix",
            "id/provenance/action/metadata.tsv": "id\n1",
            "id/data/distance-matrix.tsv": raw,
        }
    ),
]


@pytest.mark.parametrize("pack", PACKERS)
def test_compressed_files_and_their_limit(pack, monkeypatch):
    packed = pack(TSV.encode())
    assert_table(read(packed))
    with pytest.raises(InputError, match="Is it complete"):
        read(packed[:-20])
    monkeypatch.setattr(source, "MOST_UNPACKED_BYTES", 10_000)
    with pytest.raises(TooLargeError, match="unpacks to more than"):
        read(pack(TSV.encode() + b" " * 1_000_000))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("#NEXUS\nbegin data; matrix A ACGT; end;", "no DISTANCES block"),
        (nexus("", "A 0\nB 3.5 0\nC 4 5.25 0"), "4 objects, which take 10 values"),
        (nexus("", "A 0\nB 3.5 0\nC 4 far 0\nD 12 9 6 0"), "'far'"),
        ("#mega\n!Format DataType=DNA;\n#A\nACGT", "sequences"),
        ("NAME: t\nDIMENSION: 2\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 3 4", "coordinates"),
        (TSPLIB.format("UPPER_ROW", "1 2 3").replace(": 4", ": 85900"), "landmark_mds"),
        (saved(np.array([{}, {}])), "plain array"),
        (saved(np.arange(12.0).reshape(6, 2)), "from_features"),
        (zipped({"a.csv": TSV, "b.csv": TSV}), "holds 'a.csv', 'b.csv'"),
        (zipped({"id/metadata.yaml": "type: PCoAResults", "id/data/ordination.txt": ""}), "holds PCoAResults"),
    ],
    ids=range(10),
)
def test_bad_files(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)

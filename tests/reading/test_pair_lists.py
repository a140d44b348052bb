import io
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from helpers import arbitrary_table
from pandas.testing import assert_frame_equal

from mdscore import Dissimilarities, InputError, MDSWarning, TooLargeError, read_matrices, read_matrix
from mdscore._reading import pair_list
from mdscore._tables import pairs

NAMES = ["Site 1", "NA", "007", "Site 12", "Köln"]
TABLE = pd.DataFrame(arbitrary_table(5), NAMES, NAMES)
ONE_WAY = pd.DataFrame([(a, b, TABLE.loc[a, b]) for a, b in combinations(NAMES, 2)], columns=["from", "to", "km"])


def read(text, *arguments, **options):
    return read_matrix(io.StringIO(text), *arguments, **options)


def listed(line, table=TABLE):
    return "".join(line.format(a, b, float(table.loc[a, b])) + "\n" for a, b in product(table.index, repeat=2))


@pytest.mark.parametrize(
    "text",
    [
        ONE_WAY.to_csv(),
        ONE_WAY.to_csv(sep="\t", index=False, header=False),
        ONE_WAY.to_csv(sep=" ", index_label=False),
        ONE_WAY.to_csv(sep=";", decimal=",", index=False, lineterminator=";;\r\n"),
        ONE_WAY[["km", "from", "to"]].to_csv(index=False),
        ONE_WAY.assign(checked="yes").to_csv(index=False).replace(",", " , "),
        ONE_WAY.assign(minutes=7.5).rename(columns={"km": "Distance"}).to_csv(index=False),
        "Road survey,2020\n\n" + ONE_WAY.to_csv(index=False, lineterminator="\n,,\n") + "Source,an atlas\n",
        listed("{}\t{}\t{}\t1e-9\t25/1000"),
        listed("{}\t{}\t{}\t250\t3\t0\t1\t250\t1\t250\t2e-80\t410"),
        "IID1\tx\tIID2\tDST\n" + listed("{}\t-\t{}\t{}"),
    ],
    ids=range(11),
)
def test_lists_as_people_and_tools_write_them(text):
    assert_frame_equal(read(text), TABLE, check_exact=True)


def test_a_workbook(tmp_path):
    ONE_WAY.to_excel(tmp_path / "t.xlsx", index=False, startrow=2, startcol=1)
    assert_frame_equal(read_matrix(tmp_path / "t.xlsx"), TABLE)


def test_absent_pairs_are_missing_and_unequal_directions_stay():
    table = read("A,D,NA\nA,B,1\nB,A,2\nB,C,3\nC,D,4\nB,D,\n").loc[list("ABCD"), list("ABCD")]
    gap = np.nan
    np.testing.assert_array_equal(table, [[0, 1, gap, gap], [2, 0, 3, gap], [gap, 3, 0, 4], [gap, gap, 4, 0]])
    with pytest.raises(InputError, match=r"'A' to 'B' is 1, but 'B' to 'A' is 2.*symmetrize="):
        Dissimilarities(table)


def test_identities_get_their_own_diagonal():
    fastani = read("a\tc\t99.5\t13\t13\nb\tc\t91.2\t12\t13\nc\tc\t100\t19\t19\n")
    skani = read("Ref_file\tQuery_file\tANI\tAlign_fraction_ref\na\tc\t99.5\t80.1\nb\tc\t91.2\t70.4\n")
    assert_frame_equal(fastani, skani)
    assert list(np.diag(skani)) == [100, 100, 100]
    with pytest.raises(InputError, match=r"percent identities.*maximum=100"):
        Dissimilarities(skani)


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("A,B,3\nA,C,4\nA,D,5", "ABCD"),
        ("1 2 3\n1 3 4\n2 3 5", "123"),
        ("1 2 .3\n2 3 .4\n3 4 .5\n4 5 .6", "12345"),
        ("FID1 IID1 FID2 IID2 d\nf a f b 1\nf a g c 2\nf b g c 3", "abc"),
        ("i,j,k\n0,3,4\n3,0,5\n4,5,0", "ijk"),
        ("A,1,2,3\nB,4,5\nC,6\nD", "ABCD"),
    ],
)
def test_short_lists_and_the_tables_that_look_like_them(text, labels):
    assert list(read(text).index) == list(labels)


def test_a_label_spelt_in_two_ways():
    assert list(read("Kö ln,B,1\nKo\u0308\xa0ln,C,2\nB,C,3").index) == ["Kö ln", "B", "C"]
    assert list(read("a,A,1\na,B,2\nA,B,3").index) == ["a", "A", "B"]
    with pytest.warns(MDSWarning, match="'Bern', 'BERN' are read as two objects"):
        read("Bern,B,1\nBERN,C,2\nB,C,3")


def test_value_picks_the_column():
    frame = ONE_WAY.assign(minutes=2 * ONE_WAY["km"])
    with pytest.raises(InputError, match="'km', 'minutes' with value="):
        read(frame.to_csv(index=False))
    assert_frame_equal(read(frame.to_csv(index=False), "minutes"), 2 * TABLE)
    assert_frame_equal(read(frame.to_csv(index=False, header=False), value=3), 2 * TABLE)
    with pytest.raises(InputError, match="no such column as 'hours'"):
        read(frame.to_csv(index=False), value="hours")


@pytest.mark.parametrize("label", ["{}", "g{}.fna"])
@pytest.mark.parametrize("share", [1, 0.05])
def test_a_long_list_in_several_chunks(monkeypatch, label, share):
    monkeypatch.setattr(pair_list, "_ROWS_PER_CHUNK", 700)
    values, names = arbitrary_table(260), [label.format(k) for k in range(260)]
    largest = np.quantile(values, share)
    kept = [(i, j) for i, j in combinations(range(260), 2) if values[i, j] <= largest]
    table = read("".join(f"{names[i]} {names[j]} {values[i, j]}\n" for i, j in kept))
    first, second = (table.index.get_indexer([names[k] for k in side]) for side in zip(*kept, strict=True))
    assert np.array_equal(table.to_numpy()[second, first], values[tuple(zip(*kept, strict=True))])
    assert table.notna().to_numpy().sum() == 2 * len(kept) + len(table)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A,B,1\nA,C,2\nB,C,3\nA,B,4", "'A' to 'B' is listed more than once, as 1 and as 4"),
        ("A,B,1.5\nA,C,2 km\nB,C,3", "row 'A', column 'C' holds '2 km'"),
        ("a,b,km\nA,B,about 1\nA,C,2\nB,C,3\nC,D,4", "row 'A', column 'B' holds 'about 1'"),
        ("from,to,km\nA,B,1\nA,,2\nB,C,3", "lacks a label"),
        ("from,to,km\nA,B,1\nA,C,2,5\nB,C,3", "more cells|value="),
        ("A\tB\t817\nA\tC\t1.326\nB\tC\t900", "decimal="),
        ("".join(f"site{k // 90},species{k % 90},{k % 7}\n" for k in range(900)), "from_features"),
    ],
    ids=range(7),
)
def test_bad_lists(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_limits(monkeypatch):
    with pytest.raises(TooLargeError, match="30,000 objects; 30,001"):
        read("from,to,km\n" + "".join(f"{k},{k + 1},1\n" for k in range(30_000)))
    with pytest.raises(TooLargeError, match="10 of 10,001 objects"):
        read_matrices(io.StringIO("subject,i,j,d\n" + "".join(f"{k % 10},{k},{k + 1},1\n" for k in range(10_000))))
    monkeypatch.setattr(pairs, "MOST_PAIRS", 9)
    with pytest.raises(TooLargeError, match="at most 9 rows; this has 10"):
        read(ONE_WAY.to_csv())


SUBJECTS = {"10": TABLE, "2": 2 * TABLE, "NA": 3 * TABLE}
LONG = pd.concat([ONE_WAY.assign(km=k * ONE_WAY["km"], who=name) for k, name in enumerate(SUBJECTS, 1)])


def assert_subjects(tables):
    assert list(tables) == list(SUBJECTS)
    for name, table in tables.items():
        assert_frame_equal(table, SUBJECTS[name])


@pytest.mark.parametrize(
    "text",
    [
        LONG[["who", "from", "to", "km"]].to_csv(index=False),
        LONG[["who", "from", "to", "km"]].to_csv(index=False, header=False),
        LONG.sort_index(kind="stable").reset_index(drop=True).to_csv(sep=";", decimal=","),
        ONE_WAY[["from", "to"]]
        .assign(**{f"s{name}": k * ONE_WAY["km"] for k, name in enumerate(SUBJECTS, 1)})
        .to_csv(),
    ],
    ids=range(4),
)
def test_a_table_for_each_subject(text):
    assert_subjects({name.removeprefix("s"): table for name, table in read_matrices(io.StringIO(text)).items()})
    with pytest.raises(InputError, match="read_matrices"):
        read(text)


def test_subject_settles_which_column():
    text = LONG.assign(day=LONG["who"] + "th").to_csv(index=False)
    with pytest.raises(InputError, match="'who', 'day' with subject="):
        read_matrices(io.StringIO(text), "km")
    assert_subjects(read_matrices(io.StringIO(text), subject="who"))


def test_a_sheet_for_each_subject(tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        pd.DataFrame([["Read me"]]).to_excel(book, sheet_name="notes", header=False, index=False)
        for name, table in SUBJECTS.items():
            table.to_excel(book, sheet_name=name)
    assert_subjects(read_matrices(tmp_path / "t.xlsx"))
    assert_frame_equal(read_matrix(tmp_path / "t.xlsx", sheet=2), 2 * TABLE)
    with pytest.raises(InputError, match=r"sheet=.*read_matrices"):
        read_matrix(tmp_path / "t.xlsx")

"""Tables with something more in them than labels and values, and layouts that are only explained."""

import io

import numpy as np
import pandas as pd
import pytest
from helpers import cloud, distances
from pandas.testing import assert_frame_equal

import mdscore
from mdscore import InputError, MDSWarning, read_matrix

NAMES = ["Oak Hill", "Lea", "2nd Mill", "Ford-on-Sea", "Wick"]
TABLE = pd.DataFrame((10 * distances(cloud(5, 2))).round(1), NAMES, NAMES)
BELOW = np.tri(5, k=-1, dtype=bool)


def read(text, **options):
    return read_matrix(io.StringIO(text), **options)


def with_margin(table, name, summary, row=True, column=True, corner=np.nan):
    table = table.assign(**{name: summary}) if column else table.copy()
    if row:
        table.loc[name] = [*summary, corner] if column else summary
    return table


@pytest.mark.parametrize(
    "table",
    [
        with_margin(TABLE, "Mean", (TABLE.sum() / 4).round(1)),
        with_margin(TABLE, "Mean", TABLE.mean(), corner=0),
        with_margin(TABLE, "Ø", TABLE.mean().round(2), corner=TABLE.mean().mean()),
        with_margin(TABLE, "Total", TABLE.sum(), column=False),
        with_margin(TABLE, "Average", TABLE.mean(), row=False),
        with_margin(with_margin(TABLE, "Mean", TABLE.mean(), column=False), "SD", TABLE.std(), column=False),
        with_margin(TABLE.where(BELOW), "Sum", TABLE.sum(), column=False),
        with_margin(TABLE.where(BELOW | BELOW.T), "Mean", TABLE.sum() / 4),
    ],
)
def test_means_and_totals_are_no_objects(table):
    assert_frame_equal(read(table.to_csv()), TABLE)


@pytest.mark.parametrize("name", ["Total", "SD"])
def test_an_object_may_have_a_margins_name(name):
    table = TABLE.rename(index={"Wick": name}, columns={"Wick": name})
    assert_frame_equal(read(table.to_csv()), table)
    flows = table + np.diag([5, 9, 2, 7, 4])
    assert_frame_equal(read(flows.to_csv()), flows)


def test_a_name_alone_does_not_make_a_margin():
    with pytest.raises(InputError, match="'Total' may be an object"):
        read(TABLE.where(BELOW).rename(index={"Wick": "Total"}, columns={"Wick": "Total"}).to_csv())


@pytest.mark.parametrize(
    "text",
    [
        TABLE.set_axis(["Oak.Hill", "Lea", "X2nd.Mill", "Ford.on.Sea", "Wick"], axis=1).to_csv(),
        TABLE.set_axis([f"V{k}" for k in range(1, 6)], axis=1).to_csv(),
        TABLE.set_axis(range(1, 6), axis=1).rename(lambda name: f"{NAMES.index(name) + 1}. {name}").to_csv(),
        TABLE.where(BELOW | BELOW.T).to_csv(na_rep="X"),
        TABLE.where(BELOW | BELOW.T).to_csv(na_rep="\\", header=False),
        "5 5\n" + TABLE.to_csv(sep=" ", header=False),
    ],
    ids=range(6),
)
def test_odd_headers_and_diagonals(text):
    assert_frame_equal(read(text), TABLE)


def test_r_prints_a_triangle_with_names_or_numbers():
    printed = TABLE.where(BELOW).iloc[1:, :-1]
    numbered = printed.set_axis(range(2, 6)).set_axis(range(1, 5), axis=1)
    assert_frame_equal(
        read(numbered.to_string(na_rep="")), TABLE.set_axis(list("12345")).set_axis(list("12345"), axis=1)
    )
    spaced = TABLE.rename(index={"2nd Mill": "Old Mill"}, columns={"2nd Mill": "Old Mill"})
    assert_frame_equal(read(spaced.to_string()), spaced)
    with pytest.raises(InputError, match="label"):
        read(spaced.where(BELOW).iloc[1:, :-1].to_string(na_rep=""))


@pytest.mark.parametrize(("between_names", "delimiter"), [(",", ","), (" ", " "), (",", " "), ("\t", "\t")])
@pytest.mark.parametrize("comments", ["# ", "#"])
@pytest.mark.parametrize("names", [list("ABCDE"), ["11", "7", "30", "4", "2"]])
def test_numpy_savetxt_keeps_its_header(between_names, delimiter, comments, names):
    file = io.StringIO()
    np.savetxt(file, TABLE, delimiter=delimiter, header="A survey\n" + between_names.join(names), comments=comments)
    assert_frame_equal(read(file.getvalue()), pd.DataFrame(TABLE.to_numpy(), names, names))


def test_a_workbooks_typed_numbers_keep_their_value(tmp_path):
    pd.DataFrame([["A"], ["B", 1.326], ["C", 2.869, "1,5"]]).to_excel(tmp_path / "t.xlsx", header=False, index=False)
    assert list(read_matrix(tmp_path / "t.xlsx").to_numpy()[np.tril_indices(3, -1)]) == [1.326, 2.869, 1.5]


def test_thousands_that_begin_far_down_the_file():
    positions = np.append(np.arange(250), 5000)
    table = pd.DataFrame(np.abs(positions - positions[:, None])).add_prefix("km").rename(lambda k: f"km{k}")
    text = table.map("{:,}".format).where(np.tri(251, dtype=bool)).to_csv(sep="\t").replace(",", ".")
    with pytest.raises(InputError, match="decimal="):
        read(text)
    assert_frame_equal(read(text, decimal=","), table.astype(float))


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        *[("cp1252", [name, "Bern"]) for name in ["Genève", "Liège", "Bodø", "Århus", "A Coruña", "Orléans", "Forlì"]],
        ("cp1251", ["Москва", "Казань"]),
    ],
)
def test_small_files_in_windows_code_pages(encoding, names):
    content = pd.DataFrame([[0, 1], [1, 0]], names, names).to_csv().encode(encoding)
    assert list(read_matrix(io.BytesIO(content)).index) == names


def test_percent_identities_with_no_diagonal_are_not_mapped_in_silence():
    table = read("4\na.fna\nb.fna\t89.9\nc.fna\t90.8\t97.5\nd.fna\t92\t87.4\t89.3\n")
    with pytest.warns(MDSWarning, match="percent identities.*maximum=100"):
        mdscore.metric_mds(table)
    converted = mdscore.Dissimilarities.from_similarities(table, "subtract", maximum=100)
    assert converted.condensed() == pytest.approx([10.1, 9.2, 8, 2.5, 12.6, 10.7])
    assert mdscore.Dissimilarities(table.fillna(0)).condensed()[0] == 89.9


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TABLE.set_index([list("abcde")], append=True).to_csv(), "two columns of labels"),
        (",A,B,C\nA,1,.5**,.2*\nB,.5**,1,.3\nC,.2*,.3,1", r"holds '.5\*\*'"),
        (TABLE.assign(site=NAMES).to_csv(index=False), "in the last column"),
        ("Oak\n3,Lea\n4,5,Mill\n6,7,8,Ford", "on the diagonal"),
        ("Oak,3,4,6\n,Lea,5,7\n,,Mill,8\n,,,Ford", "on the diagonal"),
        (TABLE.iloc[:, :3].to_csv() + TABLE.iloc[:, 3:].to_csv(), "blocks of columns"),
        (TABLE.to_csv() + "\n" + (2 * TABLE).to_csv(), "several tables.*read_matrices"),
        (2 * TABLE.to_csv(header=False, index=False), "several tables.*read_matrices"),
        ("judge,a,b,c,d\n1,1,2,3,4\n2,2,1,4,3\n3,4,3,1,2", "as preferences do"),
        ("label,MDS1,MDS2,selected\nA,0.5,1.5,false\nB,-1,2,true\nC,3,-2,false", "coordinates of a map"),
        (pd.DataFrame(np.random.default_rng(0).poisson(2, (30, 4)), columns=list("wxyz")).to_csv(), "from_features"),
    ],
    ids=range(11),
)
def test_a_layout_that_is_not_read_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)

"""Classical scaling of tables that stay in a memory-mapped file or a Dask array."""

import os

import dask.array as da
import numpy as np
import pytest
from distributed import Client
from helpers import cloud, distances, grid
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

import mdscore
from mdscore import InputError, classical_mds

N = 2050
TABLE = distances(cloud(N, 5), "cityblock")
TABLE.flags.writeable = False


@pytest.fixture(scope="module")
def in_memory():
    return classical_mds(TABLE, 3)


@pytest.fixture(params=["file", "squares", "rows", "uneven"])
def stored(request, tmp_path):
    def store(table):
        if request.param == "file":
            np.save(tmp_path / "table.npy", table)
            return np.load(tmp_path / "table.npy", mmap_mode="r+")
        chunks = {"squares": 700, "rows": (500, -1), "uneven": (900, 1100)}[request.param]
        return da.from_array(table, chunks, name=False)

    return store


def test_the_map_and_its_diagnostics_are_those_of_the_loaded_table(stored, in_memory):
    fit = classical_mds(stored(TABLE), 3)
    assert_allclose(fit.coordinates, in_memory.coordinates, atol=1e-7)
    for name in ("eigenvalues", "trace_share", "stress", "strain", "point_stress"):
        assert_allclose(getattr(fit, name), getattr(in_memory, name), rtol=1e-7)
    assert_allclose(fit.project(TABLE[:4]), fit.coordinates[:4], atol=1e-7)
    assert repr(fit) == repr(in_memory)
    assert "kept in" in repr(fit.dissimilarities)
    assert_allclose(fit.dissimilarities.values, TABLE)


BELOW = np.tri(N, k=-1, dtype=bool)
JITTER = 1 + 1e-7 * np.random.default_rng(0).standard_normal((N, N))


@pytest.mark.parametrize(
    ("change", "factor"),
    [
        (lambda table: np.where(BELOW, np.nan, table), 1),
        (lambda table: np.where(BELOW, table, np.nan), 1),
        (lambda table: (table * JITTER).astype(np.float32), 1),
        (np.asfortranarray, 1),
        (lambda table: table * 1e160, 1e160),
    ],
    ids=["upper", "lower", "float32 with round-off", "column-major", "huge"],
)
def test_awkward_but_valid_tables(stored, in_memory, change, factor):
    fit = classical_mds(stored(change(TABLE)), 3)
    assert_allclose(fit.coordinates / factor, in_memory.coordinates, atol=1e-5)
    assert fit.stress == pytest.approx(in_memory.stress, rel=1e-5)


def test_bytes_do_not_overflow_and_equal_eigenvalues_are_both_found(stored):
    table = (2 * distances(grid(46), "cityblock")).astype(np.uint8)
    assert_allclose(classical_mds(stored(table)).coordinates, classical_mds(table, 2, "dense").coordinates, atol=1e-6)


def with_cells(value, *cells, table=TABLE):
    table = table.copy()
    for cell in cells:
        table[cell] = value
    return table


@pytest.mark.parametrize(
    "table",
    [
        lambda: with_cells(np.inf, (1900, 7)),
        lambda: with_cells(-1, (7, 1900), (1900, 7)),
        lambda: with_cells(np.nan, (7, 1900), (1900, 7)),
        lambda: with_cells(3, (1900, 1900)),
        lambda: with_cells(TABLE[1900, 7] * 1.001, (1900, 7)),
        lambda: with_cells(TABLE[1900, 7] * 1.001, (1900, 7), table=TABLE * JITTER),
        lambda: np.tril(TABLE),
        lambda: np.exp(-TABLE),
        lambda: TABLE * 0,
        lambda: TABLE[:, :30],
    ],
    ids=["inf", "negative", "gap", "diagonal", "skew", "skew in noise", "triangle", "similarity", "zero", "features"],
)
def test_bad_tables_get_the_same_message_as_in_memory(stored, table):
    with pytest.raises(InputError) as expected:
        classical_mds(table())
    with pytest.raises(InputError) as found:
        classical_mds(stored(table()))
    assert str(found.value) == str(expected.value)


def test_a_lone_blank_is_named(stored):
    with pytest.raises(InputError, match="row '1900', column '7' is blank"):
        classical_mds(stored(with_cells(np.nan, (1900, 7))))


def test_a_file_that_changes_later_gives_no_wrong_diagnostic(tmp_path):
    table = np.lib.format.open_memmap(tmp_path / "table.npy", "w+", float, TABLE.shape)
    table[:] = TABLE
    fit = classical_mds(table)
    table[3, 1000] *= 2
    with pytest.raises(InputError, match="has changed"):
        _ = fit.stress


def test_small_dask_arrays_work_in_every_method(eurodist):
    table = da.from_array(eurodist.values, 8)
    assert_allclose(classical_mds(table).spectrum, classical_mds(eurodist).spectrum)
    assert mdscore.metric_mds(table).stress == pytest.approx(0.072161, abs=1e-6)


def test_few_passes():
    cells = []
    table = da.from_array(TABLE, 205, name=False).map_blocks(lambda chunk: cells.append(chunk.size) or chunk)
    classical_mds(table)
    assert 1 < sum(cells) / TABLE.size < 5


@pytest.fixture(scope="module")
def cluster():
    with Client(n_workers=2, threads_per_worker=1, memory_limit="500MB", dashboard_address=None) as client:
        yield client


def test_on_two_workers_that_cannot_hold_the_table(cluster):
    points = cloud(12_000, 3)
    rows = da.from_array(points, (1200, -1))
    table = da.blockwise(cdist, "ij", rows, "ik", rows, "jk", concatenate=True, dtype=float, align_arrays=False)
    workers = cluster.scheduler_info()["workers"]
    assert len(set(cluster.run(os.getpid).values())) == 2
    assert sum(worker["memory_limit"] for worker in workers.values()) < table.nbytes
    fit = classical_mds(table, 3, progress=False)
    assert_allclose(fit.eigenvalues, np.linalg.svd(points - points.mean(axis=0), compute_uv=False) ** 2, rtol=1e-9)
    assert fit.stress < 1e-9
    assert cluster.scheduler_info()["workers"].keys() == workers.keys()  # none was killed and replaced


def test_landmarks_on_two_workers(cluster):
    points = cloud(30_000, 4)
    fit = mdscore.landmark_mds(da.from_array(points, (7000, 3)), metric="cityblock", progress=False)
    assert_allclose(fit.coordinates, mdscore.landmark_mds(points, metric="cityblock").coordinates, atol=1e-9)


def test_a_masked_cell_in_dask_is_a_missing_pair():
    table = distances(cloud(2100))
    table[5, 1900] = table[1900, 5] = 9999
    with pytest.raises(InputError, match="'5' to '1900' is missing"):
        classical_mds(da.ma.masked_equal(da.from_array(table, 700), 9999))

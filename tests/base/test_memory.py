"""What the methods allocate, and that they refuse a table past their limit without allocating."""

import re
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from helpers import ROOT, cloud, distances
from scipy.spatial.distance import pdist

import mdscore
from mdscore._base import limits as _limits

# The cap leaves 300 MB beyond the imports. A private mapping counts against it, and a mapped file does not.
CAPPED = """
import resource, sys
import dask.array as da, numpy as np, pandas, psutil, mdscore, scipy, trimesh
from mdscore import *
from mdscore import estimators
np.ones((500, 500)) @ np.ones((500, 500)), classical_mds(1 + np.arange(300 * 299 // 2) % 7, 1)
cap = psutil.Process().memory_info().data + 300_000_000
resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
"""


def run_capped(code, *arguments):
    run = subprocess.run([sys.executable, "-c", CAPPED + code, *arguments], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run.stdout.splitlines()


# For each row of the limits page, by the words that it starts with, the calls that it speaks of.
CALLS = {
    "`Dissimilarities`": [
        "Dissimilarities(table)",
        "Dissimilarities.from_features(table[:, :2])",
        "Dissimilarities(da.ones(table.shape))",
        "double_center(table)",
    ],
    "`classical_mds`, Cailliez": [
        "classical_mds(table)",
        "additive_constant(table, 'cailliez')",
        "estimators.ClassicalMDS().fit(table[:, :2])",
    ],
    "`classical_mds` on": ["classical_mds(da.ones(table.shape, chunks=50_000))"],
    "`spectrum`": ["classical_mds(table, solver='dense')", "estimators.ClassicalMDS(solver='dense').fit(table[:, :2])"],
    "The triangle constant": ["additive_constant(table)"],
    "`metric_mds`": ["metric_mds(table)", "estimators.MetricMDS(metric='precomputed').fit(table)"],
    "Weights": [
        "metric_mds(table, weights='sammon')",
        "metric_mds(table, weights=table)",
        "nonmetric_mds(table)",
        "smallest_space_analysis(table)",
        "estimators.NonmetricMDS().fit(table[:, :2])",
        "estimators.NonmetricMDS(metric='precomputed').fit(table)",
        "estimators.MetricMDS(disparities='interval').fit(table[:, :2])",
    ],
    "`cross_validate`": ["cross_validate(table)"],
    "`permanova`": ["permanova(table, np.arange(len(table)) % 2)"],
    "`dispersion_test`": ["dispersion_test(table, np.arange(len(table)) % 2)"],
    "`anosim`": ["anosim(table, np.arange(len(table)) % 2)", "mantel(table, table)"],
    "`shortest_paths`": ["Dissimilarities.from_graph(scipy.sparse.eye_array(len(table), k=1))"],
    "`generalized_mds`": ["generalized_mds(table, spaces.Sphere())"],
    "The same on a `Mesh`": [
        "generalized_mds(table, spaces.Mesh((b := trimesh.creation.icosphere()).vertices, b.faces))"
    ],
    "Its landmarks, for a classical": ["landmark_mds(table[:, :2], n_landmarks=len(table))"],
    "Its landmarks, for a stress": ["landmark_mds(table[:, :2], n_landmarks=len(table), method='metric')"],
}


def stated_limits():
    rows = re.findall(r"^\| (.*?) \| ([\d,]+) \|", (ROOT / "book/reference/limits.md").read_text(), re.M)
    return {next((key for key in CALLS if job.startswith(key)), job): int(most.replace(",", "")) for job, most in rows}


def test_one_object_past_each_limit_of_the_page_is_refused_under_a_memory_cap():
    stated = stated_limits()
    # A graph of so many edges would not fit under the cap.
    assert (
        stated.pop("The same, if over a tenth of the pairs are edges, when time grows as n³")
        == _limits.DENSE_PATHS.objects
    )
    assert stated.keys() == CALLS.keys()
    calls = {call: limit for row, limit in stated.items() for call in CALLS[row]}
    code = f"""
for call, limit in {calls!r}.items():
    table = np.broadcast_to(1.0, (limit + 1, limit + 1))
    try:
        eval(call)
    except TooLargeError as error:
        print(error)
"""
    for limit, message in zip(calls.values(), run_capped(code), strict=True):
        assert re.search(rf"at most {limit:,} \w+; {limit + 1:,} would need about .* GB", message)


def test_the_limits_page_leaves_no_limit_out():
    limits = [limit for limit in vars(_limits).values() if isinstance(limit, _limits.Limit)]
    assert {limit.objects for limit in limits} <= set(stated_limits().values())


def test_weights_for_far_more_objects_are_refused_before_they_are_read():
    code = """
try:
    metric_mds([3, 4, 5], weights=np.broadcast_to(1.0, 20_000 * 19_999 // 2))
except InputError as error:
    print(error)
"""
    assert "is for 20,000 objects, but there are 3" in run_capped(code)[0]


def test_a_file_larger_than_the_cap_is_scaled(tmp_path):
    points = cloud(8000, 2)
    np.save(tmp_path / "table.npy", distances(points))
    code = """
table = np.load(sys.argv[1], mmap_mode="r")
fit = classical_mds(table)
print(*fit.eigenvalues, fit.stress, sep="\\n")
try:
    Dissimilarities(table)
except MemoryError:
    print("too large to load")
"""
    *eigenvalues, stress, verdict = run_capped(code, tmp_path / "table.npy")
    assert list(map(float, eigenvalues)) == pytest.approx(np.linalg.eigvalsh(np.cov(points.T) * 7999)[::-1], rel=1e-9)
    assert float(stress) < 1e-9
    assert verdict == "too large to load"


def peak_bytes(call):
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("method", [mdscore.classical_mds, mdscore.metric_mds])
def test_a_fit_and_its_summary_need_at_most_one_more_table(method):
    d = mdscore.Dissimilarities(distances(cloud(3000, 4), "cityblock"))
    assert peak_bytes(lambda: repr(method(d))) < d.values.nbytes


@pytest.mark.parametrize(("missing", "power"), [(1e-6, 1), (0.3, 1), (0, 2)])
def test_gaps_and_powers_add_no_table_to_a_metric_fit(missing, power):
    pairs = pdist(cloud(3000, 3))
    pairs[np.random.default_rng(0).random(len(pairs)) < missing] = np.nan
    d = mdscore.Dissimilarities(pairs)
    assert (
        peak_bytes(lambda: repr(mdscore.metric_mds(d, power=power, tol=1e-3, progress=False))) < 0.8 * d.values.nbytes
    )


def test_landmarks_need_little_beyond_their_input():
    rows = cloud(200_000, 20)
    assert peak_bytes(lambda: mdscore.landmark_mds(rows, progress=False)) < 2 * rows.nbytes

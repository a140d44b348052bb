"""What the methods allocate, and that they refuse a table past their limit without allocating."""

import re
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from helpers import ROOT, cloud, distances

import mdscore
from mdscore._base import limits as _limits

# The cap leaves 300 MB beyond the imports. A private mapping counts against it, and a mapped file does not.
CAPPED = """
import resource, sys
import dask.array as da, numpy as np, pandas, psutil, mdscore, trimesh
from mdscore import *
np.ones((500, 500)) @ np.ones((500, 500)), classical_mds(1 + np.arange(300 * 299 // 2) % 7, 1)
cap = psutil.Process().memory_info().data + 300_000_000
resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
"""


def run_capped(code, *arguments):
    run = subprocess.run([sys.executable, "-c", CAPPED + code, *arguments], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run.stdout.splitlines()


CALLS = {
    "Dissimilarities(table)": 30_000,
    "Dissimilarities.from_features(table[:, :2])": 30_000,
    "Dissimilarities(da.ones(table.shape))": 30_000,
    "double_center(table)": 30_000,
    "classical_mds(table)": 30_000,
    "classical_mds(table, solver='dense')": 15_000,
    "classical_mds(da.ones(table.shape, chunks=50_000))": 500_000,
    "additive_constant(table)": 10_000,
    "additive_constant(table, 'cailliez')": 30_000,
    "metric_mds(table)": 30_000,
    "metric_mds(table, weights='sammon')": 12_000,
    "nonmetric_mds(table)": 12_000,
    "smallest_space_analysis(table)": 12_000,
    "generalized_mds(table, spaces.Sphere())": 5_000,
    "generalized_mds(table, spaces.Mesh((ball := trimesh.creation.icosphere()).vertices, ball.faces))": 1_000,
    "mdscore.estimators.ClassicalMDS().fit(table[:, :2])": 30_000,
}


def test_one_object_past_each_limit_is_refused_under_a_memory_cap():
    code = f"""
for call, limit in {CALLS!r}.items():
    table = np.broadcast_to(1.0, (limit + 1, limit + 1))
    try:
        eval(call)
    except TooLargeError as error:
        print(error)
"""
    for limit, message in zip(CALLS.values(), run_capped(code), strict=True):
        assert re.search(rf"at most {limit:,} objects; {limit + 1:,} would need about .* GB.*landmark_mds", message)


def test_the_limits_page_states_every_limit():
    page = (ROOT / "book/reference/limits.md").read_text()
    limits = [limit for limit in vars(_limits).values() if isinstance(limit, _limits.Limit)]
    assert {f"{limit.objects:,}" for limit in limits} == set(re.findall(r"\| ([\d,]+) \|", page))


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


def test_landmarks_need_little_beyond_their_input():
    rows = cloud(200_000, 20)
    assert peak_bytes(lambda: mdscore.landmark_mds(rows, progress=False)) < 2 * rows.nbytes

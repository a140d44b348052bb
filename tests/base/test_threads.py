import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import threadpool_info

from mdscore._base.blas import one_blas_thread

NO_THREADS = """
import io, threading
def refuse(thread):
    raise RuntimeError("can't start new thread")
threading.Thread.start = refuse
import numpy as np, mdscore
rows = np.random.default_rng(0).normal(size=(1200, 2))
d = mdscore.Dissimilarities.from_features(rows, "euclidean")
table = mdscore.read_matrix(io.StringIO(d.to_frame().iloc[:300, :300].add_prefix("x").add_prefix("x", 0).to_csv()))
fits = mdscore.classical_mds(d), mdscore.metric_mds(d, progress=True), mdscore.landmark_mds(rows)
print(len(table), max(mdscore.procrustes(fit, rows).disparity for fit in fits) < 1e-10)
"""


def blas_threads():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


def test_overlapping_fits_give_blas_its_threads_back():
    before, holds = blas_threads(), [one_blas_thread(), one_blas_thread()]
    with ThreadPoolExecutor(1) as first, ThreadPoolExecutor(1) as second:
        for thread, hold in zip((first, second), holds, strict=True):
            thread.submit(hold.__enter__).result()
        assert blas_threads() == {1}
        for thread, hold in zip((first, second), holds, strict=True):  # the first to start is the first to end
            thread.submit(hold.__exit__, None, None, None).result()
        assert blas_threads() == before


def test_everything_runs_where_no_thread_can_be_started():
    run = subprocess.run([sys.executable, "-W", "error", "-c", NO_THREADS], capture_output=True, text=True)
    assert run.stdout == "300 True\n", run.stderr

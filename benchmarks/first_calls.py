"""The first call of a new process, which also loads whatever the method needs."""

import subprocess
import sys
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

import numpy as np

from .inputs import table
from .measure import Contender, Measurement, Race
from .r_peers import in_r

_FAMILY = "Bray–Curtis"
_SIZES = {"classical": (40, 5000), "metric": (40, 2000), "non-metric": (20, 40, 70, 150, 1000)}
_SCRIPT = """
import sys, time, numpy, mdscore
table = numpy.load(sys.argv[1])
start = time.perf_counter()
getattr(mdscore, sys.argv[2])(table, progress=False)
print(time.perf_counter() - start)
"""


def races(seed: int, folder: Path) -> Iterator[Race]:
    for job, sizes in _SIZES.items():
        yield from (Race(f"first {job} call", _FAMILY, n, partial(_contenders, job, n, seed, folder)) for n in sizes)


def _contenders(job: str, n: int, seed: int, folder: Path) -> Mapping[str, Contender]:
    values, path = table(_FAMILY, n, seed), folder / "first.npy"
    np.save(path, values)

    def ours() -> Measurement:
        command = [sys.executable, "-c", _SCRIPT, str(path), job.replace("-", "") + "_mds"]
        return Measurement(float(subprocess.run(command, capture_output=True, check=True).stdout), 0, None)

    if job != "non-metric" or n > 150:
        return {"mdscore": ours}
    return {"mdscore": ours, "vegan metaMDS": in_r("metaMDS", (-1, 2), once=True, table=values)}

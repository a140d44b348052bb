"""R's methods, timed inside R by `peers.R`."""

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from .measure import MOST_REPEATS, REPEAT_SECONDS, Contender, Measurement

_SCRIPT = Path(__file__).with_name("peers.R")


def in_r(method: str, shape: tuple[int, ...], once: bool = False, **inputs: Any) -> Contender:
    """`method` on the named arrays or frames. Its answer comes back in this shape."""

    def contender() -> Measurement | None:
        if not shutil.which("Rscript"):
            return None
        with TemporaryDirectory() as folder:
            for name, value in inputs.items():
                if isinstance(value, pd.DataFrame):
                    value.to_csv(Path(folder, name), index=False)
                else:
                    value.tofile(Path(folder, name))
            subprocess.run(
                ["Rscript", _SCRIPT, method, folder, str(REPEAT_SECONDS), str(1 if once else MOST_REPEATS)], check=True
            )
            if not (result := Path(folder, "result")).exists():  # the package is not installed
                return None
            numbers = np.fromfile(result)
        return Measurement(numbers[0], numbers[1], numbers[2:].reshape(shape))

    return contender


def r_versions() -> str:
    if not shutil.which("Rscript"):
        return "R is absent"
    script = """
        vegan <- tryCatch(format(packageVersion("vegan")), error = function(e) "absent")
        cat("R", format(getRversion()), "on", paste0(basename(extSoftVersion()[["BLAS"]]), ","), "vegan", vegan)
    """
    return subprocess.run(["Rscript", "-e", script], capture_output=True, text=True, check=True).stdout

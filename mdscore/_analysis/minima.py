"""Where plain descents from random starts end."""

from typing import Any

import numpy as np

from .._base.arrays import Floats, random_generator
from .._base.blas import one_blas_thread
from .._base.progress import Progress
from .._base.settings import Settings
from .._methods.iterative import IterativeEmbedding
from .._stress.descent import Descender
from .._stress.model import Model
from .._stress.starts import Starts
from ..spaces._euclidean import Euclidean

_TOL = 1e-7  # enough for four decimals of the stress


def random_descents(fit: IterativeEmbedding, count: int, rng: Any = 0) -> tuple[Floats, Floats]:
    """The coordinates and the stress at the ends of so many descents on a flat fit's own model, run as one batch."""
    model = Model(fit._problem, Euclidean(fit.n_components), fit._make_transform)
    with one_blas_thread():
        descender = Descender(model, Settings(), Progress("", None, "step", show=False))
        runs = descender.begin(Starts(model, random_generator(rng)).random(count), _TOL)
    return np.array([run.points for run in runs]) * model.problem.unit, np.array([run.stress for run in runs])

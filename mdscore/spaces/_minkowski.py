import numpy as np
from scipy.spatial.distance import cdist

from .._base.arrays import Floats
from .._base.errors import InputError, check_count
from ._space import Space


class Minkowski(Space):
    """Flat space with the distance (Σ|xₖ − yₖ|ᵖ)^(1/p). Unless p = 2 the axes matter, so the map is never turned.

    Parameters
    ----------
    p
        From 1, the city block, up to ``math.inf``, the largest difference.
    n_components
        The number of axes.
    """

    scales_freely = True
    cost = 1.5

    def __init__(self, p: float = 1, n_components: int = 2) -> None:
        if not p >= 1:
            raise InputError(f"p must be at least 1; got {p!r}.")
        check_count("n_components", n_components)
        self.p, self.dimension = p, n_components
        self.finest_tol = 1e-7 if p in (1, np.inf) else 0.0

    def distances(self, a: Floats, b: Floats) -> Floats:
        return cdist(a, b, "minkowski", p=self.p)

    def gradients(self, a: Floats, b: Floats, distances: Floats, slopes: Floats) -> tuple[Floats, Floats]:
        gaps = a.T[:, :, None] - b.T[:, None, :]
        shares = np.minimum(np.abs(gaps) / np.maximum(distances, 1e-300), 1)
        pulls = slopes * np.sign(gaps) * shares ** (self.p - 1)
        return pulls.sum(axis=2).T, -pulls.sum(axis=1).T

    def __repr__(self) -> str:
        return f"Minkowski(p={self.p:g})"

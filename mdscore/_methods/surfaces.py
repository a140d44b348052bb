"""Matching one surface, or a part of it, to another."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._base.arrays import Floats, frozen
from .._base.errors import InputError, check_count
from .._base.limits import ON_MESH
from .._base.summary import Summarized, Summary
from ..spaces._mesh import Mesh
from .generalized import GeneralizedEmbedding, generalized_mds

_LEAST_WEIGHT = 0.003
_RIM_POINTS = 400


@dataclass(frozen=True, eq=False, repr=False)
class SurfaceMatch(Summarized):
    """The result of `match_surfaces`.

    Attributes
    ----------
    source_points
        The samples on the source.
    target_points
        Where each lands on the target.
    embedding
        The samples' `GeneralizedEmbedding` in the target.
    """

    source_points: Floats
    target_points: Floats
    embedding: GeneralizedEmbedding

    @property
    def distortion(self) -> float:
        """How much the match changes distances over the surface, as a share of them. Near 0 for a bent copy."""
        return self.embedding.distortion

    def _summary(self) -> Summary:
        facts = {"target": repr(self.embedding.space), "distortion": f"{self.distortion:.4f}"}
        return Summary(f"A match of {len(self.source_points)} points between two surfaces", facts)


def match_surfaces(source: Mesh, target: Mesh, n_samples: int = 100, **options: Any) -> SurfaceMatch:
    """Embed farthest-point samples of `source` in `target`, changing their distances as little as possible.

    The source may be a part of the target. A shortest path that could have left a part is made longer
    by the cut, so a pair gets less weight the nearer it lies to the edge, for its length.
    Both meshes must be in the same units.

    Parameters
    ----------
    n_samples
        How many points to match.
    **options
        Passed to `generalized_mds`.
    """
    if not (isinstance(source, Mesh) and isinstance(target, Mesh)):
        raise InputError("match_surfaces needs two meshes. Make them with mdscore.spaces.Mesh or Mesh.read.")
    check_count("n_samples", n_samples, 3, ON_MESH.objects)
    surface = source._geodesics
    samples, distances = surface.farthest_points(n_samples)
    rim, weights = surface.along_rim(_RIM_POINTS), None
    if len(rim):
        to_rim = surface.between(samples, rim).min(axis=1)
        clear = np.divide(to_rim[:, None] + to_rim, distances, out=np.ones(distances.shape), where=distances > 0)
        weights = np.minimum(clear, 1) ** 4 + _LEAST_WEIGHT
    fit = generalized_mds(distances, target, weights, **options)
    return SurfaceMatch(frozen(surface.positions(samples)), fit.coordinates, fit)

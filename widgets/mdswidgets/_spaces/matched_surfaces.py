from collections.abc import Mapping
from typing import Any

import numpy as np
import traitlets

from mdscore import InputError, SurfaceMatch, TooLargeError, match_surfaces
from mdscore._internal import Floats, distances_over
from mdscore.spaces import Mesh

from .._kit.drawing import compact, map_options
from .._kit.series import Frame, Plan, Series, scrubber
from .._kit.widget import bundle

_MOST_FACES = 6000
_UNMATCHED = [175, 175, 175]


class MatchedSurfaces(Series):
    """Two surfaces to turn, coloured alike where they correspond.

    The trait ``bend`` is one of that dict's keys.

    Parameters
    ----------
    source
        A `mdscore.spaces.Mesh` of up to 6,000 faces.
    target
        Another, or a dict from an amount of bending to the mesh so bent. Each is matched afresh.
    n_samples
        How many points to match.
    """

    _esm = bundle("surfaces")
    bend = traitlets.Float(0.0).tag(sync=True)

    def __init__(self, source: Mesh, target: Mesh | Mapping[float, Mesh], *, n_samples: int = 40) -> None:
        self._targets = dict(sorted(target.items())) if isinstance(target, Mapping) else {0.0: target}
        self._n_samples = n_samples
        super().__init__(source)

    @traitlets.validate("bend")
    def _check_bend(self, proposal: Any) -> float:
        if proposal.value not in self._targets:
            raise traitlets.TraitError(f"bend must be one of {list(self._targets)}; got {proposal.value}.")
        return proposal.value

    def _accept(self, data: Any) -> Mesh:
        for mesh in (data, *self._targets.values()):
            if not isinstance(mesh, Mesh):
                raise InputError("MatchedSurfaces needs meshes. Make them with mdscore.spaces.Mesh or Mesh.read.")
            if len(mesh.faces) > _MOST_FACES:
                raise TooLargeError(f"MatchedSurfaces draws at most {_MOST_FACES:,} faces; got {mesh}. Simplify it.")
        return data

    def _plan(self) -> Plan:
        self._matches = {
            bend: match_surfaces(self.data, mesh, self._n_samples, progress=False)
            for bend, mesh in self._targets.items()
        }
        reach = max(
            np.linalg.norm(mesh.vertices - _middle(mesh), axis=1).max() for mesh in (self.data, *self._targets.values())
        )
        bends = [float(bend) for bend in self._targets]
        return Plan(
            "Two surfaces, matched",
            {"bend": bends},
            [scrubber("Bend", "bend")] if len(bends) > 1 else [],
            start={"bend": bends[len(bends) // 2]},
            scene={"reach": float(reach), **map_options(range(1, self._n_samples + 1), labelled=list(range(6)))},
        )

    def _frame(self, *values: Any) -> Frame:
        match, target = self._matches[values[0]], self._targets[values[0]]
        return {
            "source": _side(self.data, match.source_points, match),
            "target": _side(target, match.target_points, match),
            "sourceFaces": self.data.faces.tolist(),
            "targetFaces": target.faces.tolist(),
            "caption": f"The match has distortion {match.distortion:.3f}. Places that correspond have the same "
            "colour, and points the same number; grey has no counterpart. Point at a mark to find its partner.",
        }


def _middle(mesh: Mesh) -> Floats:
    return (mesh.vertices.min(axis=0) + mesh.vertices.max(axis=0)) / 2


def _side(mesh: Mesh, samples: Floats, match: SurfaceMatch) -> dict[str, Any]:
    """A mesh whose faces blend the colours of the samples that are near them over the surface."""
    centred = match.source_points - match.source_points.mean(axis=0)
    spread = np.linalg.svd(centred, full_matrices=False).U[:, :2]
    across, up = ((spread - spread.min(axis=0)) / np.ptp(spread, axis=0)).T
    palette = np.column_stack([70 + 185 * across, 110 + 125 * up, 255 - 175 * across])
    gaps = distances_over(mesh, samples, mesh.vertices[mesh.faces].mean(axis=1)).T
    spacing = np.sort(match.embedding.dissimilarities.values, axis=1)[:, 1].max()
    blend = (gaps / spacing + 0.1) ** -4.0
    colours = np.where(
        gaps.min(axis=1, keepdims=True) > spacing, _UNMATCHED, blend @ palette / blend.sum(axis=1, keepdims=True)
    )
    return {
        "vertices": compact(mesh.vertices - _middle(mesh), 4),
        "samples": compact(samples - _middle(mesh), 4),
        "colours": colours.round().astype(int).tolist(),
    }

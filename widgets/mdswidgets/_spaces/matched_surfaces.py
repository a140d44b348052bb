from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import traitlets

from mdscore import (
    InputError,
    SurfaceMatch,
    TooLargeError,
    match_surfaces,
)
from mdscore._internal import Floats
from mdscore.spaces import Mesh

from .._kit.controls import one_of, scrubber
from .._kit.drawing import compact, map_options
from .._kit.scenes import (
    Frame,
    Side,
)
from .._kit.series import Plan, Series
from .._kit.widget import bundle

_MOST_FACES = 6000
_MOST_NUMBERED = 6
_UNMATCHED = [175, 175, 175]


class _State(NamedTuple):
    source: Mesh
    matches: dict[float, SurfaceMatch]


class MatchedSurfaces(Series[_State]):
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
        return one_of(proposal, self._targets)

    def _accept(self, data: Any) -> Mesh:
        for mesh in (data, *self._targets.values()):
            if not isinstance(mesh, Mesh):
                raise InputError("MatchedSurfaces needs meshes. Make them with mdscore.spaces.Mesh or Mesh.read.")
            if len(mesh.faces) > _MOST_FACES:
                raise TooLargeError(f"MatchedSurfaces draws at most {_MOST_FACES:,} faces; got {mesh}. Simplify it.")
        return data

    def _plan(self, source: Mesh) -> Plan[_State]:
        matches = {
            float(bend): match_surfaces(source, target, self._n_samples, progress=False)
            for bend, target in self._targets.items()
        }
        bends, numbers = list(matches), tuple(range(1, self._n_samples + 1))
        reach = max(map(_radius, [source, *self._targets.values()]))
        labelled = list(range(min(_MOST_NUMBERED, self._n_samples)))
        return Plan(
            "Two surfaces, matched",
            _State(source, matches),
            {"bend": bends},
            [scrubber("Bend", "bend")] if len(bends) > 1 else [],
            start={"bend": bends[len(bends) // 2]},
            backdrop={"map": map_options(numbers, labelled=labelled, reach=reach, scaleBar=False)},
        )

    def _frame(self, state: _State, bend: float) -> Frame:
        match, target = state.matches[bend], self._targets[bend]
        return {
            "source": _side(state.source, match.source_points, match),
            "target": _side(target, match.target_points, match),
            "sourceFaces": state.source.faces.tolist(),
            "targetFaces": target.faces.tolist(),
            "caption": f"The match has distortion {match.distortion:.3f}. Places that correspond have the same "
            "colour, and points the same number; grey has no counterpart. Point at a mark to find its partner.",
        }


def _middle(mesh: Mesh) -> Floats:
    return (mesh.vertices.min(axis=0) + mesh.vertices.max(axis=0)) / 2


def _radius(mesh: Mesh) -> float:
    return float(np.linalg.norm(mesh.vertices - _middle(mesh), axis=1).max())


def _palette(samples: Floats) -> Floats:
    """An RGB colour per sample, which runs from blue to red along their main axis and brightens along the next."""
    spread = np.linalg.svd(samples - samples.mean(axis=0), full_matrices=False).U[:, :2]
    across, up = ((spread - spread.min(axis=0)) / np.ptp(spread, axis=0)).T
    return np.column_stack([70 + 185 * across, 110 + 125 * up, 255 - 175 * across])


def _side(mesh: Mesh, samples: Floats, match: SurfaceMatch) -> Side:
    """A mesh whose faces blend the colours of the samples that are near them over the surface."""
    gaps = mesh.distances(samples, mesh.vertices)[:, mesh.faces].mean(axis=2).T
    spacing = np.sort(match.embedding.dissimilarities.values, axis=1)[:, 1].max()  # the widest gap to a neighbour
    weights = (gaps / spacing + 0.1) ** -4.0  # so steep that a face mostly takes its nearest sample's colour
    colours = weights @ _palette(match.source_points) / weights.sum(axis=1, keepdims=True)
    colours[gaps.min(axis=1) > spacing] = _UNMATCHED
    return {
        "vertices": compact(mesh.vertices - _middle(mesh), 4),
        "samples": compact(samples - _middle(mesh), 4),
        "colours": colours.round().astype(int).tolist(),
    }

"""The landmarks of a source, and every object's distances to them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..._base.arrays import Floats, Indices
from ..._base.blas import one_blas_thread
from ..._base.errors import InputError, quoted
from ..._base.labels import label_key
from ..._base.parallel import spans
from ..._base.progress import Progress
from ..._tables.dissimilarities import Dissimilarities
from ..._tables.features import Metric
from ..._tables.rulers import Ruler, ruler_to
from .sources import Names, Source, encoded

_MOST_ROWS_PER_TILE, _MOST_CELLS_PER_TILE = 800, 1_000_000

# From some objects' distances to the landmarks: a row of results for each.
Placer = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Survey:
    """Measures objects against the landmarks. It holds the landmarks' features, and no others."""

    metric: Metric
    landmarks: Indices
    columns: Any
    ruler: Ruler

    def through(self, source: Source, place: Placer, progress: bool | None) -> Iterator[tuple[slice, Floats]]:
        """Runs of the source's objects, and what `place` makes of each."""
        done = 0
        with one_blas_thread(), Progress("Landmark scaling", len(source.labels), "object", progress) as bar:
            for part in source.through(partial(self._placed_block, place)):
                yield slice(done, done + len(part)), part
                done += len(part)
                bar.update(len(part))

    def coordinates(self, source: Source, place: Placer, n_components: int, progress: bool | None) -> Floats:
        coordinates = np.empty((len(source.labels), n_components))
        for run, part in self.through(source, place, progress):
            coordinates[run] = part
        return coordinates

    def _placed_block(self, place: Placer, block: Any, names: Names) -> Floats:
        rows, parts = encoded(self.metric, block, names), []
        for tile in spans(len(names), min(_MOST_ROWS_PER_TILE, _MOST_CELLS_PER_TILE // len(self.landmarks))):
            distances = self.ruler(rows[tile])
            check_comparable(distances, names[tile])
            parts.append(place(distances))
        return np.vstack(parts)


def survey_of(source: Source, metric: Metric, landmarks: Indices) -> tuple[Survey, Dissimilarities]:
    """The survey from these landmarks, and their own table. Where their names repeat, it goes by their positions."""
    anchors, names = source.encoded(metric, landmarks), [source.labels[i] for i in landmarks.tolist()]
    among = source.table(metric, anchors)
    check_comparable(among, names)
    try:
        table = Dissimilarities(among, names if len(set(map(label_key, names))) == len(names) else landmarks.tolist())
    except InputError as error:
        raise InputError(f"Among the landmarks: {error}") from None
    return Survey(metric, landmarks, source.columns, ruler_to(anchors, metric)), table


def check_comparable(distances: Floats, names: Names) -> None:
    if not np.isfinite(distances.max()):
        name = names[int(np.isfinite(distances).sum(axis=1).argmin())]
        raise InputError(f"{quoted([name])} cannot be compared with every landmark. Fill its gaps, or drop it.")

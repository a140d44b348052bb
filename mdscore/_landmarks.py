"""Landmark scaling: a classical map of a few objects, in which all the others are placed."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ._arrays import Floats, Indices, frozen, is_frame
from ._blas import one_blas_thread
from ._classical import ClassicalEmbedding, classical_mds
from ._embedding import coordinate_frame
from ._errors import InputError, check_count
from ._features import feature_table, fit_metric
from ._parallel import share_out, spans
from ._progress import Progress
from ._summary import Summarized, Summary, counted
from ._tables import check_enough

if TYPE_CHECKING:
    import pandas as pd

_CELLS_PER_CHUNK = 250_000


@dataclass(frozen=True, eq=False, repr=False)
class LandmarkEmbedding(Summarized):
    """The result of `landmark_mds`. It holds no table of all the pairs, so its diagnostics are the landmarks'.

    Attributes
    ----------
    coordinates
        One row per object.
    labels
        Their names.
    landmarks
        The positions of the landmarks among the objects.
    landmark_map
        Their classical map, in the same frame of reference.
    """

    coordinates: Floats
    labels: Sequence[Hashable]
    landmarks: Indices
    landmark_map: ClassicalEmbedding

    def to_frame(self) -> pd.DataFrame:
        """The coordinates as a DataFrame."""
        return coordinate_frame(self.coordinates, self.labels)

    def _summary(self) -> Summary:
        n, m = self.coordinates.shape
        facts = {"landmarks": f"{len(self.landmarks):,}", "their stress-1": f"{self.landmark_map.stress:.4f}"}
        return Summary(f"Landmark scaling of {n:,} objects in {counted(m, 'dimension')}", facts)


def landmark_mds(
    features: Any,
    n_components: int = 2,
    metric: Any = "euclidean",
    *,
    n_landmarks: int = 300,
    rng: Any = 0,
    progress: bool | None = None,
    **options: Any,
) -> LandmarkEmbedding:
    """An approximate classical map of a table of features, in time and memory proportional to its rows.

    It is exact for Euclidean data whose landmarks span all its dimensions, if there are that many axes.

    Parameters
    ----------
    features, metric, **options
        As in `Dissimilarities.from_features`.
    n_landmarks
        How many rows, chosen at random, to scale exactly.

    Examples
    --------
    >>> rows = np.random.default_rng(0).uniform(size=(5000, 2))
    >>> mdscore.procrustes(mdscore.landmark_mds(rows), rows).disparity < 1e-20
    True

    References
    ----------
    De Silva and Tenenbaum (2004).
    """
    table = feature_table(features)
    check_enough(len(table))
    check_count("n_landmarks", n_landmarks, 2)
    measure, n = fit_metric(table, metric, options), len(table)
    rows, labels = measure.encode(table), table.index if is_frame(table) else range(n)
    landmarks = np.sort(np.random.default_rng(rng).choice(n, min(n, n_landmarks), replace=False))
    anchors = rows[landmarks]
    among = measure.between(anchors, anchors)
    np.fill_diagonal(among, 0)
    fit = classical_mds(among, n_components)
    coordinates = _placed(fit, lambda chunk: measure.between(rows[chunk], anchors), labels, progress)
    return LandmarkEmbedding(frozen(coordinates), labels, frozen(landmarks), fit)


def _placed(
    fit: ClassicalEmbedding, to_landmarks: Callable[[slice], Floats], labels: Sequence[Hashable], show: bool | None
) -> Floats:
    coordinates = np.empty((len(labels), fit.n_components))
    chunks = spans(len(labels), max(1, _CELLS_PER_CHUNK // len(fit.labels)))

    def place(hand: Sequence[slice]) -> None:
        for chunk in hand:
            distances = to_landmarks(chunk)
            if not np.isfinite(distances).all():
                name = labels[chunk.start + int(np.argmin(np.isfinite(distances).all(axis=1)))]
                raise InputError(f"The row {name!r} cannot be compared with every landmark. Fill its gaps, or drop it.")
            coordinates[chunk] = fit._place(distances, labels[chunk])

    with one_blas_thread(), Progress("Landmark scaling", len(chunks), "chunk", show) as bar:
        for batch in spans(len(chunks), 32):
            share_out(place, chunks[batch])
            bar.update(batch.stop - batch.start)
    return coordinates

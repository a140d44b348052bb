"""Classical scaling from landmarks: all the objects in many of the landmarks' axes, then their own principal axes.

A few hundred landmarks cannot tell which of several near axes is the largest, but their leading axes span it.
"""

from dataclasses import dataclass

import numpy as np

from ..._base.arrays import Floats, Indices
from ..._base.errors import InputError
from ..._spectral.orientation import ZERO, through_ties
from ..._tables.dissimilarities import Dissimilarities
from ..._tables.features import Metric
from ..classical import ClassicalEmbedding, classical_map, warn_if_degenerate
from .choice import unlike_them_all
from .sources import Source
from .survey import Placer, Survey, survey_of

_SPARE_AXES = 30
_FAINTEST_AXIS = 1e-3  # of the last wanted eigenvalue; a fainter axis would only magnify what is not Euclidean
_MOST_CELLS_HELD = 20_000_000  # past this, the objects are measured twice rather than held in all those axes
_RECRUITS = 20  # objects that join the landmarks in one round


@dataclass(frozen=True)
class _Spread:
    """What one pass over the objects learns of them, in the units of the landmarks' table."""

    centre: Floats
    eigenvalues: Floats
    axes: Floats
    heights: Floats  # each object's squared distance from the span of the landmarks' axes
    points: Floats | None


def classical_landmarks(
    source: Source, metric: Metric, n_landmarks: int, count: int, rng: np.random.Generator, progress: bool | None
) -> tuple[Floats, Survey, Placer, ClassicalEmbedding]:
    """The coordinates, the means of placing more objects, and the landmarks' own map."""
    landmarks = np.sort(rng.choice(len(source.labels), n_landmarks, replace=False))
    try:
        survey, table = survey_of(source, metric, landmarks)
    except InputError:  # as when they are all copies of one object
        others = unlike_them_all(source, metric, landmarks, progress)
        if not len(others):
            raise
        landmarks = np.union1d(landmarks, rng.choice(others, min(max(_RECRUITS, count), len(others)), replace=False))
        survey, table = survey_of(source, metric, landmarks)

    # 1. Place every object. If some stand far off the landmarks' span, a few of them become landmarks too.
    for rounds_left in range(count, -1, -1):
        frame = _Frame(table, count)
        spread = _spread(source, survey, frame, progress)
        recruits = np.setdiff1d(_overlooked(spread, count, rng), landmarks)
        if not (len(recruits) and rounds_left):
            break
        landmarks = np.union1d(landmarks, recruits)
        survey, table = survey_of(source, metric, landmarks)
    warn_if_degenerate(spread.eigenvalues[: through_ties(spread.eigenvalues, count)], count)

    # 2. Keep the objects' leading axes.
    turn = spread.axes[:, :count] * (spread.eigenvalues[:count] > ZERO * spread.eigenvalues[0]) * frame.unit
    place = _Turned(frame, spread.centre, turn)
    if spread.points is None:
        coordinates = survey.coordinates(source, place, count, progress)
    else:
        coordinates = spread.points @ turn - spread.centre @ turn

    # 3. Make each axis's largest coordinate positive.
    signs = np.where(coordinates.max(axis=0) < -coordinates.min(axis=0), -1, 1)
    coordinates *= signs
    own_map = classical_map(table, count, "auto", False)[0].aligned_to(coordinates[landmarks])
    return coordinates, survey, _Turned(frame, spread.centre, turn * signs), own_map


class _Frame:
    """The landmarks' leading axes."""

    def __init__(self, table: Dissimilarities, count: int) -> None:
        self.unit = table.storage.unit
        self.fit, values = classical_map(table, min(count + _SPARE_AXES, len(table) - 1), "auto", False)
        self.n_axes = max(count, int((values[: self.fit.n_components] > _FAINTEST_AXIS * values[count - 1]).sum()))

    def points(self, distances: Floats) -> Floats:
        return self.fit._place(distances, range(len(distances)))[:, : self.n_axes] / self.unit

    def points_and_heights(self, distances: Floats) -> Floats:
        points, scaled = self.points(distances), distances if self.unit == 1 else distances / self.unit
        from_centre = np.einsum("ij,ij->i", scaled, scaled) / scaled.shape[1] - self.fit._gram_diagonal.mean()
        return np.column_stack([points, from_centre - np.square(points).sum(axis=1)])


@dataclass(frozen=True)
class _Turned:
    frame: _Frame
    centre: Floats
    turn: Floats

    def __call__(self, distances: Floats) -> Floats:
        return (self.frame.points(distances) - self.centre) @ self.turn


def _spread(source: Source, survey: Survey, frame: _Frame, progress: bool | None) -> _Spread:
    n, k = len(source.labels), frame.n_axes
    sums, products, heights = np.zeros(k), np.zeros((k, k)), np.empty(n)
    held = np.empty((n, k)) if n * k <= _MOST_CELLS_HELD else None
    for run, part in survey.through(source, frame.points_and_heights, progress):
        points, heights[run] = part[:, :-1], part[:, -1]
        sums, products = sums + points.sum(axis=0), products + points.T @ points
        if held is not None:
            held[run] = points
    eigenvalues, axes = np.linalg.eigh(products - np.outer(sums, sums) / n)
    return _Spread(sums / n, eigenvalues[::-1], axes[:, ::-1], heights, held)


def _overlooked(spread: _Spread, count: int, rng: np.random.Generator) -> Indices:
    """Some of the objects that stand unusually far off the span, if together they could fill one of the map's axes."""
    heights, values = spread.heights, spread.eigenvalues
    unusual = np.flatnonzero(heights > 10 * np.median(np.abs(heights)) + 1e-9 * values[0] / len(heights))
    total = heights[unusual].sum()
    if total <= max(values[count - 1] / 4, ZERO * values[0]):
        return unusual[:0]
    return rng.choice(unusual, min(_RECRUITS, len(unusual)), replace=False, p=heights[unusual] / total)

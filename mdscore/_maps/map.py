"""What every map has, whether or not a table lies behind it."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from .._base.arrays import Floats, frozen
from .._base.errors import quoted
from .._base.summary import Summarized, Summary, counted
from .averages import weighted_averages
from .interchange import as_ordination
from .procrustes import align, aligning_rows
from .rotation import rotation_matrix
from .variables import fit_variables

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class _Move:
    """How a map has been moved since it was fitted: coordinates = original @ matrix + shift."""

    original: Floats
    matrix: Floats
    shift: Floats


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Map(Summarized):
    """Coordinates for named objects: the base of every method's result. It is immutable.

    Attributes
    ----------
    coordinates
        One row per object, one column per axis.
    labels
        The objects' names, in the order of the rows.
    """

    coordinates: Floats
    labels: Sequence[Hashable]
    _move: _Move | None = None

    def __post_init__(self) -> None:
        frozen(self.coordinates)

    @property
    def n_components(self) -> int:
        """The number of axes."""
        return self.coordinates.shape[1]

    def aligned_to(self, target: Any, *, scale: bool = False, shared: bool = False) -> Self:
        """The same map, shifted, turned and perhaps mirrored to lie closest to `target`.

        Parameters
        ----------
        target
            Another map or a DataFrame, matched by label, or an array in the same order.
            If it has more axes, so has the result.
        scale
            Whether to resize it too.
        shared
            Find the move from only the objects that `target` has too. The whole map still moves.
        """
        points, goal = aligning_rows(self, target, shared)
        best = align(points, goal, scale, range(len(points)))
        return self._moved(best.scale * best.rotation[: self.n_components], best.translation)

    def rotated(self, rotation: Any = "varimax") -> Self:
        """The same map, turned about its centre.

        Parameters
        ----------
        rotation
            ``"varimax"`` brings the objects as near to the axes as it can, with no row normalisation.
            A number turns the first two axes anticlockwise by so many degrees. An orthogonal matrix
            multiplies the coordinates from the right.
        """
        centre = self.coordinates.mean(axis=0)
        turn = rotation_matrix(rotation, self.coordinates - centre)
        return self._moved(turn, centre - centre @ turn)

    def fit_variables(self, variables: Any, *, permutations: int = 999, rng: Any = 0) -> pd.DataFrame:
        """Regress outside variables on the map, as vegan's ``envfit`` does.

        Parameters
        ----------
        variables
            A DataFrame or Series, matched by label, or an array in the same order. Dates count as numbers, and
            so do numbers stored as text. A gap leaves that object out for that variable.

        Returns
        -------
        DataFrame
            Per variable: the unit arrow along which it grows fastest, ``r2``, the permutation ``p``, and ``n``,
            the number of objects used. A column of categories has no arrow; its ``r2`` is the share of the
            map's spread between the groups.
        """
        return fit_variables(self.coordinates, self.labels, variables, permutations, rng)

    def weighted_averages(self, counts: Any, *, expand: bool = False) -> pd.DataFrame:
        """Species scores: each column of `counts` at the mean of the objects, weighted by its amount in each.

        Parameters
        ----------
        counts
            A DataFrame with a row per object, matched by label, or an array or sparse matrix in the same order.
            A column of zeros has no place, and is left out.
        expand
            Averages crowd towards the centre. This stretches each axis until they are as spread out as the
            objects, as vegan's ``metaMDS`` does.
        """
        return coordinate_frame(*weighted_averages(self.coordinates, self.labels, counts, expand))

    def to_frame(self) -> pd.DataFrame:
        """The coordinates as a DataFrame, with columns MDS1, MDS2, … and the labels as its index."""
        return coordinate_frame(self.coordinates, self.labels)

    def to_skbio(self, counts: Any = None) -> Any:
        """The map as scikit-bio's ``OrdinationResults``, whose ``write`` makes the file that Emperor and QIIME 2 read.

        Its eigenvalues are the axes' sums of squares. Its proportions explained are those in a classical map's
        summary; any other map has only each axis's share of the map's own spread.

        Parameters
        ----------
        counts
            If given, their `weighted_averages` become its features, for a biplot.
        """
        features = None if counts is None else self.weighted_averages(counts)
        return as_ordination(self.to_frame(), features, self._axis_shares(), self._summary().title)

    def _axis_shares(self) -> Floats | None:
        """The share of the table that each axis explains, if the method has such a thing."""
        return None

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self.coordinates, dtype=dtype, copy=copy)

    @property
    def _as_fitted(self) -> Floats:
        """The coordinates before any move."""
        return self.coordinates if self._move is None else self._move.original

    def _carried(self, points: Floats) -> Floats:
        """Points of the map as it was fitted, moved as it has been since."""
        return points if self._move is None else points @ self._move.matrix + self._move.shift

    def _moved(self, matrix: Floats, shift: Floats) -> Self:
        before = self._move or _Move(self.coordinates, np.eye(self.n_components), np.zeros(self.n_components))
        move = _Move(before.original, before.matrix @ matrix, before.shift @ matrix + shift)
        return replace(self, coordinates=self.coordinates @ matrix + shift, _move=move)

    def _title(self, method: str) -> str:
        return f"{method} of {len(self.coordinates):,} objects in {counted(self.n_components, 'dimension')}"

    def _summary(self) -> Summary:
        return Summary(self._title("A map"), {"objects": quoted(self.labels, most=4)})


def coordinate_frame(points: Floats, names: Sequence[Hashable]) -> pd.DataFrame:
    import pandas as pd

    columns = [f"MDS{axis + 1}" for axis in range(points.shape[1])]
    return pd.DataFrame(points, index=list(names), columns=columns, copy=True)

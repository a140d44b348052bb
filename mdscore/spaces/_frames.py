"""A batch of configurations, measured a tile of pairs at a time. Arrays have a leading axis for the batch."""

from typing import Protocol

import numpy as np

from .._base.arrays import Floats


class Geometry(Protocol):
    def distances(self, a: Floats, b: Floats) -> Floats: ...

    def gradients(self, a: Floats, b: Floats, distances: Floats, slopes: Floats) -> tuple[Floats, Floats]: ...


class Frame:
    """In any space, one configuration after another."""

    def __init__(self, space: Geometry, points: Floats) -> None:
        self.space, self.points, self.width = space, points, points.shape[2]

    def distances(self, rows: slice, columns: slice, out: Floats | None = None) -> Floats:
        return np.stack([self.space.distances(each[rows], each[columns]) for each in self.points], out=out)

    def pulls(
        self, rows: slice, columns: slice, distances: Floats, slopes: Floats, overwrite: bool = False
    ) -> tuple[Floats, Floats]:
        """`width` numbers for each object of the rows, and of the columns, whose sums give the `gradient`."""
        tiles = zip(self.points, distances, slopes if overwrite else slopes.copy(), strict=True)
        by_rows, by_columns = zip(
            *(self.space.gradients(each[rows], each[columns], *tile) for each, *tile in tiles), strict=True
        )
        return np.array(by_rows), np.array(by_columns)

    def pulls_within(self, rows: slice, distances: Floats, slopes: Floats) -> Floats:
        """As `pulls`, for a tile on the diagonal, which holds each pair twice. It overwrites the slopes."""
        by_rows, by_columns = self.pulls(rows, rows, distances, slopes, overwrite=True)
        return (by_rows + by_columns) / 2

    def gradient(self, sums: Floats) -> Floats:
        return sums

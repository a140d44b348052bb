"""Small array helpers shared by every method."""

import math
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    """The same array, marked read-only."""
    array.flags.writeable = False
    return array


def safe_unit(largest: float) -> float:
    """A power of two to divide by so that fourth powers stay in range; 1 at everyday sizes."""
    if largest == 0 or 1e-30 < largest < 1e30:
        return 1.0
    return math.ldexp(1.0, math.frexp(largest)[1] - 1)


def scaled_squares(values: NDArray[Any], unit: float, constant: float = 0.0, out: Floats | None = None) -> Floats:
    """(values / unit + constant)², with no pass for a step that changes nothing."""
    if unit != 1:
        values = np.divide(values, unit, out=out, dtype=float)
    if constant:
        values = np.add(values, constant, out=out, dtype=float)
    return np.square(values, out=out, dtype=float)


def is_frame(table: object) -> bool:
    """Whether this is a pandas DataFrame, without importing pandas to find out."""
    return "pandas" in sys.modules and isinstance(table, sys.modules["pandas"].DataFrame)


def is_series(values: object) -> bool:
    """Whether this is a pandas Series, without importing pandas to find out."""
    return "pandas" in sys.modules and isinstance(values, sys.modules["pandas"].Series)


def is_dask(array: object) -> bool:
    """Whether this is a Dask array, without importing Dask to find out."""
    return "dask.array" in sys.modules and isinstance(array, sys.modules["dask.array"].Array)


def largest_cell(table: NDArray[Any]) -> tuple[int, int]:
    """The row and column of the largest entry."""
    return divmod(int(np.argmax(table)), table.shape[1])


def first_marked(mask: NDArray[np.bool_]) -> tuple[int, int]:
    """The row and column of the first True."""
    return largest_cell(mask)


def unmasked(array: NDArray[Any]) -> NDArray[Any]:
    """A plain array, with NaN in any masked cells."""
    return np.ma.filled(array.astype(float), np.nan) if np.ma.isMaskedArray(array) else np.asarray(array)


def random_generator(rng: Any) -> np.random.Generator:
    """A generator from a seed, a generator or a legacy RandomState."""
    return np.random.default_rng(rng.randint(2**31, size=4) if isinstance(rng, np.random.RandomState) else rng)


def pair_objects(n: int, positions: Indices) -> tuple[Indices, Indices]:
    """The two objects of each pair at these positions of a condensed vector."""
    rows = np.arange(n)
    starts = rows * (2 * n - rows - 1) // 2
    first = np.searchsorted(starts, positions, side="right") - 1
    return first, positions - starts[first] + first + 1


def evenly(items: NDArray[Any], count: int) -> NDArray[Any]:
    """Up to `count` of the items, evenly spaced from the first to the last."""
    return items if len(items) <= count else items[np.linspace(0, len(items) - 1, count).astype(int)]

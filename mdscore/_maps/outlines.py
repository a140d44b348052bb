"""Closed curves around the groups of a plane map: ellipses and convex hulls."""

import numpy as np
import scipy  # its parts load on first use

from .._base.arrays import Floats, Indices

OUTLINES = ("ellipse", "confidence", "hull")
FEWEST_FOR_ELLIPSE = 3
_CORNERS = 96


def group_outlines(points: Floats, codes: Indices, kind: str, level: float = 0.95) -> dict[int, Floats]:
    """The corners of each group's outline, by its code. A group that is too small for an ellipse gets its hull.

    An ellipse's corners are at even angles from the end of its major axis.
    """
    outlines = {}
    for code in np.unique(codes[codes >= 0]).tolist():
        members = points[codes == code]
        if kind == "hull" or len(members) < FEWEST_FOR_ELLIPSE:
            outlines[code] = hull(members)
        else:
            radius = _spread_radius(level) if kind == "ellipse" else _confidence_radius(level, len(members))
            outlines[code] = _ellipse(members, radius)
    return outlines


def hull(points: Floats) -> Floats:
    """The corners of the convex hull, in order. Points on one line give its two ends."""
    centred = points - points.mean(axis=0)
    try:
        return points[scipy.spatial.ConvexHull(centred / (np.abs(centred).max() or 1)).vertices]
    except scipy.spatial.QhullError:
        along = points[:, np.ptp(points, axis=0).argmax()]
        return points[[along.argmin(), along.argmax()]]


def _spread_radius(level: float) -> float:
    """The Mahalanobis distance within which a normal distribution has this share: the root of χ² on 2 df."""
    return np.sqrt(-2 * np.log1p(-level))


def _confidence_radius(level: float, n: int) -> float:
    """Hotelling's region for the mean. With χ² in its place, a 95 % region from five points misses one time in four."""
    return np.sqrt((n - 1) / n * ((1 - level) ** (-2 / (n - 2)) - 1))


def _ellipse(points: Floats, radius: float) -> Floats:
    centre = points.mean(axis=0)
    _, lengths, directions = np.linalg.svd(points - centre, full_matrices=False)
    angles = np.linspace(0, 2 * np.pi, _CORNERS, endpoint=False)
    circle = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return centre + circle * (lengths / np.sqrt(len(points) - 1)) @ directions

"""Figures for papers. Each function draws on `ax`, or on a new figure, and returns the axes."""

from ._diagnostics import shepard, spectrum, stress_by_dimension
from ._maps import map, procrustes

__all__ = ["map", "procrustes", "shepard", "spectrum", "stress_by_dimension"]

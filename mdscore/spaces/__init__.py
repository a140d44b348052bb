"""Spaces to scale into."""

from ._space import Space

__all__ = ["Space"]

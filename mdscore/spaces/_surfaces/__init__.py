"""Scaling onto triangle meshes, after Bronstein, Bronstein and Kimmel (2006)."""

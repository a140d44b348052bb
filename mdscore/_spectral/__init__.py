"""Torgerson's matrix and its eigenpairs."""

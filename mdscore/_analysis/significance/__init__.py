"""Permutation tests on tables of dissimilarities."""

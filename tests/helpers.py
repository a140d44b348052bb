"""Independent answers and shared inputs. Nothing here calls mdscore."""

from pathlib import Path

import numpy as np
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform

ROOT = Path(__file__).parent.parent
seeds = st.integers(0, 2**32 - 1)


def distances(points, metric="euclidean"):
    return squareform(pdist(np.asarray(points, dtype=float), metric))


def cloud(n, dimensions=3, seed=0):
    """Points whose axes have clearly different spread."""
    return np.random.default_rng(seed).standard_normal((n, dimensions)) * np.linspace(3, 1, dimensions)


def arbitrary_table(n, seed=0):
    return squareform(np.random.default_rng(seed).uniform(1, 10, n * (n - 1) // 2))


def circle(n):
    angles = np.arange(n) * 2 * np.pi / n
    return np.column_stack([np.cos(angles), np.sin(angles)])


def grid(side, dimensions=2):
    return np.indices([side] * dimensions).reshape(dimensions, -1).T.astype(float)


def textbook_gram(table):
    centring = np.eye(len(table)) - 1 / len(table)
    return -0.5 * centring @ np.square(table) @ centring


def textbook_spectrum(table):
    return np.linalg.eigvalsh(textbook_gram(table))[::-1]

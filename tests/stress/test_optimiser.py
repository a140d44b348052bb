"""The optimiser on functions that have nothing to do with scaling."""

import numpy as np
from helpers import seeds
from hypothesis import given
from numpy.testing import assert_allclose
from scipy.optimize import rosen, rosen_der

from mdscore._stress.optimiser import End, Stopping, minimise


class Valleys:
    """Rosenbrock's valley, with its floor at another place for each member."""

    def __init__(self, floors):
        self.floors = floors

    def __call__(self, vectors, members):
        shifted = vectors - self.floors[members] + 1
        return rosen(shifted.T), np.array([rosen_der(row) for row in shifted])

    def plain_step(self, gradients):
        return gradients / 1000

    def first_lengths(self, vectors, steps):
        return np.ones(len(vectors))


@given(seeds)
def test_each_member_of_a_batch_finds_its_own_minimum_as_it_would_alone(seed):
    floors = np.random.default_rng(seed).uniform(-1, 1, (4, 3))
    paths = minimise(Valleys(floors), np.zeros((4, 3)), Stopping(0, 1e-20, np.full(4, 2000)), memory=6)
    alone = minimise(Valleys(floors[2:3]), np.zeros((1, 3)), Stopping(0, 1e-20, np.array([10])), memory=6)[0]
    assert_allclose([path.vector for path in paths], floors, atol=1e-8)
    assert all(path.end == End.FLOOR and (np.diff(path.values) <= 0).all() for path in paths)
    assert_allclose(paths[2].values[:11], alone.values, rtol=1e-6)
    assert alone.end == End.OUT_OF_STEPS

import numpy as np
import pytest
from helpers import seeds
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import ortho_group

from mdscore import ConvergenceWarning, power_iteration


def with_spectrum(values, seed=0):
    turn = ortho_group.rvs(len(values), random_state=seed)
    return turn @ np.diag(values) @ turn.T


def assert_eigenpairs(matrix, result, expected):
    vectors = result.eigenvectors
    assert result.converged
    assert_allclose(result.eigenvalues, expected, atol=1e-9)
    assert_allclose(matrix @ vectors, vectors * result.eigenvalues, atol=1e-9)
    assert_allclose(vectors.T @ vectors, np.eye(len(expected)), atol=1e-9)


@pytest.mark.parametrize("squaring", [True, False])
@pytest.mark.parametrize(
    "in_order_of_size",
    [[-9, 4, 2, 1], [5, -5, 2, -2], [3, 3, 3, 1], [4, 4, -4, -4, 1], [2, 0, 0], [0, 0], [-3, -2, -1]],
)
def test_hard_spectra(in_order_of_size, squaring):
    matrix, n = with_spectrum(in_order_of_size), len(in_order_of_size)
    assert_eigenpairs(matrix, power_iteration(matrix, n, squaring=squaring), in_order_of_size)
    signed = power_iteration(matrix, n, which="largest", squaring=squaring)
    assert_eigenpairs(matrix, signed, sorted(in_order_of_size, reverse=True))


@pytest.mark.parametrize("gap", [1e-3, 1e-6, 1e-9, 1e-11])
@pytest.mark.parametrize("sign", [1, -1])
def test_squaring_separates_nearly_equal_sizes(gap, sign):
    spectrum = [1, sign * (1 - gap), 0.5, 0.1]
    matrix = with_spectrum(spectrum)
    assert_eigenpairs(matrix, power_iteration(matrix, 3), spectrum[:3])


@given(seeds, st.integers(2, 25))
def test_against_a_dense_solver(seed, n):
    half = np.random.default_rng(seed).standard_normal((n, n))
    matrix = half + half.T
    assert_eigenpairs(matrix, power_iteration(matrix, n), sorted(np.linalg.eigvalsh(matrix), key=abs, reverse=True))


def test_iterates_are_the_textbook_sequence_at_the_textbook_rate():
    matrix = with_spectrum([10, 6, 1, 0.5])
    run = power_iteration(matrix, squaring=False, keep_iterates=True).iterates[0]
    images = run.vectors[:-1] @ matrix
    assert_allclose(run.vectors[1:], images / np.linalg.norm(images, axis=1, keepdims=True), atol=1e-12)
    assert_allclose(run.estimates, np.einsum("ki,ij,kj->k", run.vectors, matrix, run.vectors))
    assert run.residuals[21] / run.residuals[20] == pytest.approx(0.6, rel=1e-4)


def test_it_says_when_it_has_not_converged():
    with pytest.warns(ConvergenceWarning, match="did not converge on eigenpair 1"):
        assert not power_iteration(with_spectrum([1, 0.999, 0.1]), max_iter=5).converged


@pytest.mark.parametrize(
    ("matrix", "cause"), [([[1, 2, 3]], "square"), ([[1, 2], [3, 4]], "symmetric"), ([[np.nan]], "finite")]
)
def test_bad_matrices(matrix, cause):
    with pytest.raises(ValueError, match=cause):
        power_iteration(matrix)

"""The figures for the dune meadows are those of vegan 2.6-4."""

import pickle

import numpy as np
import pytest
from helpers import cloud, distances

from mdscore import DegenerateWarning, InputError, classical_mds, datasets, procrustes

SITES = datasets.dune_environment()


def test_db_rda_is_vegans(dune):
    fit = pickle.loads(pickle.dumps(classical_mds(dune, 3, external=SITES["Management"][::-1])))
    assert fit.eigenvalues == pytest.approx([0.895967, 0.443649, 0.128975], abs=1e-6)
    assert (fit.r2, fit.adjusted_r2, fit.spectrum[3]) == pytest.approx((0.341611, 0.218163, 1.269345), abs=1e-6)
    unit_scores = np.abs(fit.site_scores.coordinates[0]) / np.sqrt(fit.eigenvalues)
    assert unit_scores == pytest.approx([0.393480, 0.186678, 0.507264], abs=1e-6)
    both = classical_mds(dune, external=SITES[["A1", "Management"]])
    assert both.eigenvalues == pytest.approx([0.965073, 0.677496], abs=1e-6)


def test_two_groups_give_one_axis_and_then_the_residual(dune):
    fit = classical_mds(dune, 3, external=SITES["Management"] == "NM")
    assert fit.eigenvalues == pytest.approx([0.895709, 1.578804, 0.500945], abs=1e-6)
    assert "from axis 2 on" in repr(fit)
    assert fit.to_skbio().proportion_explained.tolist() == pytest.approx(fit.eigenvalues / 4.299022)


@pytest.mark.parametrize("n", [5, 400])
def test_on_points_it_is_the_regression(n):
    points, variables = cloud(n, 4), np.c_[np.ones(n), cloud(n, 2, seed=1)]
    fit = classical_mds(distances(points), external=variables[:, 1:] + 2020)
    assert procrustes(fit, variables @ np.linalg.lstsq(variables, points)[0], scale=False).disparity < 1e-12


def test_variables_that_leave_nothing_or_explain_nothing():
    line = np.arange(8.0)
    with pytest.warns(DegenerateWarning, match="zero beyond axis 1"):
        assert classical_mds(distances(line[:, None]), external=line).r2 == pytest.approx(1)
    with pytest.raises(InputError, match="'bend' explain none"):
        classical_mds(distances(line[:, None]), external={"bend": (line - 3.5) ** 2})

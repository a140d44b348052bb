"""The benchmarks' own instruments."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

import mdscore
from benchmarks import accuracy
from benchmarks.goals import verdicts
from benchmarks.measure import timed
from benchmarks.r_peers import in_r, r_versions


def test_memory_counts_the_call_and_not_its_preparation():
    result = timed(lambda held: float(np.ones(12_500_000).sum()), lambda: np.ones(30_000_000), seconds=0)()
    assert result.answer == 12_500_000
    assert 95 < result.megabytes < 120


def test_r_is_reported_absent(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert in_r("cmdscale", (-1, 2), table=np.zeros((3, 3)))() is None
    assert r_versions() == "R is absent"


def test_the_scores_reproduce_published_figures(eurodist):
    metric, nonmetric = mdscore.metric_mds(eurodist).coordinates, mdscore.nonmetric_mds(eurodist).coordinates
    assert accuracy.metric_stress(metric, eurodist.values) == pytest.approx(0.072161, abs=1e-6)
    assert accuracy.nonmetric_stress(nonmetric, eurodist.values) == pytest.approx(0.058007, abs=1e-6)
    assert accuracy.nonmetric_stress(metric, squareform(pdist(metric) ** 3)) == pytest.approx(0, abs=1e-12)


def test_only_the_right_constant_scores_zero(dogs):
    low, right, high = (accuracy.cailliez_error(constant, dogs.values) for constant in (16, 16.626, 17))
    assert right < 1e-5 < 1e-3 < min(low, high)


@pytest.mark.parametrize(("peer", "verdict"), [(2.1, "met"), (1.9, "MISSED"), (np.nan, "absent")])
def test_a_goal_can_be_missed(peer, verdict):
    race = {"job": "non-metric", "n": 1000, "family": "any"}
    results = pd.DataFrame({**race, "contender": ["mdscore", "vegan monoMDS"], "seconds": [1, peer]})
    assert [line.split()[0] for line in verdicts(results)] == [verdict]

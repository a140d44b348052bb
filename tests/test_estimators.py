import pytest
from helpers import cloud
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import mdscore
from mdscore.estimators import ClassicalMDS, MetricMDS, NonmetricMDS


@pytest.mark.filterwarnings("ignore::mdscore.DegenerateWarning")  # the checks use one feature and far-apart blobs
@parametrize_with_checks([ClassicalMDS(), MetricMDS(n_init=2), NonmetricMDS(n_init=2)])
def test_scikit_learns_own_checks(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # without it one check skips itself
    check(estimator)


def test_in_a_pipeline_classical_scaling_is_pca():
    train, test = cloud(40, 5), cloud(7, 5, seed=1)
    ours = make_pipeline(StandardScaler(), ClassicalMDS()).set_output(transform="pandas").fit(train).transform(test)
    assert list(ours.columns) == ["classicalmds0", "classicalmds1"]
    assert_allclose(abs(ours), abs(make_pipeline(StandardScaler(), PCA(2)).fit(train).transform(test)))


def test_precomputed_tables_and_gower(eurodist):
    model = NonmetricMDS(metric="precomputed", n_init=1).fit(eurodist.to_frame())
    assert model.stress_ == pytest.approx(0.058007, abs=1e-6)
    assert_allclose(model.transform(eurodist.to_frame().iloc[:3]), model.embedding_[:3])
    flowers = mdscore.datasets.flowers()
    model = ClassicalMDS(metric="gower").fit(flowers)
    assert_allclose(model.transform(flowers.iloc[:2]), model.embedding_[:2])  # by the fitted ranges, not these rows'

import os
from unittest.mock import patch

import numpy as np
import pytest
from helpers import cloud
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import mdscore
from mdscore.estimators import ClassicalMDS, LandmarkMDS, MetricMDS, NonmetricMDS

with patch.dict(os.environ, SCIPY_ARRAY_API="1"):  # scikit-learn 1.6 looks for it as its checks are imported
    from sklearn.utils.estimator_checks import parametrize_with_checks


@pytest.mark.filterwarnings("ignore::mdscore.DegenerateWarning")  # the checks use one feature and far-apart blobs
@pytest.mark.filterwarnings("ignore:Row .* shares no known column")
@parametrize_with_checks(
    [
        model.set_params(metric=metric)
        for metric in ("euclidean", "precomputed", "gower")
        for model in (ClassicalMDS(), MetricMDS(n_init=2), NonmetricMDS(n_init=2))
    ]
    + [LandmarkMDS(), LandmarkMDS(method="metric", n_landmarks=15, n_init=2), LandmarkMDS(method="nonmetric", n_init=2)]
)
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


@pytest.mark.parametrize("kind", [ClassicalMDS, MetricMDS])
def test_a_precomputed_table_is_matched_by_label(kind, eurodist):
    table, model = eurodist.to_frame(), kind(metric="precomputed")
    expected = model.fit_transform(table.iloc[:, ::-1])
    assert model.result_.labels == eurodist.labels
    for columns in (table, table.iloc[:, ::-1], table.sample(frac=1, axis=1, random_state=0)):
        assert_allclose(model.transform(columns), expected, atol=1e-6)


def test_a_subclass_may_add_a_parameter_and_the_seed_may_be_a_random_state():
    class Named(MetricMDS):
        def __init__(self, name="map", random_state=None):
            super().__init__(n_init=3, random_state=random_state)
            self.name = name

    first, second = (Named(random_state=np.random.RandomState(1)).fit_transform(cloud(20, 5)) for _ in range(2))
    assert_allclose(first, second)


def test_rows_that_share_no_column_are_a_typical_distance_apart():
    with pytest.warns(mdscore.MDSWarning, match="Row 0 shares no known column"):
        model = ClassicalMDS(1, metric="gower").fit([[0, np.nan], [np.nan, 0], [4, 1], [2, 4]])
    assert model.result_.dissimilarities.values[0, 1] == pytest.approx(np.mean([1, 0.5, 0.25, 1, 0.625]))


def test_landmarks_follow_tfidf_in_a_pipeline():
    rng = np.random.default_rng(0)
    topics = rng.integers(3, size=500)
    texts = [" ".join(f"word{k}" for k in rng.integers(40, size=15) + 30 * topic) for topic in topics]
    scaler = LandmarkMDS(method="metric", metric="cosine", n_landmarks=80)
    model = make_pipeline(TfidfVectorizer(), scaler, KNeighborsClassifier()).fit(texts[:400], topics[:400])
    assert model.score(texts[400:], topics[400:]) > 0.95
    assert_allclose(model[:2].transform(texts[:400]), scaler.embedding_)

"""The methods as scikit-learn transformers. This module needs scikit-learn, from the ``sklearn`` extra."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from ._base.arrays import Floats, first_marked, is_dask, is_frame, unmasked
from ._base.errors import InputError, MDSWarning, warn
from ._base.labels import checked_labels
from ._base.limits import TRANSFORMED, Limit
from ._maps.embedding import Embedding
from ._maps.map import Map
from ._methods.classical import classical_limit, classical_mds
from ._methods.flat import metric_limit, metric_mds, nonmetric_mds
from ._methods.iterative import IterativeEmbedding
from ._methods.landmarks import landmark_mds
from ._tables.dissimilarities import Dissimilarities, adopted, as_dissimilarities
from ._tables.features import all_pairs, feature_table, fit_metric, metric_name

__all__ = ["ClassicalMDS", "LandmarkMDS", "MetricMDS", "NonmetricMDS"]


class _Mapper(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    metric: Any
    metric_params: dict[str, Any] | None
    result_: Any

    def fit_transform(self, X: Any, y: Any = None) -> Floats:
        """Fit, and return the map."""
        return self.fit(X).embedding_.copy()

    @property
    def stress_(self) -> float:
        """Kruskal's stress-1 of the map."""
        return self.result_.stress

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = metric_name(self.metric) == "gower"
        return tags

    def _keep(self, result: Map, search: Embedding) -> Self:
        self.result_, self.embedding_, self._n_features_out = result, result.coordinates.copy(), result.n_components
        if isinstance(search, IterativeEmbedding):
            self.n_iter_ = max(1, search.n_iter)
        return self

    def _features(self, X: Any, reset: bool, **checks: Any) -> Any:
        if is_frame(X) and metric_name(self.metric) in (
            "gower",
            "great_circle",
        ):  # these read the columns' types and names
            return feature_table(validate_data(self, X, reset=reset, skip_check_array=True))
        if metric_name(self.metric) == "gower":
            mixed = np.array(X, dtype=object) if isinstance(X, list) else X  # NumPy would turn numbers into text
            return self._array(mixed, reset, dtype=None, ensure_all_finite=False)
        return self._array(X, reset, **{"dtype": np.float64} | checks)

    def _array(self, X: Any, reset: bool, **checks: Any) -> Any:
        X = unmasked(X) if np.ma.isMaskedArray(X) else X
        return validate_data(self, X, reset=reset, ensure_min_samples=2 if reset else 1, **checks)


class _Scaler(_Mapper):
    """A method that scales the whole table."""

    _signed: ClassVar[bool] = False  # whether a precomputed table may have negative values

    def fit(self, X: Any, y: Any = None) -> Self:
        """Scale the rows of X, or X itself if the metric is ``"precomputed"``."""
        result = self._scale(self._table(X))
        return self._keep(result, result)

    def transform(self, X: Any) -> Floats:
        """Place new rows in the fitted map. If precomputed, X holds their dissimilarities to the fitted objects."""
        check_is_fitted(self)
        if self.metric == "precomputed":
            return np.asarray(self.result_.project(self._precomputed(X, reset=False)))
        rows = self._measure.encode(self._features(X, reset=False))
        return self.result_.project(self._usable(self._measure.between(rows, self._rows), reset=False))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        precomputed = self.metric == "precomputed"
        tags.input_tags.pairwise = tags.input_tags.positive_only = precomputed
        tags.input_tags.allow_nan |= precomputed and not isinstance(self, ClassicalMDS)
        return tags

    def _scale(self, d: Dissimilarities) -> Embedding:
        raise NotImplementedError

    def _limit(self) -> Limit:
        raise NotImplementedError

    def _usable(self, values: Floats, reset: bool) -> Floats:
        """The metric's values as the method can take them."""
        return values

    def _table(self, X: Any) -> Dissimilarities:
        if self.metric == "precomputed":
            if getattr(X, "ndim", None) == 2:
                self._limit().check(X.shape[0])  # scikit-learn's checks would copy it
            table = as_dissimilarities(self._precomputed(X, reset=True), self._limit(), self._signed)
            self.n_features_in_ = len(table)
            return table
        features = self._features(X, reset=True)
        self._limit().check(len(features))
        self._measure = fit_metric(features, self.metric, self.metric_params or {})
        self._rows = self._measure.encode(features).copy()
        # A resampled frame repeats its index, which then names nothing.
        names = X.index if is_frame(X) and X.index.is_unique else None
        return adopted(
            self._usable(all_pairs(self._measure, self._rows), reset=True), checked_labels(names, len(features))
        )

    def _precomputed(self, X: Any, reset: bool) -> Any:
        if is_frame(X) or isinstance(X, Dissimilarities) or hasattr(X, "ids"):  # matched by label, not by position
            return validate_data(self, X, skip_check_array=True) if reset and is_frame(X) else X
        finite = "allow-nan" if self.__sklearn_tags__().input_tags.allow_nan else True
        X = self._array(X, reset, dtype=np.float64, ensure_all_finite=finite)
        if reset or not self._signed:
            check_non_negative(X.diagonal() if self._signed else X, type(self).__name__)
        return X


class ClassicalMDS(_Scaler):
    """`mdscore.classical_mds` as a transformer.

    After fitting, ``embedding_`` holds the coordinates, ``stress_`` their stress and ``result_`` the whole result.

    Parameters
    ----------
    metric, metric_params
        As in `mdscore.Dissimilarities.from_features`, or ``"precomputed"``.

    Examples
    --------
    >>> mdscore.estimators.ClassicalMDS(1).fit([[0, 0], [3, 4]]).transform([[6, 8]]).round(6)
    array([[-7.5]])
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        metric: Any = "euclidean",
        metric_params: dict[str, Any] | None = None,
        solver: str = "auto",
    ) -> None:
        self.n_components, self.metric, self.metric_params, self.solver = n_components, metric, metric_params, solver

    def _scale(self, d: Dissimilarities) -> Embedding:
        return classical_mds(d, self.n_components, self.solver)

    def _limit(self) -> Limit:
        return classical_limit(self.solver)

    def _usable(self, values: Floats, reset: bool) -> Floats:
        if metric_name(self.metric) != "gower":
            return values
        gaps = np.isnan(values)
        if reset:
            self._typical = np.sum(values, where=~gaps) / max(1, values.size - gaps.sum() - len(values))
        if gaps.any():
            warn(
                f"Row {first_marked(gaps)[0]} shares no known column with some fitted rows. Classical scaling needs "
                "every pair, so such pairs get the mean dissimilarity. MetricMDS leaves them out.",
                MDSWarning,
            )
            values[gaps] = self._typical
        return values


class MetricMDS(_Scaler):
    """`mdscore.metric_mds` as a transformer, like `ClassicalMDS`.

    Its ``transform`` and ``rng`` options are called ``disparities`` and ``random_state`` here.
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        metric: Any = "euclidean",
        metric_params: dict[str, Any] | None = None,
        weights: Any = None,
        disparities: str = "ratio",
        power: float = 1,
        n_init: int | None = None,
        max_iter: int = 2000,
        tol: float | None = None,
        random_state: Any = 0,
    ) -> None:
        self.n_components, self.metric, self.metric_params = n_components, metric, metric_params
        self.weights, self.disparities, self.power = weights, disparities, power
        self.n_init, self.max_iter, self.tol, self.random_state = n_init, max_iter, tol, random_state

    def _scale(self, d: Dissimilarities) -> Embedding:
        return metric_mds(d, self.n_components, self.weights, self.disparities, self.power, **_search_options(self))

    def _limit(self) -> Limit:
        return metric_limit(self.disparities, self.weights)


class NonmetricMDS(_Scaler):
    """`mdscore.nonmetric_mds` as a transformer, like `ClassicalMDS`. Its ``rng`` is called ``random_state`` here."""

    _signed = True

    def __init__(
        self,
        n_components: int = 2,
        *,
        metric: Any = "euclidean",
        metric_params: dict[str, Any] | None = None,
        ties: str = "primary",
        n_init: int | None = None,
        max_iter: int = 2000,
        tol: float | None = None,
        random_state: Any = 0,
    ) -> None:
        self.n_components, self.metric, self.metric_params, self.ties = n_components, metric, metric_params, ties
        self.n_init, self.max_iter, self.tol, self.random_state = n_init, max_iter, tol, random_state

    def _scale(self, d: Dissimilarities) -> Embedding:
        return nonmetric_mds(d, self.n_components, ties=self.ties, **_search_options(self))

    def _limit(self) -> Limit:
        return TRANSFORMED


class LandmarkMDS(_Mapper):
    """`mdscore.landmark_mds` as a transformer, like `ClassicalMDS`, for any number of rows, dense, sparse or in Dask.

    Its ``rng`` is called ``random_state`` here.

    Examples
    --------
    >>> from sklearn.feature_extraction.text import TfidfVectorizer
    >>> from sklearn.pipeline import make_pipeline
    >>> texts = ["red wine", "white wine", "red rose", "white rose"]
    >>> steps = TfidfVectorizer(), mdscore.estimators.LandmarkMDS(metric="cosine", method="metric")
    >>> make_pipeline(*steps).fit(texts).transform(["a rose is a rose"]).shape
    (1, 2)
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        method: str = "classical",
        metric: Any = "euclidean",
        metric_params: dict[str, Any] | None = None,
        n_landmarks: int | None = None,
        n_init: int | None = None,
        max_iter: int = 2000,
        tol: float | None = None,
        random_state: Any = 0,
    ) -> None:
        self.n_components, self.method, self.n_landmarks = n_components, method, n_landmarks
        self.metric, self.metric_params = metric, metric_params
        self.n_init, self.max_iter, self.tol, self.random_state = n_init, max_iter, tol, random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Scale the rows of X."""
        if self.metric == "precomputed":
            raise InputError("LandmarkMDS needs features. For a precomputed table, use ClassicalMDS or MetricMDS.")
        options = {"method": self.method, "n_landmarks": self.n_landmarks, **_search_options(self)}
        rows = self._rows(X, reset=True)
        result = landmark_mds(rows, self.n_components, self.metric, **options, **self.metric_params or {})
        self.n_iter_ = 1
        return self._keep(result, result.landmark_map)

    def transform(self, X: Any) -> Floats:
        """Place new rows in the fitted map."""
        check_is_fitted(self)
        return np.asarray(self.result_.project(self._rows(X, reset=False)))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = metric_name(self.metric) != "gower"
        return tags

    def _rows(self, X: Any, reset: bool) -> Any:
        if is_dask(X):
            return validate_data(self, X, reset=reset, skip_check_array=True)
        rows = self._features(X, reset, dtype="numeric", accept_sparse="csr")
        if is_frame(X) and not is_frame(rows):
            return type(X)(rows, index=X.index, columns=X.columns, copy=False)
        return rows


def _search_options(model: MetricMDS | NonmetricMDS | LandmarkMDS) -> dict[str, Any]:
    return {"n_init": model.n_init, "max_iter": model.max_iter, "tol": model.tol, "rng": model.random_state}

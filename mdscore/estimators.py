"""The methods as scikit-learn transformers. This module needs scikit-learn, from the ``sklearn`` extra."""

from collections.abc import Callable
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from ._base.arrays import Floats, is_frame
from ._base.limits import TABLE
from ._maps.embedding import Embedding
from ._methods.classical import classical_mds
from ._methods.flat import metric_mds, nonmetric_mds
from ._tables.dissimilarities import Dissimilarities
from ._tables.features import all_pairs, feature_table, fit_metric

__all__ = ["ClassicalMDS", "MetricMDS", "NonmetricMDS"]

_RENAMED = {"random_state": "rng", "disparities": "transform"}


class _Scaler(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    _method: ClassVar[Callable[..., Embedding]]
    metric: Any
    metric_params: dict[str, Any] | None

    def fit(self, X: Any, y: Any = None) -> Self:
        """Scale the rows of X, or X itself if the metric is ``"precomputed"``."""
        options = {_RENAMED.get(name, name): value for name, value in self.get_params().items()}
        del options["metric"], options["metric_params"]
        self.result_ = type(self)._method(self._table(X), **options)
        self.embedding_ = self.result_.coordinates.copy()
        self._n_features_out = self.result_.n_components
        if "max_iter" in options:
            self.n_iter_ = max(1, self.result_.n_iter)  # type: ignore[attr-defined]
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Floats:
        """Fit, and return the map."""
        return self.fit(X).embedding_.copy()

    def transform(self, X: Any) -> Floats:
        """Place new rows in the fitted map. If precomputed, X holds their dissimilarities to the fitted objects."""
        check_is_fitted(self)
        checked = self._checked(X, reset=False)
        if self.metric != "precomputed":
            checked = self._measure.between(self._measure.encode(checked), self._rows)
        return self.result_.project(checked)

    @property
    def stress_(self) -> float:
        """Kruskal's stress-1 of the map."""
        return self.result_.stress

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.metric == "precomputed"
        tags.input_tags.allow_nan = self.metric == "gower"
        return tags

    def _table(self, X: Any) -> Dissimilarities:
        if self.metric == "precomputed":
            table = X if is_frame(X) or isinstance(X, Dissimilarities) else None
            checked = self._checked(X, reset=True)
            return Dissimilarities(checked if table is None else table)
        checked = self._checked(X, reset=True)
        TABLE.check(len(checked))
        self._measure = fit_metric(checked, self.metric, self.metric_params or {})
        self._rows = self._measure.encode(checked).copy()
        return Dissimilarities._adopt(all_pairs(self._measure, self._rows), tuple(range(len(checked))))

    def _checked(self, X: Any, reset: bool) -> Any:
        if self.metric in ("gower", "great_circle"):  # these read the columns' types and names
            return feature_table(validate_data(self, X, reset=reset, skip_check_array=True))
        finite = "allow-nan" if self.metric == "precomputed" else True
        X = validate_data(
            self, X, reset=reset, dtype=np.float64, ensure_all_finite=finite, ensure_min_samples=1 + reset
        )
        if self.metric == "precomputed":
            check_non_negative(X, type(self).__name__)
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

    _method = staticmethod(classical_mds)

    def __init__(
        self,
        n_components: int = 2,
        *,
        metric: Any = "euclidean",
        metric_params: dict[str, Any] | None = None,
        solver: str = "auto",
    ) -> None:
        self.n_components, self.metric, self.metric_params, self.solver = n_components, metric, metric_params, solver


class MetricMDS(_Scaler):
    """`mdscore.metric_mds` as a transformer, like `ClassicalMDS`.

    Its ``transform`` and ``rng`` options are called ``disparities`` and ``random_state`` here.
    """

    _method = staticmethod(metric_mds)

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


class NonmetricMDS(_Scaler):
    """`mdscore.nonmetric_mds` as a transformer, like `ClassicalMDS`. Its ``rng`` is called ``random_state`` here."""

    _method = staticmethod(nonmetric_mds)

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

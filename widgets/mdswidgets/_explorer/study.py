"""What an `Explorer` holds: a table or a map, and what is known about its objects."""

import warnings
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from mdscore import Dissimilarities, Embedding, InputError, Map, MDSWarning
from mdscore._internal import as_dissimilarities, checked_labels, frame_by_label, label_key

from .._kit.outside import Labels


@dataclass(frozen=True, eq=False)
class Study:
    """Every change makes a new study, so that the last one can be brought back."""

    d: Dissimilarities | None = None
    given: Map | None = None  # a map that was fitted elsewhere
    features: Any = None  # what `d` was measured from, by `metric`
    metric: str | None = None
    metadata: Any = None  # in the objects' order, once there are objects

    @classmethod
    def of(cls, data: Any, signed: bool) -> Self:
        """From dissimilarities, a fitted map or None. Non-metric scaling can take `signed` values."""
        if hasattr(data, "coordinates") and not isinstance(data, Map):  # such as a Procrustes result
            data = Map(coordinates=data.coordinates, labels=checked_labels(data.labels, len(data.coordinates)))
        if isinstance(data, Map):
            return cls(data.dissimilarities if isinstance(data, Embedding) else None, given=data)
        return cls(None if data is None else as_dissimilarities(data, signed=signed))

    @classmethod
    def of_features(cls, features: Any, metric: str) -> Self:
        d = Dissimilarities.from_features(features, metric)
        return cls(d, features=features.copy() if hasattr(features, "copy") else features, metric=metric)

    @property
    def labels(self) -> Labels:
        source = self.given if self.d is None else self.d
        return () if source is None else source.labels

    @property
    def default_method(self) -> str:
        if self.given is not None:
            return "given"
        return "metric" if self.d is not None and np.isnan(self.d.values.max()) else "classical"

    def described_by(self, metadata: Any) -> Self:
        """With this metadata, which waits unmatched while there are no objects."""
        if metadata is not None and self.labels:
            matched = frame_by_label(metadata, self.labels, "The metadata")
            metadata = pd.DataFrame(matched).set_axis(pd.Index(self.labels, tupleize_cols=False)).copy()
        return replace(self, metadata=metadata)

    def succeeding(self, earlier: "Study") -> Self:
        """With the metadata of the study that it replaces, if that was waiting for it or is about the same objects."""
        if earlier.labels and not self.has_objects_of(earlier):
            return self
        try:
            return self.described_by(earlier.metadata)
        except InputError as error:
            warnings.warn(f"The table goes without the metadata. {error}", MDSWarning, stacklevel=4)
            return self

    def has_objects_of(self, other: "Study") -> bool:
        """Only names can tell: any two tables may number their objects alike."""
        names = set(map(label_key, self.labels))
        return names == set(map(label_key, other.labels)) and not all(name.isdecimal() for name in names)

    def with_cell(self, i: int, j: int, value: float) -> Self:
        """With one pair changed. Any features or fitted map no longer stand for the table, and are left behind."""
        assert self.d is not None
        values = np.array(self.d.values)
        values[i, j] = values[j, i] = value
        return type(self)(Dissimilarities(values, self.d.labels), metadata=self.metadata)

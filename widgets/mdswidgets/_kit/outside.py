"""What a widget is told about its objects besides their dissimilarities."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from mdscore import Embedding
from mdscore._internal import positions_of

Labels = Sequence[Hashable]
Fit = TypeVar("Fit", bound=Embedding)


class PerObject:
    """Groups, positions or the like. If they come in order, they stay with the first objects that they are used for.

    Otherwise new data of the same size would inherit them by position.
    """

    def __init__(self, given: Any) -> None:
        self.given = given
        self._first: Labels | None = None

    def of(self, labels: Labels, *, square: bool = False) -> Any:
        """The values, in a form that the matching rule can pair with these objects."""
        if self._first is None:
            self._first = labels
        has_labels = isinstance(self.given, Mapping | pd.Series | pd.DataFrame) or hasattr(self.given, "labels")
        if self.given is None or has_labels or self.are_for(labels):
            return self.given
        index = pd.Index(list(self._first), tupleize_cols=False)
        if np.ndim(self.given) == 1:
            return pd.Series(self.given, index=index)
        return pd.DataFrame(self.given, index=index, columns=index if square else None)

    def are_for(self, labels: Labels) -> bool:
        """Whether these are the first objects, in their first order."""
        return self._first is None or list(labels) == list(self._first)


def turned_to(fit: Fit, facing: PerObject) -> Fit:
    """The map turned to resemble the positions, if there are any."""
    return fit if facing.given is None else fit.aligned_to(facing.of(fit.labels))


def link_ends(links: Sequence[tuple[Hashable, Hashable]], labels: Labels) -> list[tuple[int, int]]:
    """The positions of the two objects that each link names."""
    ends = positions_of([end for first, second in links for end in (first, second)], labels, "The map").tolist()
    return list(zip(ends[::2], ends[1::2], strict=True))

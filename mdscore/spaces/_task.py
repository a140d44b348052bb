"""What a space is given when a table is to be mapped into it, and what it gives back."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from .._base.arrays import Floats, Indices
from .._base.runs import Outcome
from .._base.settings import Settings


@dataclass(frozen=True)
class Sizing:
    """For a space that the engine holds at size 1: its true size, if given, and the range that may be fitted."""

    given: float | None
    least: float
    most: float
    typical: float  # a first guess

    def nearest(self, best: Any) -> Any:
        """The sizes that are allowed, for these best ones."""
        return np.clip(best, self.least, self.most) if self.given is None else np.full(np.shape(best), self.given)


class Task(Protocol):
    """A table to map. Its targets are in multiples of `unit`."""

    @property
    def settings(self) -> Settings: ...

    @property
    def unit(self) -> float: ...

    @property
    def labels(self) -> Sequence[Hashable]: ...

    @property
    def in_order(self) -> Indices:
        """The objects in an order that does not change when the rows are shuffled."""

    @property
    def targets(self) -> Floats:
        """The square table, with a rough length for each pair that takes no part."""

    @property
    def weights(self) -> Floats: ...

    def given_coordinates(self, columns: int) -> Floats | None:
        """The user's own start, if there is one, in the table's units."""

    def search(self, sizing: Sizing | None = None, guesses: Callable[[], Iterable[Floats]] | None = None) -> Outcome:
        """Run the engine in the space. The best of the guesses stands in for the classical start."""

"""The record of a descent, and of a search among several."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import Floats

EXACT = 2e-8  # stress below this is round-off

SETTLED = "the stress stopped falling"
PERFECT = "the fit is exact"
OUT_OF_STEPS = "it reached max_iter"
STUCK = "no step downhill could be found"


@dataclass(frozen=True)
class Run:
    """Where a descent ended, the stress at its start and after each step, and why it stopped."""

    points: Floats
    history: Floats
    stopped: str
    iterates: Floats | None = None

    @property
    def stress(self) -> float:
        return float(self.history[-1])

    @property
    def steps(self) -> int:
        return len(self.history) - 1

    def followed_by(self, later: "Run") -> "Run":
        """This descent and one that began where it ended, as one."""
        iterates = None
        if self.iterates is not None and later.iterates is not None:
            iterates = np.concatenate([self.iterates[:-1], later.iterates])
        return Run(later.points, np.concatenate([self.history[:-1], later.history]), later.stopped, iterates)


@dataclass(frozen=True)
class Outcome:
    best: Run
    stresses: Floats  # where each start ended
    note: str = ""  # how the starts were chosen, if not at random


def agrees(stress: Any, best: float, share: float = 1e-4) -> Any:
    """Whether a stress is as low as the best, to within this share of it."""
    return stress <= best * (1 + share) + 1e-6

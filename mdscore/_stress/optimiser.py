"""L-BFGS on a batch of vectors at once. It knows nothing of tables or maps.

The members of a batch share every NumPy call but nothing else: each has its own curvature, step and end.
"""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Protocol

import numpy as np

from .._base.arrays import Floats, Indices

MEMORY = 6  # steps from which L-BFGS learns the curvature
# Where the function curves downwards L-BFGS overshoots. So a step is at most this multiple of the one before.
_REACH_AFTER_GAIN, _REACH_AFTER_LOSS = 2.0, 0.5


class Landscape(Protocol):
    """A function that is never negative. Vectors are the rows of a batch."""

    def __call__(self, vectors: Floats, members: Indices) -> tuple[Floats, Floats]:
        """The values and their gradients. `members` says which rows of the first batch these are."""

    def plain_step(self, gradients: Floats) -> Floats:
        """A fixed, positive semi-definite guess at the inverse curvature, applied to the gradients."""

    def first_lengths(self, vectors: Floats, steps: Floats) -> Floats:
        """By how much to multiply each plain step until some curvature is known."""


class End(IntEnum):
    NOT_YET, FLOOR, LEVEL, OUT_OF_STEPS = range(4)


@dataclass(frozen=True)
class Stopping:
    """When a member stops."""

    tol: float  # once two steps gain less than this share of its value
    floor: float  # once its value is below this
    most_steps: Indices  # for each member
    pace: float = 0.0  # once two steps gain less than this share of its lag behind the best
    rival: float = np.inf  # the best value known outside the batch
    noise: float = 1e-15  # once a step that fails had promised less than this share, which cannot be measured
    on_trust: bool = False  # also as soon as a plain step promises less than `tol`, for vectors already near their end


@dataclass(frozen=True)
class Path:
    """One member's descent. A step that went uphill is taken back, and so repeats the entry before it."""

    vector: Floats
    values: Floats
    outward_slopes: Floats  # the vector times its gradient, at each entry
    promise: float  # what one more plain step would gain, to first order
    end: End
    vectors: Floats | None


class _Curvature:
    """The last few steps s and changes of gradient y, in the compact form of Byrd, Nocedal and Schnabel (1994)."""

    def __init__(self, landscape: Landscape, scales: Floats, size: int, memory: int) -> None:
        self.plain_step, self.scales, self.memory, self.count = landscape.plain_step, scales, memory, 0
        self.s, self.y = np.zeros((2, len(scales), memory, size))
        self.products = np.zeros((len(scales), memory, 1))  # sᵀy
        self.inverse = np.zeros((len(scales), memory, memory))  # of the triangle of sᵢᵀyⱼ with i no later than j

    def step(self, gradients: Floats) -> Floats:
        """The inverse curvature times the gradients: the two-loop recursion, as matrix products."""
        if not self.count:
            return self.scales[:, None] * self.plain_step(gradients)
        first_loop = self.inverse @ (self.s @ gradients[:, :, None])
        middle = self.scales[:, None] * self.plain_step(gradients - (first_loop.mT @ self.y)[:, 0])
        second_loop = (self.products * first_loop - self.y @ middle[:, :, None]).mT @ self.inverse
        return middle + (second_loop @ self.s)[:, 0]

    def learn(self, s: Floats, y: Floats) -> None:
        """Replace the oldest pair. A step that met no upward curve teaches nothing."""
        slot, self.count = self.count % self.memory, self.count + 1
        self.s[:, slot], self.y[:, slot] = s, y
        overlaps = self.s @ y[:, :, None]
        products, bends = overlaps[:, slot, 0], np.vecdot(y, self.plain_step(y))
        curved = products > 1e-30 * bends + 1e-300
        reciprocals = curved / np.where(curved, products, 1)
        self.inverse[:, slot] = self.inverse[:, :, slot] = 0
        self.inverse[:, :, slot] = (self.inverse @ overlaps)[:, :, 0] * -reciprocals[:, None]
        self.inverse[:, slot, slot], self.products[:, slot, 0] = reciprocals, products
        np.divide(products, bends, out=self.scales, where=curved)

    def keep(self, members: Indices) -> None:
        self.scales, self.s, self.y = self.scales[members], self.s[members], self.y[members]
        self.products, self.inverse = self.products[members], self.inverse[members]


def minimise(
    landscape: Landscape,
    starts: Floats,
    stopping: Stopping,
    memory: int,
    keep_vectors: bool = False,
    on_step: Callable[[Floats], None] = lambda values: None,
) -> list[Path]:
    """Carry each row of `starts` downhill. With no `memory` every step is a plain one."""
    vectors, members, best = starts, np.arange(len(starts)), stopping.rival
    values, gradients = landscape(vectors, members)
    scales = landscape.first_lengths(vectors, landscape.plain_step(gradients))
    curvature = _Curvature(landscape, scales, starts.shape[1], memory)
    reaches, last_gains = np.full(len(starts), np.inf), np.full(len(starts), np.inf if memory else 0.0)
    most_steps = stopping.most_steps
    level, log = np.zeros(len(starts), bool), _Log(starts.shape, keep_vectors)
    for step in itertools.count():
        # 1. Take out the members that have arrived.
        log.record(members, vectors, values, gradients)
        on_step(values)
        if stopping.on_trust:
            level |= np.vecdot(gradients, landscape.plain_step(gradients)) <= stopping.tol * values
        done = level | (values < stopping.floor) | (most_steps <= step)
        if done.any():
            ends = np.where(values < stopping.floor, End.FLOOR, np.where(level, End.LEVEL, End.OUT_OF_STEPS))
            promises = np.vecdot(gradients[done], landscape.plain_step(gradients[done]))
            log.close(members[done], vectors[done], promises, ends[done])
            going = np.flatnonzero(~done)
            if not len(going):
                break
            members, vectors, values, gradients = members[going], vectors[going], values[going], gradients[going]
            reaches, last_gains, most_steps = reaches[going], last_gains[going], most_steps[going]
            curvature.keep(going)

        # 2. Try one step for each, and learn from it whether it is kept or not.
        steps = curvature.step(gradients)
        wanted = np.sqrt(np.vecdot(steps, steps)) + 1e-300
        lengths = np.minimum(wanted, reaches)
        steps *= (lengths / -wanted)[:, None]
        trials = vectors + steps
        new_values, new_gradients = landscape(trials, members)
        gains = values - new_values
        uphill = np.flatnonzero(~(gains >= 0))  # NaN too
        changes = new_gradients - gradients
        if memory:
            curvature.learn(steps, np.where(np.isfinite(changes), changes, 0) if len(uphill) else changes)

        # 3. See who has stopped gaining, and take back the steps that went uphill.
        best = min(best, values.min())
        level = gains + last_gains <= stopping.tol * values + stopping.pace * (values - best)
        reaches = lengths * (_REACH_AFTER_GAIN if memory else np.inf)
        if len(uphill):
            level[uphill] = ~(np.abs(np.vecdot(steps[uphill], gradients[uphill])) > stopping.noise * values[uphill])
            trials[uphill], new_values[uphill], new_gradients[uphill] = (
                vectors[uphill],
                values[uphill],
                gradients[uphill],
            )
            reaches[uphill], gains[uphill] = _REACH_AFTER_LOSS * lengths[uphill], last_gains[uphill]
        vectors, values, gradients = trials, new_values, new_gradients
        last_gains = gains if memory else last_gains
    return log.paths()


class _Log:
    """Each member's values, step by step."""

    def __init__(self, shape: tuple[int, ...], keep_vectors: bool) -> None:
        self.shape, self.keep_vectors = shape, keep_vectors
        self.entries: list[tuple[Indices, Floats, Floats, Floats | None]] = []
        self.endings: dict[int, tuple[Floats, float, int]] = {}

    def record(self, members: Indices, vectors: Floats, values: Floats, gradients: Floats) -> None:
        self.entries.append((members, values, np.vecdot(vectors, gradients), vectors if self.keep_vectors else None))

    def close(self, members: Indices, vectors: Floats, promises: Floats, ends: Indices) -> None:
        self.endings.update(
            zip(members.tolist(), zip(vectors, promises.tolist(), ends.tolist(), strict=True), strict=True)
        )

    def paths(self) -> list[Path]:
        members, values, slopes, vectors = zip(*self.entries, strict=True)
        owners = np.concatenate(members)
        by_owner, cuts = np.argsort(owners, kind="stable"), np.cumsum([0, *np.bincount(owners)]).tolist()
        all_values, all_slopes = np.concatenate(values)[by_owner], np.concatenate(slopes)[by_owner]
        all_vectors = np.concatenate(vectors)[by_owner] if self.keep_vectors else None
        paths = []
        for member, (vector, promise, end) in sorted(self.endings.items()):
            own = slice(cuts[member], cuts[member + 1])
            kept = None if all_vectors is None else all_vectors[own]
            paths.append(Path(vector, all_values[own], all_slopes[own], promise, End(end), kept))
        return paths

"""Building each widget, and one update that needs the kernel, on a small input and a large one."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import trimesh

import mdscore
import mdswidgets as w

from . import inputs
from .measure import Contender, Race, timed


def _table(n: int, seed: int) -> mdscore.Dissimilarities:
    return mdscore.Dissimilarities(inputs.table("Bray–Curtis", n, seed))


def _table_and_groups(n: int, seed: int) -> tuple[mdscore.Dissimilarities, list[str]]:
    return _table(n, seed), ["abc"[k % 3] for k in range(n)]


def _points(n: int, seed: int) -> pd.DataFrame:
    return pd.DataFrame(np.random.default_rng(seed).random((n, 2)))


def _surface(n: int, bend: float) -> mdscore.spaces.Mesh:
    ball = trimesh.creation.icosphere(round(np.log(n / 10) / np.log(4)))
    x, y, z = ball.vertices.T
    return mdscore.spaces.Mesh(
        np.column_stack([2 * x + y * y / 2, y + bend * x * x, z * (0.7 + x * y / 3)]), ball.faces
    )


# For each widget: its larger size, what it takes besides a table, and a trait that takes any number near 1.
_WIDGETS: dict[str, tuple[int, Callable[[int, int], tuple[Any, ...]] | None, str | None]] = {
    "ClassicalScaling": (1000, None, "constant"),
    "Comparison": (
        500,
        lambda n, seed: ({f"m = {m}": mdscore.classical_mds(_table(n, seed), m) for m in (2, 3)},),
        None,
    ),
    "Descent": (500, None, None),
    "DoubleCentering": (30, None, None),
    "DragStress": (150, None, None),
    "Explorer": (5000, None, None),
    "FalseNeighbors": (500, None, None),
    "Globe": (500, None, None),
    "GowerColumns": (500, lambda n, seed: (inputs.mixed_columns(n, np.random.default_rng(seed)).iloc[:, 3:],), None),
    "HeldOutPairs": (300, None, None),
    "LinkMap": (500, lambda n, seed: (mdscore.classical_mds(_table(n, seed)), 1 - _table(n, seed).values), None),
    "LocalMinima": (500, None, None),
    "MatchedSurfaces": (2562, lambda n, seed: (_surface(max(n, 160), 0), {0.2: _surface(max(n, 160), 0.2)}), None),
    "NoiseFloor": (200, None, None),
    "PoincareDisc": (200, None, None),
    "PowerMethod": (40, None, None),
    "RigidMotion": (12, lambda n, seed: (_points(n, seed),), "angle"),
    "ShepardDiagram": (2000, None, None),
    "ShuffledGroups": (500, _table_and_groups, None),
    "SimplexDrift": (500, None, "constant"),
    "StretchDistance": (500, lambda n, seed: (_table(n, seed), (0, 1)), None),
    "TruePositions": (500, lambda n, seed: (_table(n, seed), _points(n, seed)), "angle"),
    "TurnedAxes": (500, lambda n, seed: (_table(n, seed), _points(n, seed)), "angle"),
    "UnequalSpread": (200, _table_and_groups, "stretch"),
}


def races(seed: int, folder: Path) -> Iterator[Race]:
    for name, (large, _, _) in _WIDGETS.items():
        small = 162 if name == "MatchedSurfaces" else 12
        yield from (Race("widget", name, n, partial(_contenders, name, n, seed)) for n in sorted({small, large}))


def _contenders(name: str, n: int, seed: int) -> Mapping[str, Contender]:
    _, make_arguments, trait = _WIDGETS[name]
    arguments = make_arguments(n, seed) if make_arguments else (_table(n, seed),)
    build, steps = partial(getattr(w, name), *arguments), count(1)
    contenders = {"build": timed(lambda: repr(build()))}
    if trait:
        contenders["update"] = timed(lambda widget: setattr(widget, trait, 1 + next(steps) / 977), build)
    elif name == "Explorer":
        contenders["update"] = timed(lambda widget: setattr(widget, "n_components", 3), build, seconds=0)
    return contenders

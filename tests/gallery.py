"""One small instance of every widget, on labels that try to be markup."""

from functools import cache

import numpy as np
import pandas as pd
from helpers import cloud, distances
from surfaces import sheet_mesh

import mdscore
import mdswidgets as w

HOSTILE = ["<img src=x onerror=alert(1)>", "</ScRiPt><!--<script>", "$x^$", "=1+1", "a & b", "Zürich", "g", "h", "i"]
POINTS = pd.DataFrame(cloud(len(HOSTILE), 2, seed=3), index=HOSTILE)
TABLE = mdscore.Dissimilarities(distances(cloud(len(HOSTILE), 4, seed=3), "cityblock"), HOSTILE)
GROUPS = np.resize(HOSTILE[:3], len(HOSTILE))

GALLERY = {
    "ClassicalScaling": lambda: w.ClassicalScaling(TABLE, GROUPS),
    "Comparison": lambda: w.Comparison(
        {name: {a: mdscore.classical_mds(TABLE.shifted(a + k)) for a in (0, 5)} for k, name in enumerate(HOSTILE[:2])},
        GROUPS,
        links=[HOSTILE[:2]],
        slider=HOSTILE[2],
    ),
    "FalseNeighbors": lambda: w.FalseNeighbors(TABLE, GROUPS, k=3),
    "HeldOutPairs": lambda: w.HeldOutPairs(
        mdscore.Dissimilarities(distances(cloud(12, 4), "cityblock"), [*HOSTILE, *"jkl"]), max_components=3
    ),
    "NoiseFloor": lambda: w.NoiseFloor(TABLE),
    "TurnedAxes": lambda: w.TurnedAxes(TABLE, POINTS.set_axis(HOSTILE[:2], axis=1), GROUPS),
    "ShuffledGroups": lambda: w.ShuffledGroups(TABLE, GROUPS),
    "UnequalSpread": lambda: w.UnequalSpread(TABLE, GROUPS),
    "DoubleCentering": lambda: w.DoubleCentering(TABLE),
    "Descent": lambda: w.Descent(TABLE, groups=GROUPS),
    "DragStress": lambda: w.DragStress(TABLE, GROUPS),
    "GowerColumns": lambda: w.GowerColumns(POINTS.assign(**{HOSTILE[0]: GROUPS})),
    "LocalMinima": lambda: w.LocalMinima(TABLE, n_starts=20),
    "ShepardDiagram": lambda: w.ShepardDiagram(TABLE, GROUPS),
    "Explorer": lambda: w.Explorer(TABLE, POINTS.assign(**{HOSTILE[1]: GROUPS}), color=HOSTILE[1]),
    "Globe": lambda: w.Globe(TABLE, GROUPS),
    "MatchedSurfaces": lambda: w.MatchedSurfaces(
        sheet_mesh(120, 0), {b: sheet_mesh(150, b) for b in (0.5, 1, 2)}, n_samples=12
    ),
    "PoincareDisc": lambda: w.PoincareDisc(TABLE, GROUPS),
    "LinkMap": lambda: w.LinkMap(mdscore.classical_mds(TABLE), TABLE.values, GROUPS),
    "PowerMethod": lambda: w.PowerMethod(TABLE),
    "Quiz": lambda: w.Quiz({"Which?": [(HOSTILE[0], True, HOSTILE[1]), ("No", False, "Because.")]}),
    "RigidMotion": lambda: w.RigidMotion(POINTS),
    "SimplexDrift": lambda: w.SimplexDrift(TABLE),
    "StretchDistance": lambda: w.StretchDistance(TABLE, HOSTILE[:2]),
    "TruePositions": lambda: w.TruePositions(TABLE, POINTS),
}


@cache
def widget(name):
    """An instance that tests share, and so must not change."""
    return GALLERY[name]()

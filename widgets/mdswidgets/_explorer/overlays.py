"""What an `Explorer` draws over a map from its metadata: outlines of groups, their test, and arrows."""

from contextlib import suppress
from itertools import combinations

import numpy as np
import pandas as pd

from mdscore import Dissimilarities, InputError, Map, permanova
from mdscore._internal import Floats

from .._kit.drawing import compact, outlines, plane
from .._kit.groups import legend_column
from .._kit.scenes import Arrow, Groups, Outline
from .._kit.variables import FEWEST_FOR_ARROW, fitted_tips, measured
from .messages import Overlays
from .study import Study

OUTLINES = ["none", "hull", "ellipse"]
_MOST_ARROWS, _MOST_PREPARED = 8, 12


class Overlayer:
    """Works out each overlay of one study once, when it is first wanted. `explorer/overlays.js` uses the same keys."""

    def __init__(self, study: Study, colourings: dict[str, Groups]) -> None:
        self._study, self._colourings = study, colourings
        self._made: Overlays = {"outlines": {}, "verdicts": {}, "arrows": {}}

    @property
    def made(self) -> Overlays:
        """A copy, so that a trait sees that it has changed."""
        made = self._made
        return {"outlines": {**made["outlines"]}, "verdicts": {**made["verdicts"]}, "arrows": {**made["arrows"]}}

    def add_outlines(self, fit: Map, key: str, color: str | None, kind: str) -> None:
        if kind == "none" or color not in self._colourings:
            return
        groups, wanted = self._colourings[color], f"{key}|{kind}|{color}"
        if color not in self._made["verdicts"]:
            self._made["verdicts"][color] = _verdict(self._study.d, groups)
        if wanted not in self._made["outlines"]:
            self._made["outlines"][wanted] = _outlines_by_axes(fit.coordinates, groups, kind)

    def add_arrows(self, fit: Map, key: str) -> None:
        if key not in self._made["arrows"]:
            self._made["arrows"][key] = _arrows(fit.coordinates, pd.DataFrame(self._study.metadata))

    def prepare(self, fit: Map, key: str, shown: str | None) -> None:
        """For a page with no kernel. To keep it light, only the first columns and the one `shown` get outlines."""
        self.add_arrows(fit, key)
        for color in [*list(self._colourings)[:_MOST_PREPARED], shown]:
            for kind in OUTLINES:
                self.add_outlines(fit, key, color, kind)


def _outlines_by_axes(points: Floats, groups: Groups, kind: str) -> dict[str, list[Outline]]:
    points, codes = plane(points) if points.shape[1] < 2 else points, np.array(groups["codes"])
    pairs = combinations(range(points.shape[1]), 2)
    return {f"{a + 1},{b + 1}": outlines(points[:, [a, b]], codes, kind) for a, b in pairs}


def _verdict(d: Dissimilarities | None, groups: Groups) -> str:
    """PERMANOVA of the legend's groups, on the whole table and not on the map."""
    if d is None:
        return "This map has no table behind it, so its groups cannot be tested."
    column = legend_column(groups, d.labels).dropna()
    try:
        table = permanova(d if len(column) == len(d) else d.subset(column.index), column)
    except InputError as error:
        return f"No PERMANOVA. {str(error).split('. ')[0].rstrip('.')}."  # the rest is advice for Python
    test, known = table.iloc[0], "" if len(column) == len(d) else f", among the {len(column):,} objects with a value"
    verdict = (
        f"PERMANOVA of the {column.nunique()} groups{known}: F = {test['F']:.2f}, R² = {test['r2']:.2f}, "
        f"p = {test['p']:.3f}."
    )
    cautions = [note.replace(" See mdscore.dispersion_test.", "") for note in table.attrs["notes"][1:]]
    return " ".join([verdict, *cautions])


def _arrows(points: Floats, metadata: pd.DataFrame) -> list[Arrow]:
    """The best-fitting variables, on all the axes."""
    tips, centre = {}, points.mean(axis=0)
    for name, column in metadata.items():
        with suppress(InputError):  # one column of numbers mixed with words must not cost the others
            columns = measured(column.to_frame(), max(FEWEST_FOR_ARROW, points.shape[1] + 2))
            if not columns.empty:
                tips[str(name)] = fitted_tips(points, columns)[0]
    longest = sorted(tips, key=lambda name: -np.linalg.norm(tips[name] - centre))[:_MOST_ARROWS]
    ends = {name: compact([centre, tips[name]], 6) for name in longest}
    return [{"name": name, "tail": tail, "to": tip} for name, (tail, tip) in ends.items()]

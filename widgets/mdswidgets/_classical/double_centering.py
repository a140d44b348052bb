from typing import Any, NamedTuple

import numpy as np
import traitlets

from mdscore import Dissimilarities, double_center
from mdscore._internal import Floats

from .._kit.controls import buttons
from .._kit.drawing import matrix
from .._kit.outside import Labels
from .._kit.scenes import (
    Frame,
)
from .._kit.series import Plan, Series
from .._kit.text import decimals_for, short


class _State(NamedTuple):
    labels: Labels
    steps: list[tuple[str, Floats, str]]  # each one's name, entries and caption


class DoubleCentering(Series[_State]):
    """Double centring of a small table, one operation at a time.

    The trait ``step`` runs from 0, the table itself, to 5, the matrix G.

    Parameters
    ----------
    d
        Dissimilarities of up to 30 objects.
    """

    _most_objects = 30
    step = traitlets.Int(0, min=0, max=5).tag(sync=True)

    def __init__(self, d: Any) -> None:
        super().__init__(d)

    def _plan(self, d: Dissimilarities) -> Plan[_State]:
        gram, squares = double_center(d), np.square(d.values)
        means = squares.mean(axis=1)
        both = squares - means[:, None] - means
        steps = [
            ("Table", d.values, "The dissimilarities, with the mean of each row and column."),
            ("Square", squares, "Each entry squared. The means at the edge are what the next steps take away."),
            ("− row means", squares - means[:, None], "Each row has lost its mean, so every row averages zero."),
            (
                "− column means",
                both,
                "Each column has lost the mean that it had among the squares. The grand mean was in both "
                f"subtractions, so every row and column now averages {short(-means.mean())}.",
            ),
            ("+ grand mean", both + means.mean(), "With the grand mean put back, rows and columns all average zero."),
            ("× −½", gram, "This is G. For true distances, entry (i, j) is the inner product of centred points."),
        ]
        options = {name: step for step, (name, _, _) in enumerate(steps)}
        return Plan(
            "Double centring step by step",
            _State(d.labels, steps),
            {"step": range(len(steps))},
            [buttons("Step", "step", options)],
        )

    def _frame(self, state: _State, step: int) -> Frame:
        name, entries, caption = state.steps[step]
        framed = np.column_stack([entries, entries.mean(axis=1)])
        framed = np.vstack([framed, framed.mean(axis=0)])
        names, largest = [*state.labels, "mean"], np.abs(entries).max()
        table = matrix(f"Step {step}: {name}", framed, names, names, decimals_for(3 * largest, digits=3))
        for row in table["shades"]:  # the means are not tinted
            row[-1] = None
        table["shades"][-1] = [None] * len(names)
        return {"matrices": [table], "caption": caption}

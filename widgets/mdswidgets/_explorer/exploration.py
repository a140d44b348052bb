"""The maps of one table that an `Explorer` has asked for, and how each is drawn."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from mdscore import ClassicalEmbedding, Dissimilarities, Embedding, IterativeEmbedding, MDSWarning
from mdscore._internal import METHODS, smallest, spans, without_self

from .._kit.drawing import coded_groups, compact, curve, shepard_diagram, spectrum_bars
from .._kit.text import mu, percent, short

Choice = tuple[str, int, str]  # method, number of axes, correction

MISFIT = "share of stress (%)"
_NEIGHBOURS = 5
_LARGEST_SPECTRUM = 1500


class Exploration:
    """Fits each choice once."""

    def __init__(self, d: Dissimilarities) -> None:
        self.d = d
        self._fits: dict[Choice, tuple[Embedding, dict[str, Any]]] = {}

    def embedding(self, choice: Choice) -> Embedding:
        return self._fitted(choice)[0]

    def drawing(self, choice: Choice) -> dict[str, Any]:
        """What the browser needs: a few numbers per object and a sample of the pairs, never the table."""
        return self._fitted(choice)[1]

    def neighbours(self) -> list[list[int]]:
        found: list[list[int]] = []
        for rows in spans(len(self.d), 256):
            block = without_self(self.d.values[rows], rows)
            nearest = smallest(block, min(_NEIGHBOURS, len(self.d) - 1))
            found += [columns[np.isfinite(row[columns])].tolist() for row, columns in zip(block, nearest, strict=True)]
        return found

    def _fitted(self, choice: Choice) -> tuple[Embedding, dict[str, Any]]:
        method, m, correction = choice = (choice[0], choice[1], choice[2] if choice[0] == "classical" else "none")
        if choice not in self._fits:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", MDSWarning)
                table = self.d if correction == "none" else self.d.corrected(correction)
                fit = METHODS[method](table, m, **({} if method == "classical" else {"progress": False}))
            drawing = {"key": ",".join(map(str, choice)), "warning": " ".join(str(each.message) for each in caught)}
            self._fits[choice] = fit, drawing | _drawn(fit)
        return self._fits[choice]


def _drawn(fit: Embedding) -> dict[str, Any]:
    drawing = {
        "points": compact(fit.coordinates, 8),
        "shepard": shepard_diagram(fit),
        "misfit": coded_groups(pd.Series(compact(100 * fit.point_stress, 3), name=MISFIT)),
    }
    summary = f"Stress {fit.stress:.4f}."
    if isinstance(fit, IterativeEmbedding):
        steps = curve(range(len(fit.history)), fit.history, dots=fit.n_iter < 15)
        drawing["curve"] = {"xLabel": "step of the best descent", "yLabel": "stress", "zero": True, "lines": [steps]}
        summary += f" {fit.n_agreeing} of {fit.n_starts} starts reached this fit."
    elif isinstance(fit, ClassicalEmbedding):
        drawing["bars"] = spectrum_bars(fit) if len(fit.labels) <= _LARGEST_SPECTRUM else _kept_bars(fit)
        summary += f" The axes carry {percent(fit.trace_share.sum())} of the trace."
    return drawing | {"summary": summary}


def _kept_bars(fit: ClassicalEmbedding) -> dict[str, Any]:
    pairs = enumerate(zip(fit.eigenvalues, fit.trace_share.tolist(), strict=True))
    rows = [[mu(k), share, short(value), percent(share)] for k, (value, share) in pairs]
    return {"title": "Kept eigenvalues of G; share of trace", "rows": rows}

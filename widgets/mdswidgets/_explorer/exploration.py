"""The maps of one table that an `Explorer` has asked for, and how each is drawn."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from mdscore import ClassicalEmbedding, Dissimilarities, Embedding, InputError, IterativeEmbedding, Map, MDSWarning
from mdscore._internal import METHODS, added_constant, axis_shares, headline, one_blas_thread, spans, without_self

from .._kit.drawing import compact, curve, nearest_known, shepard_diagram, spectrum_bars
from .._kit.groups import coded_groups
from .._kit.scenes import Bars
from .._kit.text import percent, short, significant
from .loading import in_words_of_controls
from .messages import DrawnFit, Misfit

MISFIT = "share of stress (%)"
_NEIGHBOURS = 5
_LARGEST_SPECTRUM = 1500
_CORRECTION_NOTES = {
    "triangle": "The triangle correction adds {} to every dissimilarity.",
    "cailliez": "Cailliez's correction adds {} to every dissimilarity.",
    "lingoes": "Lingoes' correction adds 2 × {} to every squared dissimilarity.",
}


class Choice(NamedTuple):
    method: str
    n_components: int
    correction: str

    @property
    def key(self) -> str:
        """The same for all choices that give the same map. `keyOf` in ``explorer/settings.js`` agrees with it."""
        if self.method == "given":
            return "given"
        return f"{self.method},{self.n_components},{self.correction if self.method == 'classical' else 'none'}"


class Fitted(NamedTuple):
    map: Map
    drawn: DrawnFit  # a few numbers per object and a sample of the pairs, never the table


@contextmanager
def noted_warnings() -> Iterator[list[str]]:
    """Collect mdscore's warnings, to show them in the widget. The list is filled on leaving."""
    notes: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", MDSWarning)
        yield notes
    notes += [str(each.message) for each in caught if issubclass(each.category, MDSWarning)]


class Exploration:
    """Fits each choice once."""

    def __init__(self, d: Dissimilarities | None, given: Map | None) -> None:
        self.d, self.given = d, given
        self._fits: dict[str, Fitted] = {}
        self._corrected: dict[str, Dissimilarities] = {}

    def fitted(self, choice: Choice) -> Fitted:
        if choice.key not in self._fits:
            with noted_warnings() as notes:
                fit = self._fit(choice)
            self._fits[choice.key] = Fitted(fit, self._draw(fit, choice, in_words_of_controls(" ".join(notes))))
        return self._fits[choice.key]

    @cached_property
    def neighbours(self) -> list[list[int]]:
        """Each object's nearest in the table."""
        if self.d is None:
            return []
        blocks = (without_self(self.d.values[rows], rows) for rows in spans(len(self.d), 256))
        return [row for block in blocks for row in nearest_known(block, min(_NEIGHBOURS, len(self.d) - 1))]

    def _fit(self, choice: Choice) -> Map:
        method, m, correction = choice
        if method == "given":
            if self.given is None:
                raise InputError("The method 'given' shows a fitted map, but the Explorer was given a table.")
            return self.given
        if self.d is None:
            raise InputError("This map has no table behind it, so it cannot be fitted again.")
        if method != "classical" or correction == "none":
            return METHODS[method](self.d, m, progress=False)
        if correction not in self._corrected:
            self._corrected[correction] = self.d.corrected(correction)
        return METHODS[method](self._corrected[correction], m, progress=False)

    @one_blas_thread()  # threads woken for these short sums would spin through the next fit
    def _draw(self, fit: Map, choice: Choice, warning: str) -> DrawnFit:
        names = [f"MDS{axis + 1}" for axis in range(fit.n_components)]
        drawn: DrawnFit = {
            "key": choice.key,
            "points": compact(fit.coordinates, 8),
            "axisNames": names,
            "summary": "",
            "warning": warning,
        }
        sentences = [f"{headline(fit)}."] if choice.method == "given" else []
        if isinstance(fit, Embedding):
            drawn["misfit"] = _misfit(fit)
            sentences.append(f"Stress {fit.stress:.4f}.")
        if isinstance(fit, IterativeEmbedding):
            steps = curve(range(len(fit.history)), fit.history, dots=fit.n_iter < 15)
            drawn["curve"] = {"xLabel": "step of the best descent", "yLabel": "stress", "zero": True, "lines": [steps]}
            sentences.append(f"{fit.n_agreeing} of {fit.n_starts} starts reached this fit.")
        if isinstance(fit, ClassicalEmbedding):
            shares, whole = axis_shares(fit)
            drawn["axisNames"] = [f"{name} ({percent(shares[k])} of the {whole})" for k, name in enumerate(names)]
            drawn["bars"] = _bars(fit, shares.tolist(), whole)
            carry = "axis carries" if fit.n_components == 1 else "axes carry"
            sentences.append(f"The {carry} {percent(shares.sum())} of the {whole}.")
            if choice.method == "classical" and choice.correction != "none":
                self._mark_as_corrected(drawn["misfit"])
                constant = added_constant(fit.dissimilarities)
                sentences.append(_CORRECTION_NOTES[choice.correction].format(short(constant, 6)))
        drawn["summary"] = " ".join(sentences)
        return drawn

    def _mark_as_corrected(self, misfit: Misfit) -> None:
        assert self.d is not None
        shepard = misfit["shepard"]
        shepard["chart"]["xLabel"] = f"corrected {shepard['chart']['xLabel']}"
        misfit["uncorrected"] = compact(self.d.values[shepard["first"], shepard["second"]])


def _misfit(fit: Embedding) -> Misfit:
    shares = [significant(100 * share, 4) for share in fit.point_stress.tolist()]
    return {"shepard": shepard_diagram(fit), "shares": shares, "groups": coded_groups(pd.Series(shares, name=MISFIT))}


def _bars(fit: ClassicalEmbedding, shares: list[float], whole: str) -> Bars:
    if len(fit.labels) <= _LARGEST_SPECTRUM or whole == "positive eigenvalues":  # then it has been paid for
        return spectrum_bars(fit, of_positive=True)
    return {
        "title": f"Each axis's share of the {whole}",
        "rows": [(f"MDS{axis}", share, percent(share)) for axis, share in enumerate(shares, 1)],
    }

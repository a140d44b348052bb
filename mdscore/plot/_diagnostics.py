"""Plots that judge a fit."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from .._base.errors import InputError
from .._maps.embedding import Embedding
from .._maps.shepard import transform_line
from .._methods.classical import ClassicalEmbedding
from .._methods.landmarks import LandmarkEmbedding
from ._style import COLOURS, axes_or_new

_MOST_DOTS = 50_000


def spectrum(fit: ClassicalEmbedding, *, ax: Axes | None = None) -> Axes:
    """All the eigenvalues of a classical map as shares of the positive ones: kept, left out and negative."""
    if not isinstance(fit, ClassicalEmbedding):
        raise InputError("Only a classical map has a spectrum. For this one, plot stress_by_dimension.")
    ax, shares = axes_or_new(ax), 100 * fit.spectrum_share / np.maximum(fit.spectrum_share, 0).sum()
    ranks = np.arange(1, len(shares) + 1)
    kept = (ranks <= fit.n_components) & (shares > 0)
    kinds = [
        ("kept", kept, COLOURS[0]),
        ("left out", ~kept & (shares > 0), "0.65"),
        ("negative", shares < 0, COLOURS[1]),
    ]
    for name, chosen, colour in kinds:
        if chosen.any():
            ax.vlines(
                ranks[chosen], 0, shares[chosen], colour, linewidth=np.clip(200 / len(ranks), 1.5, 14), label=name
            )
    ax.axhline(0, color="0.3", linewidth=0.8)
    ax.set(xlabel="Eigenvalue", ylabel="Share of the positive eigenvalues (%)")
    return _finish(ax, whole_numbers=True)


def shepard(fit: Embedding | LandmarkEmbedding, *, ax: Axes | None = None) -> Axes:
    """Map distance against dissimilarity, with the fitted transform. Past 50,000 pairs the dots are a sample."""
    ax, pair_fit = axes_or_new(ax), fit._pair_fit()
    used = np.flatnonzero(~np.isnan(pair_fit.disparities))
    if len(used) > _MOST_DOTS:
        used = np.random.default_rng(0).choice(used, _MOST_DOTS, replace=False)
    if isinstance(fit, LandmarkEmbedding):
        d, ordinal = fit._sample.dissimilarities[used], fit.method == "nonmetric"
    else:
        d, ordinal = fit.dissimilarities.condensed()[used], fit._ordinal
    many = len(used) > 2000
    style: dict[str, Any] = {
        "s": 3 if many else 12,
        "alpha": 0.2 if many else 0.55,
        "linewidths": 0,
        "rasterized": many,
    }
    ax.scatter(d, pair_fit.distances[used] * pair_fit.unit, color=COLOURS[0], **style)
    line = transform_line(d, pair_fit.disparities[used] * pair_fit.unit, steps=ordinal)
    ax.plot(*line, color=COLOURS[1], label=f"fit, stress {fit.stress:.3f}")
    ax.set(xlabel="Dissimilarity", ylabel="Map distance")
    return _finish(ax)


def stress_by_dimension(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """The result of `mdscore.stress_by_dimension`: the data's curve beside the band of the shuffles."""
    ax = axes_or_new(ax)
    ax.fill_between(table.index, table["shuffled_low"], table["shuffled_high"], color="0.5", alpha=0.25, linewidth=0)
    ax.plot(table.index, table["shuffled"], "s--", color="0.45", label="shuffled")
    ax.plot(table.index, table["stress"], "o-", color=COLOURS[0], label="data")
    ax.set(xlabel="Dimensions", ylabel="Stress-1", ylim=(0, None))
    return _finish(ax, whole_numbers=True)


def _finish(ax: Axes, whole_numbers: bool = False) -> Axes:
    if whole_numbers:
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(frameon=False)
    return ax

import io
import re
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from gallery import GROUPS, HOSTILE, POINTS, TABLE
from helpers import distances
from matplotlib.text import Text
from numpy.testing import assert_allclose

import mdscore
from mdscore import plot


def test_the_map_has_equal_aspect_and_every_label_clear_of_the_rest(eurodist):
    fit = mdscore.classical_mds(eurodist)
    ax = plot.map(fit, links=[("Paris", "Rome")])
    ax.figure.draw_without_rendering()
    assert ax.get_aspect() == 1
    assert all(text.get_visible() for text in ax.texts)
    assert_allclose(ax.collections[0].get_offsets(), fit.coordinates)
    assert_allclose(ax.collections[1].get_segments()[0], fit.to_frame().loc[["Paris", "Rome"]])
    assert sorted(text.get_text() for text in ax.texts) == sorted(eurodist.labels)
    assert not any(a.overlaps(b) for a, b in combinations([Text.get_window_extent(text) for text in ax.texts], 2))


def test_labels_groups_and_arrows_stay_text():
    fit = mdscore.classical_mds(TABLE)
    ax = plot.map(fit, GROUPS, arrows=fit.fit_variables(POINTS.set_axis(["$a^$", "b"], axis=1)))
    with plt.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(saved := io.StringIO(), format="svg")
    assert saved.getvalue().count(f">{HOSTILE[2]}<") == 2
    assert ">$a^$<" in saved.getvalue()


def test_values_get_a_colour_bar_and_gaps_a_legend(dogs):
    ax = plot.map(mdscore.classical_mds(dogs, 1), [1, 2, 3, 4, 5, np.nan])
    assert len(ax.figure.axes) == 2
    assert [text.get_text() for text in ax.get_legend().texts] == ["no value"]


def test_the_diagnostic_plots_draw_their_numbers(dogs, eurodist):
    _, (first, second, third) = plt.subplots(1, 3)
    plot.spectrum(mdscore.classical_mds(dogs), ax=first)
    assert_allclose(
        [bar[1, 1] for bars in first.collections for bar in bars.get_segments()],
        [69.8, 24.1, 5.8, 0.2, -3.4],
        atol=0.05,
    )
    fit = mdscore.nonmetric_mds(eurodist, n_init=1)
    plot.shepard(fit, ax=second)
    assert_allclose(np.unique(second.lines[0].get_ydata()), np.unique(fit.pairs()["disparity"]))
    table = mdscore.stress_by_dimension(dogs, "classical")
    assert_allclose(plot.stress_by_dimension(table, ax=third).lines[1].get_ydata(), table["stress"])


def test_an_axis_has_the_share_that_scikit_bio_gives(dune):
    fit = mdscore.classical_mds(dune)
    assert plot.map(fit, labels=False).get_xlabel() == "MDS1 (37.4% of the positive eigenvalues)"
    assert plot.map(fit.rotated(90), labels=False).get_ylabel() == "MDS2 (37.4% of the positive eigenvalues)"
    assert "share of the positive eigenvalues  37.4% + 22.3%" in repr(fit)


@pytest.mark.parametrize(("n", "whole"), [(30, "positive eigenvalues"), (2501, "squared eigenvalues")])
def test_no_share_passes_the_whole(n, whole):
    fit = mdscore.classical_mds(distances(np.linspace(0, 1, n)[:, None]) ** 3, 1)
    share, name = re.fullmatch(r"MDS1 \((.*)% of the (.*)\)", plot.map(fit, labels=False).get_xlabel()).groups()
    assert fit.trace_share[0] > 1
    assert (50 < float(share) <= 100, name) == (True, whole)


def test_groups_keep_their_colours_in_any_order_and_subset(dune):
    def colours(groups):
        fit = mdscore.classical_mds(dune.to_frame().loc[groups.index, groups.index])
        legend = plot.map(fit, groups, labels=False).get_legend()
        return {t.get_text(): tuple(h.get_color()) for t, h in zip(legend.texts, legend.legend_handles, strict=True)}

    groups = mdscore.datasets.dune_environment()["Management"]
    assert colours(groups.astype(str)) == colours(groups.astype(str)[::-1])
    assert colours(groups[groups != "BF"]).items() < colours(groups).items()


def test_dates_get_a_colour_bar(dune):
    ax = plot.map(mdscore.classical_mds(dune), pd.date_range("2020", periods=20, freq="YS"), labels=False)
    ax.figure.draw_without_rendering()
    assert all(2020 <= int(text.get_text()) <= 2040 for text in ax.figure.axes[1].get_yticklabels())


def test_any_coordinates_can_be_drawn():
    moved = mdscore.procrustes(POINTS, 2 * POINTS)
    for fit, expected in [(POINTS, POINTS), (POINTS.reset_index(), POINTS), (moved, 2 * POINTS)]:
        assert_allclose(plot.map(fit, labels=False).collections[0].get_offsets(), expected)
    with pytest.raises(mdscore.InputError, match="different axes"):
        plot.map(mdscore.classical_mds(TABLE, 3), axes=(1, 1))


def test_a_crowd_is_thinned_but_keeps_its_outliers_and_its_mix_of_groups():
    points = np.random.default_rng(0).normal(size=(60_000, 2))
    points[7] = 30
    ax = mdscore.plot.map(mdscore.landmark_mds(points), ["a"] * 45_000 + ["b"] * 15_000)
    dots = ax.collections[0]
    colours = dots.get_facecolor()[:, :3]
    assert len(colours) < 6000
    assert np.linalg.norm(dots.get_offsets(), axis=1).max() > 40
    assert sorted(np.unique(colours, axis=0, return_counts=True)[1] / len(colours)) == pytest.approx(
        [0.25, 0.75], abs=0.03
    )
    assert [text.get_text() for text in ax.get_legend().texts] == ["a", "b"]


def test_a_landmark_map_has_a_shepard_diagram():
    fit = mdscore.landmark_mds(np.random.default_rng(0).normal(size=(900, 4)), method="nonmetric", n_landmarks=50)
    ax = mdscore.plot.shepard(fit)
    assert ax.get_legend().texts[0].get_text() == f"fit, stress {fit.stress:.3f}"
    assert (np.diff(ax.lines[0].get_ydata()) >= 0).all()

"""The layers of a map, and how it sits in a larger figure."""

import io
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.contour import ContourSet
from matplotlib.quiver import Quiver
from matplotlib.text import Text
from numpy.testing import assert_allclose
from scipy.sparse import csr_array

import mdscore
from mdscore import plot

COUNTS, SITES = mdscore.datasets.dune(), mdscore.datasets.dune_environment()
GROUPS = SITES["Management"]


@pytest.fixture(scope="module")
def fit():
    return mdscore.nonmetric_mds(mdscore.Dissimilarities.from_features(COUNTS, "braycurtis"))


def legend_of(ax):
    return [text.get_text() for text in ax.get_legend().texts if text.get_text()]


def note_of(ax):
    return ax.artists[-1].txt.get_text()


def test_outlines_surround_their_own_groups_in_their_colours(fit):
    palette = {"BF": "#ff0000", "HF": "#00ff00", "NM": "#0000ff", "SF": "#000000"}
    ax = plot.map(fit, GROUPS[::-1], outline=["ellipse", "spider"], palette=palette)
    centroids = fit.to_frame().groupby(GROUPS, observed=True).mean()
    assert [to_hex(patch.get_edgecolor()) for patch in ax.patches] == list(palette.values())
    assert_allclose([patch.get_xy()[:-1].mean(axis=0) for patch in ax.patches], centroids)
    assert_allclose(np.array(ax.collections[-1].get_segments())[:, 1], centroids.loc[GROUPS])
    assert note_of(ax) == "stress 0.118"


def test_groups_may_be_numbered_and_small_ones_are_named(fit):
    with pytest.warns(mdscore.MDSWarning, match="none for '7'"):
        ax = plot.map(fit, pd.array([1] * 9 + [2] * 9 + [7, None]), outline="confidence")
    assert legend_of(ax) == ["1", "2", "7", "no value"]


def test_each_object_has_its_own_shape_and_size(fit):
    ax = plot.map(fit, GROUPS, shape=SITES["Use"], size=SITES["A1"])
    places = {tuple(point): label for label, point in zip(fit.labels, fit.coordinates, strict=True)}
    drawn = [SITES.loc[[places[tuple(point)] for point in dots.get_offsets()]] for dots in ax.collections]
    assert [part["Use"].nunique() for part in drawn] == [1, 1, 1]
    sizes = np.concatenate([dots.get_sizes() for dots in ax.collections])
    assert np.corrcoef(sizes, pd.concat(drawn)["A1"])[0, 1] == pytest.approx(1)
    assert legend_of(ax) == ["BF", "HF", "NM", "SF", "Use", "Hayfield", "Haypastu", "Pasture", "A1", "5", "7.5", "10"]


def test_the_species_labelled_are_those_that_follow_the_map(fit):
    right = fit.to_frame()["MDS1"] > 0.3
    counts = pd.DataFrame({"nowhere": 0, "everywhere": 50, "once": 1 * (right.index == 17), "on the right": 1 * right})
    ax = plot.map(fit, species=counts[::-1], species_labels=1)
    assert [text.get_text() for text in ax.texts] == ["on the right"]
    assert_allclose(ax.collections[1].get_offsets(), fit.weighted_averages(counts, expand=True))
    assert plot.map(fit, species=csr_array(counts), species_labels=1).texts[0].get_text() == "3"
    assert plot.map(fit, species=counts, species_labels=["once"]).texts[0].get_text() == "once"


def test_arrows_are_fitted_to_variables_that_are_given_as_they_are(fit):
    fitted = fit.fit_variables(SITES).loc[["Moisture", "Manure", "A1"]]
    ax = plot.map(fit, arrows=SITES[::-1], labels=False)
    tips = np.array([text.xy for text in ax.texts])
    assert [text.get_text() for text in ax.texts] == list(fitted.index)
    assert_allclose(
        tips / np.linalg.norm(fit.coordinates, axis=1).max(), fitted[["MDS1", "MDS2"]].mul(fitted["r2"] ** 0.5, axis=0)
    )


def test_contours_follow_their_variable(fit):
    ax = plot.map(fit, contours=(10 * fit.to_frame()["MDS1"]).rename("$x"))
    (lines,) = [each for each in ax.collections if isinstance(each, ContourSet)]
    drawn = [(level, path) for level, path in zip(lines.levels, lines.get_paths(), strict=True) if len(path)]
    assert len(drawn) > 3
    for level, path in drawn:
        assert_allclose(10 * path.vertices[:, 0], level, atol=1e-6)
    assert note_of(ax).endswith(r"contours of \$x, r² 1.00")


def test_trajectories_go_in_order_of_time_through_the_centroids_of_ties():
    points = pd.DataFrame([[0, 0], [4, 0], [2, 1], [2, 3], [9, 9], [8, 8], [5, 5]])
    visits = pd.DataFrame({"who": list("aaaabbb"), "day": ["2", "100", "30", "30", "5", "1", None]})
    steps = plot.map(points, trajectories=visits).collections[1].get_segments()
    assert_allclose(steps, [[[0, 0], [2, 2]], [[2, 2], [4, 0]], [[8, 8], [9, 9]]])


def test_three_axes(dune):
    fit = mdscore.classical_mds(dune, 4)
    ax = plot.map(fit, GROUPS, axes=(1, 2, 4), outline="spider", arrows=fit.fit_variables(SITES["A1"]))
    ax.figure.savefig(io.BytesIO(), format="pdf")
    assert ax.get_zlabel().startswith("MDS4")
    heights = np.concatenate([dots._offsets3d[2] for dots in ax.collections[:4]])
    assert_allclose(np.sort(heights), np.sort(fit.coordinates[:, 3]))
    assert sum(text.get_visible() for text in ax.texts) > 15


def test_procrustes_arrows_end_at_the_target(fit, dune):
    alignment = mdscore.procrustes(mdscore.classical_mds(dune), fit.to_frame()[::-1])
    ax = plot.procrustes(alignment)
    (arrows,) = [each for each in ax.collections if isinstance(each, Quiver)]
    assert_allclose(arrows.XY + np.column_stack([arrows.U, arrows.V]), fit.coordinates)
    assert (ax.texts[0].get_text(), len(ax.texts), note_of(ax)) == ("17", 5, "disparity 0.040")


@pytest.mark.parametrize("layout", [None, "constrained", "tight"])
def test_a_legend_keeps_out_of_the_next_panel(fit, layout):
    figure, panels = plt.subplots(2, 2, figsize=(9, 7), layout=layout)
    for ax in panels.flat:
        plot.map(fit, GROUPS, ax=ax)
    figure.draw_without_rendering()
    assert not any(a.get_tightbbox().overlaps(b.get_tightbbox()) for a, b in combinations(panels.flat, 2))


def test_a_new_figure_cuts_nothing_off(dune):
    ax = plot.map(mdscore.classical_mds(dune), GROUPS.astype(str) + " management")
    ax.figure.draw_without_rendering()
    assert all(ax.figure.bbox.contains(*corner) for corner in ax.get_tightbbox().corners())


def test_the_view_takes_in_what_is_added_and_labels_move_apart(fit):
    ax = plot.map(fit)
    ax.plot([3], [2], "*")
    ax.figure.set_size_inches(4, 3)
    ax.figure.draw_without_rendering()
    boxes = [Text.get_window_extent(text) for text in ax.texts if text.get_visible()]
    assert ax.viewLim.contains(3, 2)
    assert len(boxes) > 12
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"color": GROUPS, "outline": "circle"}, "outline must be one of"),
        ({"color": GROUPS, "outline": "ellipse", "level": 95}, "between 0 and 1"),
        ({"color": SITES["A1"], "outline": "hull"}, "color is a measurement"),
        ({"color": GROUPS, "palette": {"BF": "red"}}, "no colour for 'HF', 'NM', 'SF'"),
        ({"color": GROUPS, "palette": ["red"]}, "1 colours for 4 groups"),
        ({"size": GROUPS}, "size needs a finite number"),
        ({"shape": SITES["A1"]}, "only 9 shapes"),
        ({"contours": GROUPS}, "not groups"),
        ({"contours": [1] * 20}, "not all the same"),
        ({"trajectories": [1] * 20}, "no path with two stops"),
        ({"arrows": SITES.assign(A1=1)}, "'A1' is constant"),
    ],
)
def test_a_bad_layer_is_refused_by_its_cause(fit, options, cause):
    with pytest.raises(mdscore.InputError, match=cause):
        plot.map(fit, **options)

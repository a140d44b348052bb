import io
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pytest
from gallery import GROUPS, HOSTILE, POINTS, TABLE
from numpy.testing import assert_allclose

import mdscore
from mdscore import plot


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


def test_the_map_has_equal_aspect_and_every_label_clear_of_the_rest(eurodist):
    fit = mdscore.classical_mds(eurodist)
    ax = plot.map(fit, links=[("Paris", "Rome")])
    ax.figure.draw_without_rendering()
    assert ax.get_aspect() == 1
    assert_allclose(ax.collections[0].get_offsets(), fit.coordinates)
    assert_allclose(ax.collections[1].get_segments()[0], fit.to_frame().loc[["Paris", "Rome"]])
    assert sorted(text.get_text() for text in ax.texts) == sorted(eurodist.labels)
    assert not any(a.overlaps(b) for a, b in combinations([text.get_window_extent() for text in ax.texts], 2))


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
        [bar[1, 1] for bars in first.collections for bar in bars.get_segments()], [72.3, 25, 6, 0.2, -3.5], atol=0.05
    )
    fit = mdscore.nonmetric_mds(eurodist, n_init=1)
    plot.shepard(fit, ax=second)
    assert_allclose(np.unique(second.lines[0].get_ydata()), np.unique(fit.pairs()["disparity"]))
    table = mdscore.stress_by_dimension(dogs, "classical")
    assert_allclose(plot.stress_by_dimension(table, ax=third).lines[1].get_ydata(), table["stress"])

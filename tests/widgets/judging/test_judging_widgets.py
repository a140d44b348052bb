"""The widgets of chapter 12: what each says is checked against what it draws."""

import re

import numpy as np
import pandas as pd
import pytest
from helpers import cloud, distances
from pages import marks, on_page, press, settle, slide
from playwright.sync_api import expect
from scipy.spatial.distance import pdist

import mdscore
import mdswidgets as w
from benchmarks.accuracy import metric_stress, nonmetric_stress

OTHERS = mdscore.Dissimilarities(distances(cloud(6)), "uvwxyz")


def numbers_in_caption(page):
    return list(map(float, re.findall(r"\d\.\d+", page.locator(".mds-caption").inner_text())))


def test_turning_changes_the_correlations_and_no_distance(show, dune):
    sites = mdscore.datasets.dune_environment()
    page = show(w.TurnedAxes(dune, sites[::-1]), reduced_motion="reduce")
    before = pdist(marks(page))
    expect(page.locator(".mds-caption")).to_contain_text("most like Moisture")
    slide(page, "Turn", 28)
    expect(page.locator(".mds-caption")).to_contain_text("most like Manure")
    shown = page.locator(".mds-bars td:last-child").all_text_contents()
    drawn = [np.corrcoef(marks(page)[:, 0], sites[name])[0, 1] for name in ("A1", "Moisture", "Manure")]
    assert [float(text.replace("−", "-")) for text in shown] == pytest.approx(drawn, abs=0.006)
    assert pdist(marks(page)) == pytest.approx(before, abs=0.3)


def test_compared_maps_are_matched_by_label_and_keep_their_own_stress(show, eurodist):
    backwards = eurodist.to_frame().iloc[::-1, ::-1]
    maps = {"first": mdscore.classical_mds(eurodist), "second": mdscore.metric_mds(backwards * 1000)}
    page = show(w.Comparison(maps), reduced_motion="reduce")
    first = marks(page)
    press(page, "second")
    assert numbers_in_caption(page) == [0.0722]
    assert metric_stress(marks(page), eurodist.values) == pytest.approx(0.0722, abs=1e-3)
    assert np.abs(marks(page) - first).mean() < 15


def test_noise_is_drawn_for_the_chosen_number_of_objects(show, dune):
    page = show(w.NoiseFloor(dune))
    assert len(marks(page)) == 6
    slide(page, "Objects", 9)
    noise, real, *_ = numbers_in_caption(page)
    assert len(marks(page)) == 20
    assert 2 * real < noise < nonmetric_stress(marks(page), dune.values)
    press(page, "real")
    assert nonmetric_stress(marks(page), dune.values) == pytest.approx(real, abs=2e-3)


def test_an_object_above_the_plane_has_only_false_neighbours(show):
    points = pd.DataFrame(np.pad(cloud(30, 2) * 5, ((0, 0), (0, 1))), index=[f"p{k}" for k in range(30)])
    points.iloc[:4] = [[0, 0, 9], [6, 0, 9], [-6, 0, 9], [0, 6, 9]]
    points.iloc[4:7] = [[1, 0, -3], [-1, 0, -3], [0, 1, -3]]
    d = mdscore.Dissimilarities.from_features(points, "euclidean")
    page = show(w.FalseNeighbors(mdscore.classical_mds(d), k=3), reduced_motion="reduce")
    page.get_by_role("combobox").select_option("p0")
    expect(page.locator(".mds-caption")).to_contain_text("nearest to p0, 3 are false")
    expect(page.locator(".mds-caption")).to_contain_text("within 6.")
    settle(page)
    farthest = int(np.hypot(points[0], points[1]).argmax())
    page.mouse.move(*on_page(page, marks(page)[farthest]))
    expect(page.locator(".mds-caption")).to_contain_text(f"nearest to p{farthest}, 0 are false")


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_held_out_pairs_find_the_true_dimension(show, dimensions):
    rng = np.random.default_rng(dimensions)
    pairs = pdist(rng.uniform(size=(30, dimensions))) * rng.lognormal(0, 0.1, 435)
    page = show(w.HeldOutPairs(pairs, max_components=4))
    expect(page.locator(".mds-caption")).to_contain_text(f"Beyond m = {dimensions},")
    press(page, f"m = {dimensions}")
    fitted, held_out = numbers_in_caption(page)
    assert fitted < held_out == pytest.approx(0.11, abs=0.03)  # the noise itself is 0.1


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda fit: w.Comparison({"only": fit}), "at least two"),
        (lambda fit: w.Comparison({"a": {1: fit}, "b": {2: fit}}), "same numbers"),
        (
            lambda fit: w.Comparison(
                {
                    "a": fit,
                    "b": mdscore.classical_mds(mdscore.Dissimilarities(fit.distances, "uvwxyz")),
                }
            ),
            "no entry for",
        ),
        (lambda fit: w.TurnedAxes(fit, {"kind": list("abcabc")}), "column of numbers"),
        (lambda fit: w.NoiseFloor(fit.dissimilarities), "at least 7"),
        (lambda fit: w.HeldOutPairs(fit.dissimilarities), "at least 12"),
        (lambda fit: w.FalseNeighbors(fit, k=6), "from 1 to 5"),
    ],
)
def test_bad_input_is_named(dogs, build, message):
    with pytest.raises(mdscore.InputError, match=message):
        build(mdscore.classical_mds(dogs))

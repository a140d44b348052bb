import numpy as np
import pandas as pd
import pytest
from helpers import arbitrary_table, cloud, distances, textbook_gram, textbook_spectrum
from numpy.testing import assert_allclose
from pages import marks, on_page, overlapping_labels, press, settle, slide
from playwright.sync_api import expect
from traitlets import TraitError

import mdscore
import mdswidgets as w


def numbers(locator):
    return [float(text.replace("−", "-")) for text in locator.all_text_contents()]


def test_scaling_from_python(dogs, eurodist):
    widget = w.ClassicalScaling(dogs, mdscore.datasets.dogs_and_wolves_groups(), constant=20.5, n_components=5)
    assert_allclose(widget.embedding.distances, dogs.shifted(20.5).values)
    for trait, value in [("constant", -1), ("constant", np.nan), ("n_components", 6)]:
        with pytest.raises(TraitError, match=trait):
            setattr(widget, trait, value)
    with pytest.raises(ValueError, match="missing"):
        widget.data = [1, np.nan, 2]
    assert (widget.data, widget.embedding.n_components) == (dogs, 5)
    widget.data = eurodist
    assert (widget.constant, widget.embedding.labels) == (0, eurodist.labels)


@pytest.mark.parametrize(
    "table",
    [
        [3],
        [1, 1, 3],
        1 - np.eye(5),
        [0, 1, 1],
        arbitrary_table(6) * 1e160,
        arbitrary_table(6) * 1e-160,
        arbitrary_table(130),
    ],
    ids=["two", "broken", "equal", "duplicates", "huge", "tiny", "many"],
)
def test_scaling_draws_any_table(show, table):
    page = show(w.ClassicalScaling(table))
    assert len(marks(page)) == len(mdscore.Dissimilarities(table))
    assert "NaN" not in page.locator(".mds").inner_html()


def test_scaling_stays_usable_on_70_long_labels(show):
    labels = [f"Object number {i} with a very long descriptive name" for i in range(70)]
    page = show(w.ClassicalScaling(mdscore.Dissimilarities(distances(cloud(70), "cityblock"), labels)))
    assert page.locator(".mds-label").count() > 5
    assert overlapping_labels(page) == []
    assert page.locator(".mds").bounding_box()["height"] < 1100
    page.mouse.move(*on_page(page, marks(page)[41]))
    expect(page.locator(".mds-label[data-object='41']")).to_have_text(labels[41])


def test_stretching_changes_the_spectrum_as_the_table_says(show, dogs):
    page = show(w.StretchDistance(dogs, dogs.labels[1:3]))
    page.get_by_role("slider").press("End")
    table = dogs.values.copy()
    table[1, 2] = table[2, 1] = 160
    assert_allclose(numbers(page.locator(".mds-bars td:nth-child(3)")), textbook_spectrum(table), atol=0.05)


def test_double_centring_ends_at_g(show, dogs):
    page = show(w.DoubleCentering(dogs))
    press(page, "× −½")
    assert_allclose(
        numbers(page.locator("td[data-row]:not(.mds-margin)")), textbook_gram(dogs.values).ravel(), atol=0.5
    )
    assert not any(numbers(page.locator(".mds-margin")))


def test_g_stays_put_while_the_points_move(show):
    page = show(w.RigidMotion(cloud(4, 2)))
    before = page.locator(".mds-matrix").all_text_contents()
    press(page, "on")
    slide(page, "Turn", 3)
    assert [a == b for a, b in zip(before, page.locator(".mds-matrix").all_text_contents(), strict=True)] == [
        True,
        False,
        False,
    ]


def test_the_power_method_plays_to_the_negative_eigenvalue(show, dogs):
    page = show(w.PowerMethod(dogs))
    press(page, "4", "Play")
    expect(page.locator(".mds-caption")).to_contain_text("quotient is −187.2")


@pytest.mark.parametrize("mirror", [1, -1])
def test_best_fit_lands_on_the_truth(show, mirror):
    truth = cloud(8, 2) @ [[0.6, 0.8], [-0.8 * mirror, 0.6 * mirror]]
    page = show(w.TruePositions(distances(truth), truth))
    assert np.abs(marks(page) - marks(page, ".mds-ghost")).max() > 20
    press(page, "Best fit")
    assert_allclose(marks(page), marks(page, ".mds-ghost"), atol=0.6)


def test_links_follow_the_threshold_from_row_to_column(show):
    flows = pd.DataFrame([[9, 5, 0], [0, 9, 1], [2, 0, 9]], index=list("abc"), columns=list("abc"))
    fit = mdscore.classical_mds(mdscore.Dissimilarities([3, 4, 5], "abc"))
    page = show(w.LinkMap(fit, flows.iloc[::-1], threshold=3))
    assert_allclose(marks(page, ".mds-edge-arrow")[0], marks(page)[0], atol=0.1)
    expect(page.locator(".mds-edge-arrow")).to_have_count(1)
    page.get_by_role("slider").press("Home")
    settle(page)
    expect(page.locator(".mds-edge-arrow")).to_have_count(3)


def test_the_quiz_explains_each_answer(show):
    page = show(w.Quiz({"Two plus two?": [("3", False, "Count again."), ("4", True, "Well counted.")]}))
    for answer, verdict in [("3", "Not quite. Count again."), ("4", "Right. Well counted.")]:
        press(page, answer)
        expect(page.get_by_role("status")).to_have_text(verdict)

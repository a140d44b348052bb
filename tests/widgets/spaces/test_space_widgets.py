import numpy as np
from gallery import GALLERY, TABLE
from numpy.testing import assert_allclose
from pages import marks, on_page, settle, slide
from playwright.sync_api import expect

import mdscore
import mdswidgets as w


def test_the_globe_shows_the_near_side_and_turns(show):
    cities = mdscore.datasets.world_cities().iloc[::6]
    page = show(w.Globe(mdscore.Dissimilarities.from_features(cities, "great_circle"), facing=cities))
    globe = page.locator(".mds-map").first
    expect(page.locator(".mds")).to_contain_text("radius 6371 the stress is 0.0000")
    slide(page, "Tilt", 0)
    assert len(marks(globe, ".mds-mark")) == (cities["lon"].abs() < 90).sum()
    slide(page, "Turn", 180)
    assert len(marks(globe, ".mds-mark")) == (cities["lon"].abs() > 90).sum()


def test_the_disc_brings_each_object_to_its_centre(show):
    page = show(w.PoincareDisc(TABLE))
    middle = marks(page)[0]
    slide(page, "Centre on object", 5)
    assert_allclose(marks(page)[5], middle, atol=0.2)
    assert np.abs(marks(page)[0] - middle).max() > 10


def test_surfaces_bend_and_their_points_are_linked(show):
    page = show(GALLERY["MatchedSurfaces"]())
    source, target = page.locator(".mds-map").all()
    before = [marks(side, ".mds-mark") for side in (source, target)]
    slide(page, "Bend", 0)
    assert (marks(source, ".mds-mark") == before[0]).all()
    assert np.abs(marks(target, ".mds-mark") - before[1]).max() > 10
    page.mouse.move(*on_page(page, before[0][3]))
    settle(page)
    assert_allclose(marks(target, ".mds-ring"), marks(target, ".mds-mark")[[3]])

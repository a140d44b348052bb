"""One rule pairs outside data with objects, wherever they are taken."""

import io

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from helpers import cloud, distances, seeds
from hypothesis import given
from numpy.testing import assert_allclose

import mdscore
from mdscore import Dissimilarities, InputError, classical_mds, metric_mds, procrustes
from mdscore.estimators import ClassicalMDS

POINTS = cloud(12, 2)
NAMES = {"text": [f"site {k}" for k in range(12)], "from 1": list(range(1, 13)), "digits": list(map(str, range(3, 15)))}


def fitted(labels):
    return classical_mds(Dissimilarities(distances(POINTS), labels))


def saved_and_read(labels, seed=0, **options):
    """The points with their names, in another order, read back with no index_col."""
    frame = pd.DataFrame({"name": labels, "x": POINTS[:, 0], "y": POINTS[:, 1]}).sample(frac=1, random_state=seed)
    return pd.read_csv(io.StringIO(frame.to_csv(index=False)), **options)


# Each gives 0 if the rows reached the right objects.
USES = {
    "fit_variables": lambda fit, frame: 1 - fit.fit_variables(frame, permutations=1)["r2"].min(),
    "procrustes": lambda fit, frame: procrustes(fit, frame).disparity,
    "procrustes, turned round": lambda fit, frame: procrustes(frame, fit).disparity,
    "aligned_to": lambda fit, frame: np.abs(fit.aligned_to(frame).coordinates - POINTS).max(),
    "init": lambda fit, frame: metric_mds(fit.dissimilarities, init=frame).history[0],
}
every_use = pytest.mark.parametrize("use", USES.values(), ids=USES)


@every_use
@pytest.mark.parametrize("labels", NAMES.values(), ids=NAMES)
@given(seeds)
def test_a_column_of_names_is_matched(use, labels, seed):
    frame = saved_and_read(labels, seed)
    assert use(fitted(labels), frame) < 1e-6
    assert use(fitted(labels), frame.set_index("name")) < 1e-6


@pytest.mark.parametrize("labels", NAMES.values(), ids=NAMES)
def test_names_are_found_after_sorting_and_among_blank_and_further_rows(labels):
    frame = saved_and_read(labels)
    longer = pd.concat([frame, pd.DataFrame({"x": [np.nan] * 9})], ignore_index=True)
    assert_allclose(fitted(labels).aligned_to(frame.sort_values("x")).coordinates, POINTS, atol=1e-9)
    assert_allclose(fitted(labels).aligned_to(longer).coordinates, POINTS, atol=1e-9)


def test_the_names_may_stand_in_any_column_and_are_no_variable():
    frame = saved_and_read(NAMES["text"])[["x", "name", "y"]]
    assert fitted(NAMES["text"]).fit_variables(frame)["r2"].round(9).to_dict() == {"x": 1, "y": 1}


@every_use
@pytest.mark.parametrize("labels", NAMES.values(), ids=NAMES)
def test_row_numbers_alone_are_refused(use, labels):
    with pytest.raises(InputError, match=r"only row numbers.*set_index.*to_numpy"):
        use(fitted(labels), saved_and_read(labels)[["x", "y"]])


@every_use
def test_a_sorted_frame_is_ambiguous_for_a_table_with_no_labels(use):
    frame = pd.DataFrame(POINTS).sort_values(0)
    with pytest.raises(InputError, match=r"labels=range\(n\).*reset_index"):
        use(fitted(None), frame)
    assert use(fitted(range(12)), frame) < 1e-6
    assert use(fitted(None), pd.DataFrame(POINTS, index=NAMES["text"])) < 1e-6


def test_an_array_goes_by_position_on_either_side():
    frame = pd.DataFrame(POINTS).sort_values(0)
    assert procrustes(frame.to_numpy(), frame).disparity < 1e-20
    assert procrustes(frame, frame.to_numpy()).disparity < 1e-20
    assert fitted(NAMES["text"]).fit_variables({"x": POINTS[:, 0]}).loc["x", "r2"] == pytest.approx(1)


def test_a_frames_own_row_numbers_are_labels():
    frame = pd.DataFrame(POINTS)
    fit = classical_mds(Dissimilarities.from_features(frame.iloc[3:].sort_values(0), "euclidean"))
    assert_allclose(fit.fit_variables(frame)["r2"], 1)
    assert_allclose(ClassicalMDS().fit(frame.sort_values(1)).result_.fit_variables(frame)["r2"], 1)


def test_misspelt_repeated_and_rival_names_are_named():
    fit, frame = fitted(NAMES["text"]), saved_and_read(NAMES["text"])
    with pytest.raises(InputError, match="column 'name', has no entry for 'site 3'"):
        fit.fit_variables(frame.replace("site 3", "Site-3"))
    with pytest.raises(InputError, match="Duplicate labels"):
        fit.fit_variables(pd.concat([frame, frame[:1]]))
    with pytest.raises(InputError, match="'name', 'partner', in different orders"):
        fit.fit_variables(frame.assign(partner=NAMES["text"]))
    with pytest.raises(InputError, match="its index and in 'name'"):
        fitted(range(12)).fit_variables(saved_and_read(range(12)))


def test_a_longer_default_index_does_not_pass_for_the_labels_1_to_n():
    with pytest.raises(InputError, match="only row numbers"):
        fitted(NAMES["from 1"]).fit_variables(pd.Series(np.arange(20.0)))
    with pytest.raises(InputError, match="is for 20 objects, but there are 12"):
        fitted(None).fit_variables(pd.Series(np.arange(20.0)))


def test_colours_follow_the_same_rule():
    fit, frame = fitted(NAMES["text"]), saved_and_read(NAMES["text"])
    for colour in (frame[["name", "x"]], dict(zip(frame["name"], frame["x"], strict=True))):
        assert_allclose(mdscore.plot.map(fit, colour, labels=False).collections[0].get_array(), POINTS[:, 0])
    with pytest.raises(InputError, match="only row numbers"):
        mdscore.plot.map(fit, frame["x"])
    plt.close("all")


def test_weights_and_new_objects_follow_the_same_rule(eurodist):
    order = np.random.default_rng(0).permutation(len(eurodist))
    weights = eurodist.to_frame().iloc[order, order]
    expected = metric_mds(eurodist, weights=eurodist.values, n_init=1).stress
    assert metric_mds(eurodist, weights=Dissimilarities(weights), n_init=1).stress == pytest.approx(expected)
    with pytest.raises(InputError, match="another order"):
        metric_mds(eurodist.values, weights=weights.set_axis(order).set_axis(order, axis=1))
    with pytest.raises(InputError, match="another order"):
        classical_mds(eurodist.values).project(weights.set_axis(order, axis=1))


def test_an_array_of_weights_is_in_order_whatever_the_labels(eurodist):
    shuffled = Dissimilarities(eurodist.values, np.random.default_rng(0).permutation(21))
    fits = [metric_mds(d, weights=eurodist.values, n_init=1) for d in (shuffled, eurodist)]
    assert fits[0].stress == pytest.approx(fits[1].stress)

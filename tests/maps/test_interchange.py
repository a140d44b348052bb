import numpy as np
import pandas as pd
import pytest
import skbio
from skbio.stats.ordination import pcoa

from mdscore import (
    Dissimilarities,
    InputError,
    classical_mds,
    datasets,
    generalized_mds,
    nonmetric_mds,
    procrustes,
    spaces,
)


def test_a_table_keeps_its_labels_both_ways(eurodist):
    matrix = eurodist.to_skbio()
    assert matrix["Rome", "Paris"] == 1476
    pd.testing.assert_frame_equal(Dissimilarities(matrix).to_frame(), eurodist.to_frame())


@pytest.mark.parametrize("method", [classical_mds, nonmetric_mds])
def test_scikit_bio_reads_a_written_ordination_back_whole(dune, method, tmp_path):
    fit = method(dune, 3)
    written = fit.to_skbio(datasets.dune())
    written.write(tmp_path / "ordination.txt")
    read = skbio.OrdinationResults.read(tmp_path / "ordination.txt")
    assert (list(read.samples.index), read.features.index[0]) == (list(map(str, dune.labels)), "Achimill")
    np.testing.assert_array_equal(read.samples, fit.coordinates)
    for part in ("eigvals", "proportion_explained", "features"):
        np.testing.assert_array_equal(getattr(read, part), getattr(written, part))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_classical_map_is_scikit_bios(dune):
    fit, theirs = classical_mds(dune), pcoa(dune.subset(dune.labels[::-1]).to_skbio())
    for part in ("eigvals", "proportion_explained"):
        np.testing.assert_allclose(getattr(fit.to_skbio(), part), getattr(theirs, part)[:2])
    turned = fit.rotated(40).aligned_to(theirs).to_frame()
    np.testing.assert_allclose(turned.iloc[::-1, :2], theirs.samples.iloc[:, :2], atol=1e-9)
    assert procrustes(theirs, fit).labels[0] == "20"


def test_maps_are_aligned_on_the_objects_they_share(eurodist):
    fit = classical_mds(eurodist)
    moved = fit.rotated(70).to_frame() * 3 + 500
    target = pd.concat([moved.iloc[12:3:-1], pd.DataFrame({"MDS1": [np.nan], "MDS2": [0]}, ["Oslo"])])
    result = procrustes(fit, target, shared=True)
    assert (result.labels, result.scale) == (fit.labels[4:13], pytest.approx(3))
    np.testing.assert_allclose(fit.aligned_to(target, scale=True, shared=True), moved)
    with pytest.raises(InputError, match="share 1 label"):
        procrustes(fit, target[-2:], shared=True)
    with pytest.raises(InputError, match="target has no labels"):
        procrustes(fit, moved.to_numpy(), shared=True)


def test_a_globe_is_turned_by_the_objects_it_shares():
    fit = generalized_mds(Dissimilarities.from_features(datasets.world_cities()[:20], "great_circle"), spaces.Sphere())
    turned = fit.rotated(70).to_frame()
    np.testing.assert_allclose(fit.aligned_to(turned[5:12], shared=True), turned, atol=1e-6)

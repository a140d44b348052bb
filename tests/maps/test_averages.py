import numpy as np
import pytest
from scipy.sparse import csr_matrix

from mdscore import Dissimilarities, InputError, classical_mds, datasets

COUNTS = datasets.dune()
FIT = classical_mds(Dissimilarities.from_features(COUNTS, "braycurtis"))


@pytest.mark.parametrize(("expand", "yarrow"), [(False, [0.288291, 0.037975]), (True, [0.393155, 0.078965])])
def test_species_scores_are_vegans(expand, yarrow):
    scores = FIT.weighted_averages(COUNTS[::-1].assign(absent=0), expand=expand)
    assert scores.index.tolist() == COUNTS.columns.tolist()
    assert scores.loc["Achimill"].abs().tolist() == pytest.approx(yarrow, abs=1e-6)
    for unnamed in (COUNTS.to_numpy(), csr_matrix(COUNTS)):
        np.testing.assert_allclose(FIT.weighted_averages(unnamed, expand=expand), scores)


def test_negative_amounts_are_named():
    with pytest.raises(InputError, match="'centred'"):
        FIT.weighted_averages(COUNTS.assign(centred=np.arange(20) - 9))

import matplotlib
import pytest
from hypothesis import settings

import mdscore

matplotlib.use("agg")
settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def dogs():
    return mdscore.datasets.dogs_and_wolves()


@pytest.fixture(scope="session")
def eurodist():
    return mdscore.datasets.eurodist()


@pytest.fixture(scope="session")
def dune():
    return mdscore.Dissimilarities.from_features(mdscore.datasets.dune(), "braycurtis")

import pytest

from mdscore import datasets


@pytest.fixture
def sites():
    return datasets.dune_environment()

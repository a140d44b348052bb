"""The names that the examples in docstrings take for granted."""

import numpy as np
import pandas as pd
import pytest

import mdscore


@pytest.fixture(autouse=True, scope="session")
def _names_for_examples(doctest_namespace):
    doctest_namespace.update(np=np, pd=pd, mdscore=mdscore)

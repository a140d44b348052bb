"""The permutation tests and db-RDA beside scikit-bio and vegan. A peer drops out where it is the slower by far."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from skbio import DistanceMatrix
from skbio.stats import distance as scikit_bio

import mdscore

from .inputs import Floats, table
from .measure import Contender, Race, timed
from .r_peers import in_r

_SECONDS = 0.2  # of repeats; there are many races


class _Study:
    """A table of communities, two more of the same objects, and a design. Each test makes 999 permutations."""

    def __init__(self, n: int, groups: int, seed: int) -> None:
        self.n, self.seed, self.values = n, seed, table("Bray–Curtis", n, seed)
        rng = np.random.default_rng(seed)
        self.groups = np.array([f"group {k % groups}" for k in rng.permutation(n)])
        # A real effect, so that PERMANOVA also pays for its check of the spreads.
        self.values = self.values * np.where(self.groups[:, None] == self.groups, 0.9, 1)
        self.design = pd.DataFrame({"group": self.groups, "depth": rng.random(n)})

    def other(self, family: str = "Euclidean") -> Floats:
        return table(family, self.n, self.seed)

    def ours(self, call: Callable[..., Any], *others: Floats) -> Contender:
        tables = (self.values, *others)
        return timed(lambda held: call(*held), lambda: list(map(mdscore.Dissimilarities, tables)), _SECONDS)

    def in_scikit_bio(self, test: Callable[..., Any], **options: Any) -> Contender:
        return timed(
            lambda d: test(d, self.groups, **options)["test statistic"], lambda: DistanceMatrix(self.values), _SECONDS
        )

    def in_vegan(self, method: str, **inputs: Any) -> Contender:
        return in_r(method, (), table=self.values, frame=self.design, **inputs)


def _permanova(study: _Study) -> Mapping[str, Contender]:
    return {
        "mdscore": study.ours(lambda d: mdscore.permanova(d, study.groups)["F"].item()),
        "scikit-bio": study.in_scikit_bio(scikit_bio.permanova),
    }


def _several_terms(study: _Study) -> Mapping[str, Contender]:
    ours = study.ours(lambda d: mdscore.permanova(d, study.design, terms="group * depth")["F"].iloc[-1])
    return {"mdscore": ours, "vegan": study.in_vegan("adonis2")}


def _dispersion(study: _Study) -> Mapping[str, Contender]:
    return {
        "mdscore": study.ours(lambda d: mdscore.dispersion_test(d, study.groups).statistic),
        "vegan": study.in_vegan("betadisper"),
    }


def _anosim(study: _Study) -> Mapping[str, Contender]:
    return {
        "mdscore": study.ours(lambda d: mdscore.anosim(d, study.groups).statistic),
        "scikit-bio": study.in_scikit_bio(scikit_bio.anosim),
    }


def _mantel(study: _Study) -> Mapping[str, Contender]:
    tables = study.values, study.other()
    return {
        "mdscore": study.ours(lambda d, other: mdscore.mantel(d, other).statistic, tables[1]),
        "scikit-bio": timed(
            lambda both: scikit_bio.mantel(*both)[0], lambda: list(map(DistanceMatrix, tables)), _SECONDS
        ),
    }


def _partial_mantel(study: _Study) -> Mapping[str, Contender]:
    other, given = study.other(), study.other("slow spectrum")
    return {
        "mdscore": study.ours(lambda d, other, given: mdscore.mantel(d, other, given=given).statistic, other, given),
        "vegan": study.in_vegan("mantel.partial", other=other, given=given),
    }


def _procrustes(study: _Study) -> Mapping[str, Contender]:
    source, target = (mdscore.classical_mds(values).coordinates for values in (study.values, study.other()))
    return {
        "mdscore": timed(lambda: mdscore.procrustes_test(source, target).statistic, seconds=_SECONDS),
        "vegan": study.in_vegan("protest", source=source, target=target),
    }


def _redundancy(study: _Study) -> Mapping[str, Contender]:
    ours = study.ours(lambda d: mdscore.classical_mds(d, external=study.design).eigenvalues[0])
    return {"mdscore": ours, "vegan": study.in_vegan("dbrda")}


# The job, its contenders, the number of objects, and the number of groups.
_RACES: list[tuple[str, Callable[[_Study], Mapping[str, Contender]], int, int]] = [
    ("PERMANOVA", _permanova, 100, 4),
    ("PERMANOVA", _permanova, 2000, 4),
    ("PERMANOVA, many groups", _permanova, 2000, 40),
    ("PERMANOVA, several terms", _several_terms, 200, 4),
    ("dispersion", _dispersion, 300, 4),
    ("ANOSIM", _anosim, 300, 4),
    ("Mantel", _mantel, 100, 4),
    ("Mantel", _mantel, 1000, 4),
    ("partial Mantel", _partial_mantel, 150, 4),
    ("Procrustes test", _procrustes, 1000, 4),
    ("db-RDA", _redundancy, 500, 4),
]


def races(seed: int, folder: Path) -> Iterator[Race]:
    for job, contenders, n, groups in _RACES:
        yield Race(job, "communities", n, partial(_built, contenders, n, groups, seed), "statistic", float)


def _built(contenders: Callable[[_Study], Mapping[str, Contender]], *sizes: int) -> Mapping[str, Contender]:
    return contenders(_Study(*sizes))

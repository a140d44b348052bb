"""The scaling methods beside their peers. A peer drops out at the size where one call would take minutes."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from skbio import DistanceMatrix
from skbio.stats.ordination import pcoa
from sklearn.manifold import MDS, ClassicalMDS

import mdscore

from . import accuracy
from .inputs import FAMILIES, Floats, table
from .measure import Contender, Race, timed
from .r_peers import in_r

_SIZES = {
    "classical": (10, 30, 100, 150, 300, 1000, 2000, 5000, 10_000),
    "metric": (10, 20, 40, 70, 150, 300, 1000, 2000, 5000, 10_000),
    "non-metric": (10, 20, 40, 70, 150, 300, 1000, 2000),
    "Cailliez": (10, 30, 100, 300, 1000),
}


def races(seed: int, folder: Path) -> Iterator[Race]:
    for job, sizes in _SIZES.items():
        for family in FAMILIES:
            if job == "Cailliez" and family in ("Euclidean", "slow spectrum"):  # these need no constant
                continue
            yield from (_race(job, (family, n, seed)) for n in sizes)


Key = tuple[str, int, int]  # the family, size and seed of a table


def _race(job: str, key: Key) -> Race:
    contenders, name, score = _JOBS[job]
    return Race(job, key[0], key[1], partial(contenders, key), name, lambda answer: score(answer, key))


def _ours(method: Callable[..., mdscore.Embedding], values: Floats, **options: Any) -> Contender:
    return timed(lambda: method(values, **options).coordinates)


def _smacof(values: Floats, metric: bool) -> Contender:
    estimator = MDS(metric="precomputed", metric_mds=metric, init="classical_mds", n_init=1)
    return timed(lambda: estimator.fit_transform(values))


def _classical(key: Key) -> Mapping[str, Contender]:
    values = table(*key)

    def scikit_bio(method: str) -> Contender:
        return timed(lambda d: pcoa(d, method, 2, seed=0).samples.to_numpy(), lambda: DistanceMatrix(values))

    ours = timed(lambda d: mdscore.classical_mds(d).coordinates, lambda: mdscore.Dissimilarities(values))
    contenders = {"mdscore": ours, "scikit-bio fsvd": scikit_bio("fsvd")}
    if len(values) <= 5000:
        contenders["scikit-bio eigh"] = scikit_bio("eigh")
        contenders["scikit-learn"] = timed(lambda: ClassicalMDS(metric="precomputed").fit_transform(values))
    if len(values) <= 2000:
        contenders["R cmdscale"] = in_r("cmdscale", (-1, 2), table=values)
    return contenders


def _iterative(method: Callable[..., mdscore.Embedding], values: Floats) -> dict[str, Contender]:
    contenders = {"mdscore": _ours(method, values, progress=False)}
    if len(values) <= 300:  # here the default call tries many starts, and most peers one
        contenders["mdscore n_init=1"] = _ours(method, values, n_init=1)
    return contenders


def _metric(key: Key) -> Mapping[str, Contender]:
    values = table(*key)
    peers = {"scikit-learn": _smacof(values, metric=True)} if len(values) <= 2000 else {}
    return _iterative(mdscore.metric_mds, values) | peers


def _nonmetric(key: Key) -> Mapping[str, Contender]:
    values = table(*key)
    peers = {"vegan monoMDS": in_r("monoMDS", (-1, 2), table=values, start=accuracy.leading_pairs(*key)[1])}
    if len(values) <= 300:
        peers["vegan metaMDS"] = in_r("metaMDS", (-1, 2), table=values)
        peers["scikit-learn"] = _smacof(values, metric=False)
    return _iterative(mdscore.nonmetric_mds, values) | peers


def _cailliez(key: Key) -> Mapping[str, Contender]:
    values = table(*key)
    return {
        "mdscore": timed(lambda d: mdscore.additive_constant(d, "cailliez"), lambda: mdscore.Dissimilarities(values)),
        "R cmdscale": in_r("cailliez", (), table=values),
    }


_JOBS: dict[str, tuple[Callable[[Key], Mapping[str, Contender]], str, Callable[[Any, Key], float]]] = {
    "classical": (
        _classical,
        "eigenvalue error",
        lambda points, key: accuracy.eigenvalue_error(points, accuracy.leading_pairs(*key)[0]),
    ),
    "metric": (_metric, "stress-1", lambda points, key: accuracy.metric_stress(points, table(*key))),
    "non-metric": (_nonmetric, "stress-1", lambda points, key: accuracy.nonmetric_stress(points, table(*key))),
    "Cailliez": (_cailliez, "least eigenvalue", lambda constant, key: accuracy.cailliez_error(constant, table(*key))),
}

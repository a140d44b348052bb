"""PLINK's distances: bare numbers, as text or binary, with the names in an .id file beside them."""

import re
from pathlib import Path

import numpy as np

from ..._base.arrays import Floats
from ..._base.errors import InputError
from ..._base.labels import checked_labels
from ..shapes import Table
from ..source import File, load
from .stream import FULL, Part, filled, numbers_in

_PARTS = [Part("lower", False), FULL, Part("lower", True)]


def matches(file: File) -> bool:
    if file.path is None or not _id_path(file.path).is_file():
        return False
    return _is_binary(file.path) or not re.search(r"[^-+.\deEna\s]", file.opening)


def read(file: File) -> list[Table]:
    assert file.path is not None
    labels = _labels(_id_path(file.path))
    n = len(labels)
    values = _binary(file.raw, n) if _is_binary(file.path) else numbers_in(file.utf8.decode())
    try:
        table = filled(values, n, _PARTS)
    except InputError as error:
        raise type(error)(f"{error} The objects are those in {_id_path(file.path).name}.") from None
    if len(values) == n * n and not any(row[k + 1 :].any() for k, row in enumerate(table)):  # square0
        for k, row in enumerate(table):
            row[k + 1 :] = np.nan
    return [(table, labels)]


def _id_path(path: Path) -> Path:
    return path.parent / (re.sub(r"\.(gz|bz2|xz|bin)$", "", path.name) + ".id")


def _is_binary(path: Path) -> bool:
    return path.suffix == ".bin"


def _labels(path: Path) -> list[str]:
    """The individuals' own IDs, or, where these recur, each with its family's."""
    rows = [line.split()[:2] for line in load(path).lines() if line.strip() and not re.match("#[FI]ID", line)]
    own = [row[-1] for row in rows]
    labels = own if len(set(own)) == len(own) else ["_".join(row) for row in rows]
    checked_labels(labels, len(labels))
    return labels


def _binary(raw: bytes, n: int) -> Floats:
    is_single = len(raw) % 8 or len(raw) / 8 not in [part.size(n) for part in _PARTS]
    return np.frombuffer(raw, "<f4", len(raw) // 4).astype(float) if is_single else np.frombuffer(raw, "<f8")

"""Names of objects: checking them, matching them, and ordering them."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from .arrays import Indices
from .errors import InputError, quoted

Labels = tuple[Hashable, ...]


def label_key(label: Hashable) -> str:
    """What two labels must share to be the same: pandas reads 7 in an index but "7" in a header."""
    return str(label).strip()


class Unlabelled(tuple[int, ...]):
    """The numbers 0 to n − 1, given to objects that came with no names."""


def checked_labels(labels: Iterable[Hashable] | None, n: int) -> Labels:
    """n distinct labels; 0 to n − 1 when none are given."""
    if labels is None or (isinstance(labels, Unlabelled) and len(labels) == n):
        return Unlabelled(range(n))
    names = tuple(label.item() if isinstance(label, np.str_ | np.number) else label for label in labels)
    if len(names) != n:
        raise InputError(f"There are {len(names)} labels for {n} objects. Give one label per object.")
    _refuse_repeats(map(label_key, names))
    return names


def is_unlabelled(labels: Sequence[Hashable]) -> bool:
    """Whether the objects came with no names. A long run of them may be numbered by a range."""
    return isinstance(labels, Unlabelled | range)


def counts_from_zero(labels: Iterable[Hashable]) -> bool:
    """Whether these are the numbers 0 to n − 1 in order, as in a default index."""
    return all(isinstance(label, int | np.integer) and label == i for i, label in enumerate(labels))


def positions_of(wanted: Sequence[Hashable], available: Sequence[Hashable], source: str) -> Indices:
    """Where each wanted label stands among the available ones, which `source` describes."""
    keys, wanted_keys = list(map(label_key, available)), list(map(label_key, wanted))
    places = {key: i for i, key in enumerate(keys)}
    if len(places) < len(keys):
        _refuse_repeats(filter(set(wanted_keys).__contains__, keys))
    absent = [key for key in wanted_keys if key not in places]
    if absent:
        raise InputError(
            f"{source} has no entry for {quoted(absent)}; it has {quoted(available)}. "
            "Use the same labels on both sides, or pass an array in the same order."
        )
    return np.array([places[key] for key in wanted_keys], dtype=np.intp)


def _refuse_repeats(keys: Iterable[str]) -> None:
    repeated = [key for key, count in Counter(keys).items() if count > 1]
    if repeated:
        raise InputError(f"Duplicate labels: {quoted(repeated)}. Give each object a label of its own.")


def label_order(labels: Sequence[Hashable]) -> Indices:
    """An order of the objects that does not change when the table's rows are shuffled."""
    keys = [(len(key), key) for key in map(label_key, labels)]
    return np.array(sorted(range(len(keys)), key=keys.__getitem__), dtype=np.intp)

"""The numbers that fill most of a long line, converted in bulk by Arrow."""

from collections.abc import Sequence

import numpy as np

from .._base.arrays import Floats
from .cells import WHITESPACE, Tail
from .numbers import MISSING


def tail_values(tails: Sequence[Tail], mark: str) -> list[Floats] | None:
    """Each tail's values, with NaN where missing; None if any cell needs a closer look."""
    import pyarrow as pa
    import pyarrow.compute as pc

    texts, sep = pa.array([tail.text for tail in tails], pa.large_string()), tails[0].sep
    rows = pc.ascii_split_whitespace(texts) if sep == WHITESPACE else pc.split_pattern(texts, sep)
    cells = rows.values
    if mark == ",":
        if any("." in tail.text for tail in tails):
            return None
        cells = pc.replace_substring(cells, ",", ".")
    try:
        pc.cast(cells[:4], pa.float64())  # failing is slow, so try a few first
        values = pc.cast(cells, pa.float64())
    except pa.ArrowInvalid:
        cells = pc.ascii_trim_whitespace(cells)
        known = pc.if_else(pc.is_in(pc.ascii_lower(cells), pa.array(MISSING, cells.type)), None, cells)
        try:
            values = pc.cast(known, pa.float64())
        except pa.ArrowInvalid:
            return None
    return np.split(values.to_numpy(zero_copy_only=False), rows.offsets.to_numpy()[1:-1])

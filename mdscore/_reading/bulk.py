"""Many cells at once, by way of pandas' reader."""

import csv
import io
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._base.arrays import Floats
from .numbers import MISSING

WHITESPACE = " "

MISSING_SPELLINGS = sorted({spelt for word in MISSING for spelt in (word, word.upper(), word.title(), "NaN")})


def read_csv(utf8: bytes, **options: Any) -> Any:
    """`pandas.read_csv` with no header, which keeps every digit and takes nothing for missing unless told to."""
    import pandas as pd

    if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1):
        options["float_precision"] = "round_trip"
    return pd.read_csv(io.BytesIO(utf8), header=None, keep_default_na=False, low_memory=False, **options)


def plain_numbers(text: str, sep: str, mark: str) -> Floats | None:
    """The values of a run of cells, with NaN where missing; None if any cell needs a closer look."""
    if not sep.isascii() or "\0" in text or (mark == "," and "." in text):
        return None
    # One long column is read several times faster than rows, and its rows need not be of one length.
    column = text.encode().replace(sep.encode(), b"\n")
    options = {"skip_blank_lines": sep == WHITESPACE, "skipinitialspace": True, "quoting": csv.QUOTE_NONE}
    try:
        table = read_csv(column + b"\n", sep="\0", dtype=float, decimal=mark, na_values=MISSING_SPELLINGS, **options)
    except ValueError:
        return None
    return table[0].to_numpy()


def runs_of_numbers(texts: Sequence[str], sep: str, mark: str) -> list[Floats] | None:
    """`plain_numbers` for each text, in one pass."""
    values = plain_numbers(sep.join(texts), sep, mark)
    if values is None:
        return None
    return np.split(values, np.cumsum([cell_count(text, sep) for text in texts[:-1]], dtype=int))


def cell_count(text: str, sep: str) -> int:
    """The number of cells in a text that has no quotes, and no spaces at its ends."""
    if sep == WHITESPACE and "  " in text:
        is_space = np.frombuffer(text.encode(), np.uint8) == ord(" ")
        return 1 + int(np.count_nonzero(is_space[:-1] & ~is_space[1:]))
    return 1 + text.count(sep)

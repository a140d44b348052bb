"""Values that follow one another row by row, with no regard to lines."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..._base.arrays import Floats
from ..._base.errors import InputError
from ..._base.limits import TABLE
from ..bulk import WHITESPACE, plain_numbers
from ..numbers import parse

Side = Literal["lower", "upper", "both"]


@dataclass(frozen=True)
class Part:
    """The part of a table that a file holds."""

    side: Side
    has_diagonal: bool

    def columns(self, row: int, n: int) -> range:
        if self.side == "both":
            return range(n)
        if self.side == "lower":
            return range(row + 1 if self.has_diagonal else row)
        return range(row if self.has_diagonal else row + 1, n)

    def size(self, n: int) -> int:
        return sum(len(self.columns(row, n)) for row in range(n))


FULL = Part("both", True)


def part_of_size(count: int, n: int, parts: Iterable[Part]) -> Part:
    """The first of the parts that has so many values."""
    TABLE.check(n)
    sizes = {part: part.size(n) for part in parts}
    for part, size in sizes.items():
        if size == count:
            return part
    raise InputError(
        f"The file announces {n:,} objects, which take {next(iter(sizes.values())):,} values, but it holds {count:,}. "
        "Is it complete?"
    )


def filled(values: Floats, n: int, parts: Iterable[Part]) -> Floats:
    """The table, with the values in the first of the parts that they fill."""
    part, start = part_of_size(len(values), n, parts), 0
    table = np.full((n, n), np.nan)
    for row in range(n):
        columns = part.columns(row, n)
        table[row, columns.start : columns.stop] = values[start : start + len(columns)]
        start += len(columns)
    return table


def numbers_in(text: str, missing: str = "?") -> Floats:
    """The numbers in a text that holds nothing else."""
    spaced = text.translate({ord(space): " " for space in "\t\r\n"}).strip()
    values = plain_numbers(spaced, WHITESPACE, ".") if spaced else np.empty(0)
    if values is not None:
        return values
    mark = "." if "." in spaced else ","
    known = {word: np.nan if word == missing else parse(word, mark) for word in set(spaced.split())}
    if wrong := sorted(word for word, value in known.items() if value is None):
        raise InputError(f"The table holds {wrong[0]!r}, which is not a number. Correct it.")
    return np.array([known[word] for word in spaced.split()])

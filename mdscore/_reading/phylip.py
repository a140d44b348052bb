"""PHYLIP's two liberties: a row may run over several lines, and a name of ten columns may hold spaces."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from .bulk import WHITESPACE
from .cells import Grid, split
from .numbers import NUMBER
from .source import File

_NAME_WIDTH = 10


def readings(file: File, grid: Grid) -> list[Grid]:
    """The ways to cut the file into rows, likeliest first."""
    wraps = _wraps(file)
    if grid.separator != WHITESPACE and not wraps:
        return [grid]

    def lines() -> Iterable[str]:
        return _joined(file.lines()) if wraps else file.lines()

    spaced = replace(grid, separator=WHITESPACE, utf8=None)
    by_spaces = replace(spaced, lines=lambda head: split(lines(), WHITESPACE, head))
    by_width = replace(spaced, lines=lambda head: split(map(_name_quoted, lines()), WHITESPACE, head))
    return [by_spaces, by_width, grid] if wraps else [grid, by_width]


def _wraps(file: File) -> bool:
    """Whether the file opens with a count, and has that many lines that begin a row among others that do not."""
    count = re.match(r"(\d{1,9})[ \t]*[\r\n]", file.opening)
    if not count:
        return False
    begins = [not _continues(text) for text in islice((text for text in file.lines() if not text.isspace()), 1, None)]
    return sum(begins) == int(count[1]) < len(begins)


def _continues(text: str) -> bool:
    """Whether a line begins with a value. A name that is a number is whole, and stands at the margin."""
    first = "".join(text[:200].split()[:1])
    return bool(NUMBER.fullmatch(first)) and (text[0].isspace() or not first.isdecimal())


def _joined(texts: Iterable[str]) -> Iterator[str]:
    row = list[str]()
    for text in texts:
        if text.isspace():
            continue
        if row and not _continues(text):
            yield " ".join(row)
            row = []
        row.append(text.rstrip())
    yield " ".join(row)


def _name_quoted(text: str) -> str:
    if text[:1].isspace():
        return text
    name = text[:_NAME_WIDTH].strip().replace('"', '""')
    return f'"{name}" {text[_NAME_WIDTH:]}'

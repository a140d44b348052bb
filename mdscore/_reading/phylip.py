"""PHYLIP's two liberties: a row may run over several lines, and a name may hold spaces."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from .bulk import WHITESPACE
from .cells import Grid, Line, split
from .numbers import NUMBER
from .source import File

_NAME_WIDTH = 10
_WORD = r"(?!(?:NA|NaN|nan)\b)[(]?[^\W\d]\S*"
_WORDS_BEFORE_NUMBER = re.compile(rf"\s*(?:{_WORD}\s+){{2,}}[-.\d]")


def readings(file: File, grid: Grid) -> list[Grid]:
    """The ways to cut the file into rows, likeliest first."""
    count = re.match(r"(\d{1,9})[ \t]*\n", file.opening)
    wraps = count is not None and _wraps(file, int(count[1]))
    if grid.separator != WHITESPACE and not wraps:
        return [grid]

    def spaced(rewrite: Callable[[str], str]) -> Grid:
        def lines(head: int) -> Iterator[Line]:
            return split(map(rewrite, _joined(file.lines()) if wraps else file.lines()), WHITESPACE, head)

        return Grid(lines, WHITESPACE, grid.mark)

    grids = [spaced(str), grid] if wraps else [grid]
    if count:
        grids.append(spaced(_columns_quoted))
    if any(map(_WORDS_BEFORE_NUMBER.match, file.opening.splitlines()[1:])):
        grids.append(spaced(_words_quoted))
    return grids


def _wraps(file: File, count: int) -> bool:
    """Whether the lines after the count are that many that begin a row, among others that do not."""
    rows = continued = 0
    for text in islice((text for text in file.lines() if not text.isspace()), 1, None):
        if _continues(text):
            continued += 1
        elif (rows := rows + 1) > count:
            return False
    return rows == count and continued > 0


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


def _columns_quoted(text: str) -> str:
    """Strict PHYLIP, in which a name fills ten columns."""
    return text if text[:1].isspace() else _quoted(text, _NAME_WIDTH)


def _words_quoted(text: str) -> str:
    """A name that runs up to the first number."""
    words = re.match(rf"\s*(?:{_WORD}(?:\s+|$))+", text)
    if words and words.end() == len(text) and text[0].isspace():  # a header, whose names cannot be told apart
        return ""
    return _quoted(text, words.end()) if words else text


def _quoted(text: str, end: int) -> str:
    name = text[:end].strip().replace('"', '""')
    return f'"{name}" {text[end:]}'

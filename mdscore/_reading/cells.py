"""From bytes to rows of cells: the format, the encoding and the separator."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from .._base.errors import InputError
from .numbers import NUMBER

WHITESPACE = " "
_SPREADSHEET_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PHYLIP_NAME_WIDTH = 10
_LONG_LINE = 500  # characters


@dataclass(frozen=True)
class Tail:
    """The rest of a long line, left unsplit. It holds no quote, and its last cell is filled."""

    text: str
    sep: str

    def cells(self) -> list[str]:
        return self.text.split(None if self.sep == WHITESPACE else self.sep)

    def blanks(self) -> int:
        """How many blank cells it starts with."""
        return self.text.count(self.sep, 0, len(self.text) - len(self.text.lstrip(self.sep + " \t\xa0")))


Line = tuple[list[str], Tail | None]


@dataclass(frozen=True)
class Grid:
    """Lines of cells, which can be gone through more than once. At least so many cells of each are split off."""

    lines: Callable[[int], Iterator[Line]]
    separator: str | None  # None for a spreadsheet


def grids(raw: bytes, sep: str | None, encoding: str | None, sheet: str | int | None) -> list[Grid]:
    """The ways to cut the file into cells, likeliest first."""
    if raw.startswith(_SPREADSHEET_SIGNATURES):
        rows = _sheet_cells(raw, sheet)
        return [Grid(lambda head: ((cells, None) for cells in rows), None)]
    import chardet

    plain = raw.isascii()  # otherwise the one telling byte could be anywhere
    options: dict[str, Any] = {"max_bytes": 200_000 if plain else len(raw), "prefer_superset": not plain}
    encoding = encoding or chardet.detect(raw, **options)["encoding"] or ""
    declared = re.fullmatch(r"sep=(.)\s*", next(_decoded(raw, encoding), ""))  # Excel's own hint

    def texts() -> Iterator[str]:
        return islice(_decoded(raw, encoding), bool(declared), None)

    sep = sep or (declared[1] if declared else _separator([text[: _LONG_LINE - 1] for text in islice(texts(), 40)]))
    if sep != WHITESPACE:
        return [Grid(lambda head: _split(texts(), sep, head), sep)]
    return [
        Grid(lambda head: _unwrapped(_split(texts(), sep, head)), sep),
        Grid(lambda head: _unwrapped(_fixed_names(texts())), sep),
    ]


def _decoded(raw: bytes, encoding: str) -> Iterator[str]:
    try:
        lines = io.TextIOWrapper(io.BytesIO(raw), encoding)
        yield lines.readline().removeprefix("\ufeff")
        yield from lines
    except (LookupError, UnicodeError) as error:
        raise InputError(
            "The file is no spreadsheet, nor text in a known encoding. Save it as CSV or Excel, or give encoding=."
        ) from error


def _sheet_cells(raw: bytes, sheet: str | int | None) -> list[list[str]]:
    import pandas as pd

    try:
        options = {"header": None, "dtype": str, "na_filter": False, "engine": "calamine"}
        sheets = pd.read_excel(io.BytesIO(raw), sheet_name=None if sheet is None else [sheet], **options)  # type: ignore[call-overload]
    except Exception as error:  # the engine has exception types of its own
        raise InputError(f"The spreadsheet cannot be read: {error}. Unpack it first if it is an archive.") from error
    tables = {name: table.fillna("").to_numpy().tolist() for name, table in sheets.items()}
    numeric = [name for name, rows in tables.items() if _number_count(rows) > 1] or list(tables)[:1]
    if len(numeric) > 1:
        raise InputError(f"Several sheets hold numbers: {numeric}. Choose one with sheet=.")
    return tables[numeric[0]]


def _split(texts: Iterable[str], sep: str, head: int) -> Iterator[Line]:
    tail = None

    def heads() -> Iterator[str]:
        nonlocal tail
        for text in texts:
            text, tail = _cut(text.replace("\t", " ").strip() if sep == WHITESPACE else text, sep, head)
            yield text

    try:
        for cells in csv.reader(heads(), delimiter=sep, skipinitialspace=True):
            yield cells, tail
    except (csv.Error, TypeError) as error:
        raise InputError(
            f"The file cannot be split at {sep!r}: {error}. Look for a stray quote, or give sep=."
        ) from error


def _cut(text: str, sep: str, head: int) -> tuple[str, Tail | None]:
    """A long line cut in two, `head` cells after its last quote."""
    if len(text) < _LONG_LINE or text.count('"', 0, quoted := text.rfind('"') + 1) % 2:
        return text, None
    cell = r"[^ ]* +" if sep == WHITESPACE else f"[^{re.escape(sep)}]*{re.escape(sep)}"
    found = re.compile(f"(?:{cell}){{{head + 1}}}").match(text, quoted)
    rest = text[found.end() :].rstrip(sep + " \t\n\xa0") if found else ""
    return (text[: found.end() - 1].rstrip(" "), Tail(rest, sep)) if found and rest else (text, None)


def _number_count(rows: Iterable[list[str]]) -> int:
    return sum(bool(NUMBER.fullmatch(cell.strip())) for row in islice(rows, 40) for cell in row[:200])


def _separator(sample: list[str]) -> str:
    counts = {sep: _number_count(cells for cells, _ in _split(sample, sep, 200)) for sep in "\t;,|" + WHITESPACE}
    spaced, best = counts.pop(WHITESPACE), max(counts, key=counts.__getitem__)
    # Spaces also occur inside labels such as "Site 1", so they must win clearly.
    return WHITESPACE if spaced > 2 * counts[best] + (counts[best] > 0) else best


def _fixed_names(texts: Iterable[str]) -> Iterator[Line]:
    """Strict PHYLIP, in which a name fills ten columns and may hold spaces."""
    for text in texts:
        name, rest = text[:_PHYLIP_NAME_WIDTH], text[_PHYLIP_NAME_WIDTH:]
        yield text.split() if text[:1].isspace() else [name.strip(), *rest.split()], None


def _unwrapped(lines: Iterator[Line]) -> Iterator[Line]:
    """PHYLIP gives the number of objects first, and may carry a long row over several lines."""
    lines, nothing = (line for line in lines if any(line[0])), (list[str](), None)
    first, held = next(lines, nothing), next(lines, nothing)
    yield first
    wraps = len(first[0]) == 1 and first[0][0].isdigit() and bool(held[0]) and not NUMBER.fullmatch(held[0][0])
    for line in lines:
        if wraps and NUMBER.fullmatch(line[0][0]) and not line[0][0].isdigit():
            held = all_cells(held), None
            held[0].extend(all_cells(line))
        else:
            yield held
            held = line
    yield held


def all_cells(line: Line) -> list[str]:
    cells, tail = line
    return cells + tail.cells() if tail else cells

"""From bytes to rows of cells: the format, the encoding and the separator."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from .._errors import InputError
from .numbers import NUMBER

WHITESPACE = " "
_SPREADSHEET_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PHYLIP_NAME_WIDTH = 10


@dataclass(frozen=True)
class Grid:
    """Rows of cells, which can be gone through more than once."""

    rows: Callable[[], Iterator[list[str]]]
    separator: str | None  # None for a spreadsheet


def grids(raw: bytes, sep: str | None, encoding: str | None, sheet: str | int | None) -> list[Grid]:
    """The ways to cut the file into cells, likeliest first."""
    if raw.startswith(_SPREADSHEET_SIGNATURES):
        cells = _sheet_cells(raw, sheet)
        return [Grid(lambda: iter(cells), None)]
    lines = _decoded(raw, encoding).splitlines(keepends=True)
    if lines and (declared := re.fullmatch(r"sep=(.)\s*", lines[0])):  # Excel's own hint
        sep, lines = sep or declared[1], lines[1:]
    sep = sep or _separator(lines)
    if sep != WHITESPACE:
        return [Grid(lambda: _split(lines, sep), sep)]
    return [Grid(lambda: _unwrapped(_split(lines, sep)), sep), Grid(lambda: _unwrapped(_fixed_names(lines)), sep)]


def _decoded(raw: bytes, encoding: str | None) -> str:
    import chardet

    try:
        name = encoding or chardet.detect(raw, max_bytes=len(raw) or 1, prefer_superset=True)["encoding"]
        return raw.decode(name or "").removeprefix("\ufeff")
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
    numeric = [name for name, rows in tables.items() if _number_count(iter(rows)) > 1] or list(tables)[:1]
    if len(numeric) > 1:
        raise InputError(f"Several sheets hold numbers: {numeric}. Choose one with sheet=.")
    return tables[numeric[0]]


def _split(lines: list[str], sep: str) -> Iterator[list[str]]:
    if sep == WHITESPACE:
        lines = [line.replace("\t", " ").strip() for line in lines]
    try:
        yield from csv.reader(lines, delimiter=sep, skipinitialspace=True)
    except (csv.Error, TypeError) as error:
        raise InputError(
            f"The file cannot be split at {sep!r}: {error}. Look for a stray quote, or give sep=."
        ) from error


def _number_count(rows: Iterator[list[str]]) -> int:
    return sum(bool(NUMBER.fullmatch(cell.strip())) for row in islice(rows, 40) for cell in row[:200])


def _separator(lines: list[str]) -> str:
    sample = [line[:2000] for line in lines[:40]]
    counts = {sep: _number_count(_split(sample, sep)) for sep in "\t;,|"}
    best = max(counts, key=counts.__getitem__)
    # Spaces also occur inside labels such as "Site 1", so they must win clearly.
    return WHITESPACE if _number_count(_split(sample, WHITESPACE)) > 2 * counts[best] + (counts[best] > 0) else best


def _fixed_names(lines: list[str]) -> Iterator[list[str]]:
    """Strict PHYLIP, in which a name fills ten columns and may hold spaces."""
    for line in lines:
        yield (
            line.split()
            if line[:1].isspace()
            else [line[:_PHYLIP_NAME_WIDTH].strip(), *line[_PHYLIP_NAME_WIDTH:].split()]
        )


def _unwrapped(rows: Iterator[list[str]]) -> Iterator[list[str]]:
    """PHYLIP gives the number of objects first, and may carry a long row over several lines."""
    rows = filter(any, rows)
    first, held = next(rows, []), next(rows, [])
    yield first
    wraps = len(first) == 1 and first[0].isdigit() and bool(held) and not NUMBER.fullmatch(held[0])
    for row in rows:
        if wraps and NUMBER.fullmatch(row[0]) and not row[0].isdigit():
            held += row
        else:
            yield held
            held = row
    yield held

"""The sheets of an Excel or OpenDocument workbook, as cells."""

import io
from collections.abc import Callable
from itertools import chain
from typing import Any

from .._base.errors import InputError, quoted
from .cells import Grid, number_count
from .numbers import decimal_mark

Sheet = list[list[Any]]


def sheets(raw: bytes, wanted: str | int | None = None) -> dict[str, Sheet]:
    """Every sheet by name, or only the wanted one."""
    import pandas as pd

    try:
        book = pd.ExcelFile(io.BytesIO(raw), engine="calamine")
        names = list(map(str, book.sheet_names))
        chosen = [name for place, name in enumerate(names) if wanted in (None, name, place)]
        tables = pd.read_excel(book, chosen, header=None, dtype=object, na_filter=False) if chosen else {}
    except Exception as error:  # the engine has exception types of its own
        raise InputError(f"The spreadsheet cannot be read: {error}. Save it again, or as CSV.") from error
    if not tables:
        raise InputError(f"The workbook has no sheet {wanted!r}. Choose among {quoted(names, 20)} with sheet=.")
    return {str(name): table.to_numpy(object, na_value="").tolist() for name, table in tables.items()}


def one_sheet(raw: bytes, wanted: str | int | None, will_do: Callable[[Sheet], bool]) -> Sheet:
    """The wanted sheet, or else the only one that will do."""
    found = sheets(raw, wanted)
    names = [name for name, sheet in found.items() if will_do(sheet)] or list(found)[:1]
    if len(names) > 1:
        raise InputError(
            f"Several sheets hold tables: {quoted(names, 20)}. Choose one with sheet=. "
            "mdscore.read_matrices reads a table of dissimilarities from each."
        )
    return found[names[0]]


def holds_numbers(sheet: Sheet) -> bool:
    return number_count([str(cell) for cell in row[:200]] for row in sheet if any(row)) > 1


def sheet_grid(sheet: Sheet, decimal: str | None) -> Grid:
    """Only numbers typed as text have a decimal mark. The others are written with it, and so keep their value."""
    body = [row[1:] for row in sheet if any(row[1:])][1:]  # the first row and column may be labels
    texts = (cell for cell in chain(*body) if isinstance(cell, str))
    mark = decimal or decimal_mark(chain(texts, _whole_numbers(body)), None)
    return Grid(lambda head: (([_written(cell, mark) for cell in row], None) for row in sheet), mark=mark)


def _whole_numbers(sheet: Sheet) -> list[str]:
    return [str(cell) for cell in chain(*sheet[:40]) if isinstance(cell, int)]


def _written(cell: Any, mark: str) -> str:
    return str(cell).replace(".", mark) if isinstance(cell, float) else str(cell)

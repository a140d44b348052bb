"""`read_metadata`."""

from __future__ import annotations

import re
from collections import Counter
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import numpy as np

from .._base.errors import InputError, check_choice, quoted
from .._base.labels import checked_labels
from .._tables.square import cell_name
from .cells import Grid, as_label, leading_blanks, separator_of_columns, text_grid
from .numbers import PADDED, decimal_mark, parse, shown_mark
from .source import Source, load
from .workbook import Sheet, one_sheet, sheet_grid

if TYPE_CHECKING:
    import pandas as pd

_QIIME_HEADER = re.compile(r"#(Sample|OTU) ?ID", re.IGNORECASE)
_INSDC_MISSING = {"not applicable", "missing", "not collected", "not provided", "restricted access"}
_MISSING_TEXT = {"", "NA", "N/A", "#N/A", "NaN", "<NA>"}


def read_metadata(
    source: Source,
    *,
    sep: str | None = None,
    decimal: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read what is known about the objects: a header, then a row for each, with its label first.

    Labels stay text, as in `read_matrix`, so the two match. A column becomes numbers if all of it is
    numbers, and otherwise stays text. QIIME 2's ``#q2:types`` row overrides that.
    The options are those of `read_matrix`.

    Examples
    --------
    >>> from io import StringIO
    >>> mdscore.read_metadata(StringIO(";depth;use\\n007;1,5;hay\\n012;;pasture"))
         depth      use
    007    1.5      hay
    012    NaN  pasture
    """
    import pandas as pd

    check_choice("decimal", decimal, [None, ".", ","])
    file = load(source, encoding)
    if file.is_workbook:
        grid = sheet_grid(one_sheet(file.raw, sheet, _has_columns), decimal)
    else:
        grid = text_grid(file, sep, decimal, separator_of_columns)
    header, rows, directives = _header_and_rows(grid)
    labels, *columns = zip(*rows, strict=True)
    index = pd.Index(checked_labels(map(as_label, labels), len(labels)), name=header[0] or None)
    proofs = list(islice(filter(shown_mark, chain(*columns)), 100))
    frame = {}
    for place, (name, cells) in enumerate(zip(header[1:], columns, strict=True), 1):
        if name or any(cells):
            declared = {key: "".join(row[place : place + 1]).lower() for key, row in directives.items()}
            column = pd.Series(list(cells), index, name=name or f"column {place}", dtype=object)
            frame[column.name] = _typed(column, declared, grid, proofs)
    return pd.DataFrame(frame, index)


def _has_columns(sheet: Sheet) -> bool:
    return sum(len(row) - row.count("") > 1 for row in sheet) > 1


def _header_and_rows(grid: Grid) -> tuple[list[str], list[list[str]], dict[str, list[str]]]:
    """The header, the objects' rows at its length, and QIIME 2's directives by name."""
    rows = [row for row in grid.rows() if row]
    directives = {row[0].lower(): row for row in rows if row[0].lower().startswith("#q2:")}
    is_qiime = bool(directives) or any(_QIIME_HEADER.fullmatch(row[0]) for row in rows)
    rows = [row for row in rows if not _is_comment(row, is_qiime)]
    widths = Counter(map(len, rows))
    usual_width = max(widths, key=lambda width: (widths[width], width), default=0)
    # A title is one cell, or a name and its value above a wider table.
    start = next((k for k, row in enumerate(rows) if not _is_title(row, usual_width)), len(rows))
    if len(rows) - start < 2 or max(widths) < 2:
        raise InputError(
            "Metadata need a header, and for each object a row with its label and at least one variable. "
            "If the cells were split wrongly, give sep=."
        )
    margin = min(map(leading_blanks, rows[start:]))
    header, *rows = (row[margin:] for row in rows[start:])
    if header[0] and sum(len(row) == len(header) + 1 for row in rows) > len(rows) / 2:
        header = ["", *header]  # R names no column of labels
    header = list(map(as_label, header))
    if repeated := [name for name, count in Counter(header[1:]).items() if name and count > 1]:
        raise InputError(f"Several columns are named {quoted(repeated)}. Give each a name of its own.")
    for row in rows:
        if not row[0]:
            raise InputError(f"The row with {quoted(filter(None, row), 3)} has no label. Fill it in.")
        if len(row) > len(header):
            raise InputError(
                f"Row {quoted(row[:1])} has {len(row)} cells for {len(header)} columns. "
                "Name every column, and put quotes around text that holds the separator."
            )
    return header, [row + [""] * (len(header) - len(row)) for row in rows], directives


def _is_comment(row: list[str], is_qiime: bool) -> bool:
    if is_qiime:
        return row[0].startswith("#") and not _QIIME_HEADER.fullmatch(row[0])
    return row[0].startswith("# ") or (row[0].startswith("#") and len(row) == 1)


def _is_title(row: list[str], usual_width: int) -> bool:
    filled = len(row) - row.count("")
    return filled <= 2 and len(row) < usual_width - 1 if usual_width > 2 else len(row) < usual_width


def _typed(column: Any, declared: dict[str, str], grid: Grid, proofs: list[str]) -> Any:
    """A column of cells as numbers, truth values or text. `proofs` are cells that show the file's decimal mark."""
    kind = declared.get("#q2:types", "")
    if declared.get("#q2:missing") == "insdc:missing":
        column = column.mask(column.isin(_INSDC_MISSING), "")
    if kind == "categorical":
        return _as_text(column, {""}).astype("category")
    if kind not in ("", "numeric"):
        raise InputError(f"#q2:types gives {kind!r} for {column.name!r}. It must be categorical or numeric.")
    cells = set(column)
    if kind or not any(PADDED.fullmatch(cell) or parse(cell, ".") is parse(cell, ",") is None for cell in cells):
        mark = grid.mark or decimal_mark([*cells, *proofs], grid.separator)
        numbers = {cell: parse(cell, mark) for cell in cells}
        if None not in numbers.values():
            values = column.map(numbers).astype(float)
            is_whole = np.all((values.abs() < 2**53) & (values == values.round()))
            return values.astype(np.int64) if is_whole else values
        if kind:
            label = next(label for label, cell in column.items() if numbers[cell] is None)
            raise InputError(f"{cell_name(label, column.name)} holds {column[label]!r}, but #q2:types says numeric.")
    if {cell.lower() for cell in cells - _MISSING_TEXT} <= {"true", "false"}:
        truth = column.str.lower().map({"true": True, "false": False})
        return truth.astype("boolean" if truth.hasnans else bool)
    are_codes = all(re.fullmatch("[A-Z]{2}", cell) for cell in cells - {""})  # NA beside ZA is Namibia
    return _as_text(column, {""} if are_codes else _MISSING_TEXT)


def _as_text(column: Any, missing: set[str]) -> Any:
    return column.map(lambda cell: np.nan if cell in missing else as_label(cell))

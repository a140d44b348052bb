"""Finding the table among the rows: which are titles or notes, and where the labels are."""

from contextlib import suppress

import numpy as np

from .._base.errors import InputError
from .headed import headed
from .rows import TOP, Row
from .shapes import Hints, NoFitError, Table, counts_up
from .unheaded import unheaded


def find_table(rows: list[Row], hints: Hints) -> Table:
    """Leave out as few titles and notes as it takes for the rest to be a table."""
    titles = next(k for k in range(len(rows)) if k >= min(TOP, len(rows) - 1) - 1 or not _is_title(rows, k, hints))
    notes = next(k for k in range(len(rows)) if k >= min(10, len(rows) - 1) or not _is_note(rows[-1 - k]))
    phylip = (
        _is_count(rows, 0) and len(rows) > 2 and (rows[1].is_name(0) or counts_up([row.cells[0] for row in rows[1:]]))
    )
    cause = "The file holds no table."
    for start in range(phylip, max(titles, phylip) + 1):
        for end in range(len(rows), max(len(rows) - notes - 1, start + (len(rows) > 1)), -1):
            counted = start > 0 and _is_count(rows, start - 1)
            try:
                return _table(rows[start:end], hints, counted and rows[start].texts.keys() <= {0})
            except NoFitError as failure:
                if end == len(rows):
                    cause = str(failure)
    raise InputError(cause)


def _is_count(rows: list[Row], k: int) -> bool:
    return len(rows[k]) == 1 and rows[k].cells[0] == str(len(rows) - k - 1)


def _is_note(row: Row) -> bool:
    wordy = len(row.texts) > (len(row) - row.indent) / 2
    return row.indent in row.texts and (len(row) - row.indent <= 2 or wordy)


def _is_title(rows: list[Row], k: int, hints: Hints) -> bool:
    row = rows[k]
    if _is_count(rows, k) or row.cells[0].startswith("# "):
        return True
    # A header is never dropped as a title: one that does not match the rows must be reported.
    header_follows = any(len(later.texts) > 2 for later in rows[k + 1 : k + 6])
    names_no_row = not {later.cells[0] for later in rows[k + 1 :]} & set(row.cells)
    return _is_note(row) and (len(row) - row.indent <= 2 or header_follows or (hints.wordy and names_no_row))


def _table(rows: list[Row], hints: Hints, phylip: bool) -> Table:
    top, below = rows[0], rows[1:]
    if hints.labels is False or not below:
        return unheaded(rows, False, hints)
    if phylip:
        return unheaded(rows, True, hints)
    firsts, names = [row.cells[0] for row in below], top.cells[1:]
    named_rows = sum(row.is_name(0) for row in below) * 2 >= len(below)
    named_columns = bool(names) and sum(map(top.is_name, range(1, len(top)))) * 2 >= len(names) - top.gap
    matching = len(set(names) & set(firsts) - {""}) * 2 >= len(below)
    if named_columns or (matching and named_rows):
        return headed(top, below, named_rows or matching or max(map(len, below)) > len(top) - top.indent)
    if matching and np.isnan(top.values[0]) and (hints.labels or _are_numbered_labels(top, below)):
        return headed(top, below, True)
    if named_rows:
        return unheaded(rows, True, hints)
    return _all_numbers(rows, hints)


def _are_numbered_labels(top: Row, below: list[Row]) -> bool:
    """A blank corner with the same numbers along the top and the side: labels, or a table with a blank diagonal."""
    diagonal = [row.values[k + 1] for k, row in enumerate(below) if len(row) > k + 1]
    names = top.cells[1:]
    if top.texts or not np.isnan(diagonal).all() or counts_up(names):
        return True
    if len(set(names)) < len(names) or not all(map(str.isdecimal, names)):
        return False
    if any((row.values[1:] % 1 > 0).any() for row in below):
        return True
    raise _ambiguous_labels("first row and column")


def _ambiguous_labels(where: str) -> InputError:
    return InputError(f"The {where} may hold numeric labels or values. Say which, with labels=True or labels=False.")


def _all_numbers(rows: list[Row], hints: Hints) -> Table:
    firsts, width = [row.cells[0] for row in rows], max(map(len, rows))
    if len(rows) == width + 1 == len(rows[0]) + 1:
        return headed(rows[0], rows[1:], False)
    if set(rows[0].cells) == set(firsts[1:]) and len(rows[0]) == len(rows) - 1 and len(rows[0]) > 1:
        return headed(rows[0], rows[1:], True)
    if hints.labels or width == len(rows) + 1:
        return unheaded(rows, True, hints)
    table = unheaded(rows, False, hints)
    if hints.labels is None and len(rows[0]) < width and all(map(str.isdecimal, firsts)) and len(rows) > 2:
        fractions = any((row.values[1:] % 1 > 0).any() for row in rows)
        with suppress(NoFitError):
            unheaded(rows, True, hints)
            if fractions or counts_up(firsts):
                raise _ambiguous_labels("first column")
    return table

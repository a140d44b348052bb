"""Finding the table among the rows: which are titles or notes, and where the labels are."""

import re
from contextlib import suppress

import numpy as np

from .._base.errors import InputError, TooLargeError
from .errors import AmbiguityError, NoFitError
from .headed import headed
from .margins import without_margins
from .numeric_labels import table_of_numbers
from .oddities import oddity
from .rows import TOP, Row
from .shapes import Hints, Table, counts_up, has_even_diagonal
from .unheaded import unheaded

_MOST_NOTES = 10


def find_table(rows: list[Row], hints: Hints) -> Table:
    """The table that the rows hold. If they hold none, the error says what they hold instead."""
    try:
        return without_margins(_under_comments(rows, hints) or _among_titles(rows, hints))
    except (AmbiguityError, TooLargeError):
        raise
    except InputError as failure:
        raise InputError(oddity(rows[_title_count(rows, hints) :]) or str(failure)) from None


def _under_comments(rows: list[Row], hints: Hints) -> Table | None:
    """Bare numbers under comments, the last of which may name them, as `numpy.savetxt` writes."""
    start = next((k for k, row in enumerate(rows[:TOP]) if not row.cells[0].startswith("#")), 0)
    if not start or rows[start].texts or hints.labels is not None:
        return None
    *_, comment = (row.cells for row in rows[:start])
    if all(cell.startswith("#") for cell in comment[:2]) and len(comment) > 1:  # the labels are #1, #2
        return None
    try:
        values, labels = _among_titles(rows[start:], hints)
    except NoFitError:
        return None
    cells = [cell for cell in [comment[0].lstrip("# "), *comment[1:]] if cell]
    line = " ".join(cells)
    splits = [[name.strip() for name in re.split("[,;\t]", line)], cells, line.split()]
    return values, labels or next((names for names in splits if len(set(names)) == len(names) == len(values)), None)


def _among_titles(rows: list[Row], hints: Hints) -> Table:
    """Leave out as few titles and notes as it takes for the rest to be a table."""
    notes = next(k for k in range(len(rows)) if k >= min(_MOST_NOTES, len(rows) - 1) or not _is_note(rows[-1 - k]))
    failure = NoFitError("The file holds no table.")
    for start in range(_title_count(rows, hints) + 1):
        for end in range(len(rows), len(rows) - notes - 1, -1):
            left_out = [row for row in rows[:start] + rows[end:] if not np.isnan(row.values).all()]
            if end - start < max(min(2, len(rows)), len(left_out)):  # a few rows among many are no table
                continue
            try:
                return _counted(rows[start:end], hints) or _table(rows[start:end], hints)
            except NoFitError as error:
                failure = error if end == len(rows) else failure
    raise failure


def _title_count(rows: list[Row], hints: Hints) -> int:
    """How many of the first rows may be titles."""
    most = max(0, min(TOP, len(rows) - 1) - 1)
    return next((k for k in range(most) if not _is_title(rows, k, hints)), most)


def _count_in(row: Row) -> int | None:
    """The number of objects, if the row holds only that, once or as rows and columns."""
    cells = row.cells[row.indent :]
    return int(cells[0]) if len(cells) <= 2 and len(set(cells)) == 1 and re.fullmatch(r"\d{1,9}", cells[0]) else None


def _counted(rows: list[Row], hints: Hints) -> Table | None:
    """The rows under their number, as in PHYLIP."""
    count, body = _count_in(rows[0]), rows[1:]
    if count is None or not body:
        return None
    # A triangle that opens with a lone number is a staircase too. Under a count, its edge would be the diagonal.
    if _is_staircase(rows) and not _edge_is_diagonal(body):
        return None
    if 0 in body[0].texts and len(body[0].texts) == 1:
        if count != len(body):
            raise NoFitError(f"The first line announces {count} objects, but {len(body)} rows follow. Is it complete?")
        return unheaded(body, 1, hints)
    for label_columns in (0, 1) if hints.labels is None else (int(hints.labels),):
        with suppress(NoFitError):
            if count - len(body) in (0, 1) and len((table := unheaded(body, label_columns, hints))[0]) == count:
                return table
    return None


def _edge_is_diagonal(rows: list[Row]) -> bool:
    return {row.values[-1] for row in rows} in ({0}, {1}, {100}) and len(rows) > 1


def _is_staircase(rows: list[Row]) -> bool:
    return all(len(row) == k for k, row in enumerate(rows, 1))


def _is_note(row: Row) -> bool:
    filled = len(row) - row.indent
    return row.indent in row.texts and (filled <= 2 or len(row.texts) > filled / 2)


def _is_title(rows: list[Row], k: int, hints: Hints) -> bool:
    row = rows[k]
    if re.match("#( |$)", row.cells[0]):
        return True
    if _count_in(row) is not None:
        return len(rows[k + 1].texts) > 1  # a header follows
    # A header is never dropped as a title: one that does not match the rows must be reported.
    header_follows = any(len(later.texts) > 2 for later in rows[k + 1 : k + 6])
    names_no_row = ({later.cells[0] for later in rows[k + 1 :]} - {""}).isdisjoint(row.cells)
    return _is_note(row) and (len(row) - row.indent <= 2 or (names_no_row and (header_follows or hints.wordy)))


def _table(rows: list[Row], hints: Hints) -> Table:
    top, below = rows[0], rows[1:]
    if hints.labels is False or not below:
        return unheaded(rows, 0, hints)
    side, header = [row.cells[0] for row in below], top.cells[1:]
    has_named_rows = sum(row.is_name(0) for row in below) * 2 >= len(below)
    has_named_columns = bool(header) and sum(map(top.is_name, range(1, len(top)))) * 2 >= len(header) - top.gap
    sides_match = len(set(header) & set(side) - {""}) * 2 >= len(below)
    if has_named_columns or (sides_match and has_named_rows):
        rows_are_longer = max(map(len, below)) > len(top) - top.indent
        return headed(top, below, 1 if has_named_rows or sides_match or rows_are_longer else 0)
    if has_named_rows:
        return _with_named_rows(rows, hints)
    if sides_match and np.isnan(top.values[0]) and (hints.labels or _are_numbered_sides(top, below)):
        return headed(top, below, 1)
    return table_of_numbers(rows, hints)


def _with_named_rows(rows: list[Row], hints: Hints) -> Table:
    """The first row is an object's, or else a header that numbers the columns."""
    try:
        return unheaded(rows, 1, hints)
    except NoFitError:
        if counts_up(rows[0].cells[1:]) and has_even_diagonal((table := headed(rows[0], rows[1:], 1))[0]):
            return table
        raise


def _are_numbered_sides(top: Row, below: list[Row]) -> bool:
    """A blank corner with the same numbers along the top and the side: labels, or a table with a blank diagonal."""
    diagonal = [row.values[k] for k, row in enumerate(below, 1) if len(row) > k]
    header = top.cells[1:]
    is_triangle = any(row.gap > 1 for row in below) or len(below[0]) == 1
    if top.texts or not np.isnan(diagonal).all() or counts_up(header) or is_triangle:
        return True
    if len(set(header)) < len(header) or not all(map(str.isdecimal, header)):
        return False
    if any((row.values[1:] % 1 > 0).any() for row in below):
        return True
    raise AmbiguityError(
        "The first row and column may hold labels or values. Say which, with labels=True or labels=False."
    )

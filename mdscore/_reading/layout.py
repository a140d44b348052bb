"""Finding the table among the rows: titles, labels, and a square or a triangle."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from unicodedata import normalize

import numpy as np

from .._arrays import Floats
from .._errors import InputError, quoted
from .._labels import checked_labels
from .._tables import FEATURES_HINT, cell_name
from .rows import TOP, Row

Table = tuple[Floats, list[str] | None]


class NoFitError(InputError):
    """These rows are no table when read in this way. Another way may do."""


@dataclass(frozen=True)
class Hints:
    labels: bool | None
    diagonal: bool | None
    wordy: bool  # cells are split at spaces, so a title has many


def find_table(rows: list[Row], hints: Hints) -> Table:
    """Leave out as few titles and notes as it takes for the rest to be a table."""
    titles = next(k for k in range(len(rows)) if k >= min(TOP, len(rows) - 1) - 1 or not _is_title(rows, k, hints))
    notes = next(k for k in range(len(rows)) if k >= min(10, len(rows) - 1) or not _is_note(rows[-1 - k]))
    failures = []
    phylip = (
        _is_count(rows, 0) and len(rows) > 2 and (rows[1].is_name(0) or _counts_up([row.cells[0] for row in rows[1:]]))
    )
    for start in range(phylip, max(titles, phylip) + 1):
        for end in range(len(rows), max(len(rows) - notes - 1, start), -1):
            counted = start > 0 and _is_count(rows, start - 1)
            try:
                return _table(rows[start:end], hints, counted and rows[start].texts.keys() <= {0})
            except NoFitError as failure:
                failures.append(failure)
    raise InputError(str(failures[-1]))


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
        return _unheaded(rows, False, hints)
    if phylip:
        return _unheaded(rows, True, hints)
    firsts, names = [row.cells[0] for row in below], top.cells[1:]
    named_rows = sum(row.is_name(0) for row in below) * 2 >= len(below)
    named_columns = bool(names) and sum(map(top.is_name, range(1, len(top)))) * 2 >= len(names) - top.gap
    matching = len(set(names) & set(firsts) - {""}) * 2 >= len(below)
    if named_columns or (matching and named_rows):
        return _headed(top, below, named_rows or matching or max(map(len, below)) > len(top) - top.indent)
    if matching and np.isnan(top.values[0]) and (hints.labels or _are_numbered_labels(top, below)):
        return _headed(top, below, True)
    if named_rows:
        return _unheaded(rows, True, hints)
    return _all_numbers(rows, hints)


def _are_numbered_labels(top: Row, below: list[Row]) -> bool:
    """A blank corner with the same numbers along the top and the side: labels, or a table with a blank diagonal."""
    diagonal = [row.values[k + 1] for k, row in enumerate(below) if len(row) > k + 1]
    names = top.cells[1:]
    if top.texts or not np.isnan(diagonal).all() or _counts_up(names):
        return True
    if len(set(names)) < len(names) or not all(map(str.isdecimal, names)):
        return False
    if any((row.values[1:] % 1 > 0).any() for row in below):
        return True
    raise _ambiguous_labels("first row and column")


def _counts_up(names: list[str]) -> bool:
    return all(map(str.isdecimal, names)) and len(names) > 2 and all(int(b) == int(a) + 1 for a, b in pairwise(names))


def _ambiguous_labels(where: str) -> InputError:
    return InputError(f"The {where} may hold numeric labels or values. Say which, with labels=True or labels=False.")


def _all_numbers(rows: list[Row], hints: Hints) -> Table:
    firsts, width = [row.cells[0] for row in rows], max(map(len, rows))
    if len(rows) == width + 1 == len(rows[0]) + 1:
        return _headed(rows[0], rows[1:], False)
    if set(rows[0].cells) == set(firsts[1:]) and len(rows[0]) == len(rows) - 1 and len(rows[0]) > 1:
        return _headed(rows[0], rows[1:], True)
    if hints.labels or width == len(rows) + 1:
        return _unheaded(rows, True, hints)
    table = _unheaded(rows, False, hints)
    if hints.labels is None and len(rows[0]) < width and all(map(str.isdecimal, firsts)) and len(rows) > 2:
        fractions = any((row.values[1:] % 1 > 0).any() for row in rows)
        with suppress(NoFitError):
            _unheaded(rows, True, hints)
            if fractions or _counts_up(firsts):
                raise _ambiguous_labels("first column")
    return table


def _headed(top: Row, body: list[Row], labelled: bool) -> Table:
    """A table under a header, whose labels say where every cell belongs."""
    names = [row.cells[0] for row in body]
    # R writes no cell above the row labels.
    has_corner = labelled and top.cells[0] not in names and not (top.cells[0] and max(map(len, body)) > len(top))
    columns = top.cells[has_corner:]
    if not labelled or (set(names).isdisjoint(columns) and _counts_up(names) and len(names) == len(columns)):
        names = columns[1:] if len(body) == len(columns) - 1 and len(body[0]) - labelled == 1 else columns[: len(body)]
        if len(names) != len(body):
            raise _not_square(len(body), len(columns))
    columns = _spelled_as(columns, names)
    if labelled and _ends_in_remarks(names, columns, body):
        columns, body = columns[:-1], [row.cut(len(columns)) for row in body]
    _check_sides(names, columns, body, labelled)
    labels = list(dict.fromkeys([*columns, *names] if columns[0] not in names else [*names, *columns]))
    place = {label: k for k, label in enumerate(labels)}
    values, targets = np.full((len(labels), len(labels)), np.nan), np.array([place[name] for name in columns])
    packed = _is_packed_upper(body, labelled)
    for name, row in zip(names, body, strict=True):
        cells = row.values[labelled:]
        if len(cells) > len(columns):
            raise NoFitError(
                f"Row {quoted([name])} has {len(cells)} values for {len(columns)} columns. Remove the extra ones."
            )
        shift = len(columns) - len(cells) if packed else 0
        _refuse_text(row, labelled, name, columns[shift:])
        values[place[name], targets[shift : shift + len(cells)]] = cells
    return values, labels


def _spelled_as(columns: list[str], names: list[str]) -> list[str]:
    """The header in the rows' spelling, where they differ only in case or in how accents are stored."""
    folded = [normalize("NFC", label).casefold() for label in [*names, *columns]]
    spelling = dict(zip(folded, names, strict=False))
    if len(spelling) < len(names):
        return columns
    return [spelling.get(key, column) for key, column in zip(folded[len(names) :], columns, strict=True)]


def _ends_in_remarks(names: list[str], columns: list[str], body: list[Row]) -> bool:
    """Whether the table is whole without its last column, which holds text and no number."""
    last = len(columns)
    filled = [row for row in body if len(row) > last]
    return set(columns[:-1]) == set(names) and bool(filled) and all(np.isnan(row.values[last]) for row in filled)


def _check_sides(names: list[str], columns: list[str], body: list[Row], labelled: bool) -> None:
    for side in (names, columns):
        if "" in side:
            before = quoted(side[: side.index("")][-1:]) or "the corner"
            raise NoFitError(f"The row or column after {before} has no label. Fill it in.")
    only_rows, only_columns = (sorted(set(one) - set(other)) for one, other in ((names, columns), (columns, names)))
    # A printed triangle may leave out the one row, or the one column, that would be empty.
    offset = names[:-1] == columns[1:] or names[1:] == columns[:-1]
    trimmed = names in (columns[1:], columns[:-1]) or columns in (names[1:], names[:-1])
    filled = all(len(row) > 1 for row in body if row.cells[0] in only_rows)
    if (only_rows or only_columns) and not ((offset or trimmed) and filled and _is_triangle(body, labelled)):
        raise NoFitError(
            f"Row and column labels differ: only the rows have {quoted(only_rows) or 'none'}; only the "
            f"columns have {quoted(only_columns) or 'none'}. Make them match. {FEATURES_HINT}"
        )
    checked_labels(names, len(names))
    checked_labels(columns, len(columns))


def _is_triangle(rows: list[Row], labelled: bool) -> bool:
    """Whether no row has more values than its place in a triangle allows."""
    counts = np.array([np.count_nonzero(~np.isnan(row.values[labelled:])) for row in rows])
    room = np.arange(1, len(rows) + 1)
    return bool((counts <= room).all() or (counts <= room[::-1]).all())


def _is_packed_upper(rows: list[Row], labelled: bool) -> bool:
    """An upper triangle pushed against the left margin, each row one shorter than the last."""
    flush = not any(row.gap if labelled else row.indent for row in rows)
    return flush and len(rows[-1]) - labelled <= 1 and all(len(a) == len(b) + 1 for a, b in pairwise(rows))


def _unheaded(rows: list[Row], labelled: bool, hints: Hints) -> Table:
    """A table with no header, whose shape alone says where the cells belong."""
    count, lengths = len(rows), [len(row) - labelled for row in rows]
    starts = [(row.gap if labelled else row.indent) for row in rows]
    first = lengths[0]
    slack = [first + k - length for k, length in enumerate(lengths)]  # gaps can shorten a few rows
    lower = first <= 1 and lengths[-1] > 0 and min(slack) == 0 and slack[1:].count(0) * 2 >= count - 1
    upper = _is_packed_upper(rows, labelled) or (not labelled and count > 1 and starts == list(range(count)))
    names = [row.cells[0] for row in rows] if labelled else None
    if lower or upper:
        lines = [row.values[labelled + (start if upper else 0) :] for row, start in zip(rows, starts, strict=True)]
        edge = [line[0] if upper else line[-1] for line in lines if len(line)]
        looks_diagonal = _is_diagonal(edge, lines, hints, labelled)
        diagonal = len(edge) == count if labelled else looks_diagonal
        if labelled and looks_diagonal != diagonal and (looks_diagonal or len(set(edge)) > 2):
            raise NoFitError("The triangle has one label too many or too few. Give each object a row, or add a header.")
        n = count + (not labelled and not diagonal)
        spots = [(k + (n - count), 0) if lower else (k, k + (not diagonal)) for k in range(count)]
    elif max(lengths) == count and first > 0:
        n, lines, spots = count, [row.values[labelled:] for row in rows], [(k, 0) for k in range(count)]
    else:
        raise _not_square(count, max(lengths))
    values = np.full((n, n), np.nan)
    for row, line, (i, j) in zip(rows, lines, spots, strict=True):
        if j + len(line) > n:
            raise _not_square(count, max(lengths))
        _refuse_text(row, labelled, names[i] if names else str(i), names or [str(k) for k in range(n)])
        values[i, j : j + len(line)] = line
    return values, names and list(map(str, checked_labels(names, n)))


def _is_diagonal(edge: list[float], lines: list[Floats], hints: Hints, labelled: bool) -> bool:
    """Whether a triangle's long edge holds each object against itself."""
    if hints.diagonal is not None:
        return hints.diagonal
    if np.isnan(edge).all() or not np.any(edge):
        return True
    constant = len(edge) > 2 and len(set(edge)) == 1 and edge[0] >= np.nanmax(np.concatenate(lines))
    if constant and edge[0] != 1 and not labelled:
        raise InputError(
            f"Every row of the triangle has {edge[0]:g} on its edge, which may or may not be the diagonal. "
            "Say which, with diagonal=True or diagonal=False."
        )
    return bool(constant)


def _refuse_text(row: Row, labelled: bool, name: str, columns: list[str]) -> None:
    for position, text in row.texts.items():
        if position >= labelled:
            error = NoFitError if len(row.texts) > 2 or position == 0 else InputError
            column = columns[min(position - labelled, len(columns) - 1)]
            raise error(
                f"{cell_name(name, column)} holds {text!r}, which is not a number. Correct it, or leave it blank."
            )


def _not_square(rows: int, columns: int) -> NoFitError:
    return NoFitError(
        f"Found {rows} rows of up to {columns} values, which is neither a square nor a triangle. "
        f"If the cells were split wrongly, give sep=. {FEATURES_HINT}"
    )

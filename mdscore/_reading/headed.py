"""A table under a header."""

from unicodedata import normalize

import numpy as np

from .._base.errors import quoted
from .._base.labels import checked_labels
from .._tables.square import FEATURES_HINT
from .rows import Row
from .shapes import NoFitError, Table, counts_up, is_packed_upper, not_square, refuse_text


def headed(top: Row, body: list[Row], labelled: bool) -> Table:
    """A table under a header, whose labels say where every cell belongs."""
    names = [row.cells[0] for row in body]
    # R writes no cell above the row labels.
    has_corner = labelled and top.cells[0] not in names and not (top.cells[0] and max(map(len, body)) > len(top))
    columns = top.cells[has_corner:]
    if not labelled or (set(names).isdisjoint(columns) and counts_up(names) and len(names) == len(columns)):
        names = columns[1:] if len(body) == len(columns) - 1 and len(body[0]) - labelled == 1 else columns[: len(body)]
        if len(names) != len(body):
            raise not_square(len(body), len(columns))
    columns = _spelled_as(columns, names)
    if labelled and _ends_in_remarks(names, columns, body):
        columns, body = columns[:-1], [row.cut(len(columns)) for row in body]
    _check_sides(names, columns, body, labelled)
    labels = list(dict.fromkeys([*columns, *names] if columns[0] not in names else [*names, *columns]))
    place = {label: k for k, label in enumerate(labels)}
    values, targets = np.full((len(labels), len(labels)), np.nan), np.array([place[name] for name in columns])
    in_order = columns == labels[: len(columns)]
    packed = is_packed_upper(body, labelled)
    for name, row in zip(names, body, strict=True):
        cells = row.values[labelled:]
        if len(cells) > len(columns):
            raise NoFitError(
                f"Row {quoted([name])} has {len(cells)} values for {len(columns)} columns. Remove the extra ones."
            )
        shift = len(columns) - len(cells) if packed else 0
        refuse_text(row, labelled, name, columns[shift:])
        span = slice(shift, shift + len(cells))
        values[place[name], span if in_order else targets[span]] = cells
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

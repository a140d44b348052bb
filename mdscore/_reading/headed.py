"""A table under a header."""

import re
from collections.abc import Callable
from unicodedata import normalize

import numpy as np

from .._base.errors import quoted
from .._base.labels import checked_labels
from .errors import NoFitError
from .margins import is_summary_name
from .rows import Row
from .shapes import FEATURES_HINT, Table, counts_up, is_packed_upper, not_square, refuse_text


def headed(top: Row, body: list[Row], label_columns: int) -> Table:
    """A table under a header, whose labels say where every cell belongs."""
    names, columns = _sides(top, body) if label_columns else (_names_from(top.cells, body, 0), top.cells)
    if label_columns and _ends_in_remarks(names, columns, body):
        columns, body = columns[:-1], [row.cut(len(columns)) for row in body]
    _check_sides(names, columns, body, label_columns)
    labels = list(dict.fromkeys([*columns, *names] if columns[0] not in names else [*names, *columns]))
    place = {label: k for k, label in enumerate(labels)}
    values, targets = np.full((len(labels), len(labels)), np.nan), np.array([place[name] for name in columns])
    in_order = columns == labels[: len(columns)]
    packed = is_packed_upper(body, label_columns)
    for name, row in zip(names, body, strict=True):
        cells = row.values[label_columns:]
        if len(cells) > len(columns):
            raise NoFitError(
                f"Row {quoted([name])} has {len(cells)} values for {len(columns)} columns. Remove the extra ones."
            )
        shift = len(columns) - len(cells) if packed else 0
        refuse_text(row, label_columns, name, columns[shift:] if shift else columns)
        span = slice(shift, shift + len(cells))
        values[place[name], span if in_order else targets[span]] = cells
    return values, labels


def _sides(top: Row, body: list[Row]) -> tuple[list[str], list[str]]:
    """The labels of the rows and of the columns, in one spelling."""
    names, corner = [row.cells[0] for row in body], top.cells[0]
    # R writes no cell above the row labels.
    has_no_corner = corner in names or (corner != "" and max(map(len, body)) > len(top))
    columns = _spelled_as(top.cells if has_no_corner else top.cells[1:], names)
    if not set(names).isdisjoint(columns):
        return names, columns
    if counts_up(names) and len(names) == len(columns) and not counts_up(columns):
        return _names_from(columns, body, 1), columns
    if _are_positions(columns) and len(names) - len(columns) in (0, 1) and not counts_up(names):
        names = [re.sub(rf"^\(?{k}[.):]? +", "", name) for k, name in enumerate(names, 1)]  # 1. Height
        return names, names[: len(columns)]
    return names, columns


def _are_positions(columns: list[str]) -> bool:
    """Whether the header only numbers the columns, as journals, R and pandas do."""
    numbers = [re.sub(r"^[VX(]|[.)]$", "", column) for column in columns]
    return counts_up(numbers) and numbers[0] in ("0", "1")


def _names_from(columns: list[str], body: list[Row], label_columns: int) -> list[str]:
    """The names of rows that have none. A triangle may lack its empty first or last row."""
    lacks_first = len(body) == len(columns) - 1 and len(body[0]) - label_columns == 1
    names = columns[1:] if lacks_first else columns[: len(body)]
    if len(names) != len(body):
        raise not_square(len(body), len(columns))
    return names


def _spelled_as(columns: list[str], names: list[str]) -> list[str]:
    """The header in the rows' spelling, where it differs in case, in how accents are stored, or as R rewrites it."""
    spellings: list[Callable[[str], str]] = [_folded, lambda name: _folded(_as_in_r(name))]
    for spelling in spellings:
        if set(columns) <= set(names):
            break
        name_of = {spelling(name): name for name in names}
        if len(name_of) == len(names):
            columns = [name_of.get(spelling(column), column) for column in columns]
    return columns


def _folded(name: str) -> str:
    return normalize("NFC", name).casefold()


def _as_in_r(name: str) -> str:
    """What R's make.names makes of it."""
    prefix = "" if re.match(r"[^\W\d_]|\.(?!\d)", name) else "X"
    return prefix + re.sub(r"\W", ".", normalize("NFC", name)) + ("." if name == "NA" else "")


def _ends_in_remarks(names: list[str], columns: list[str], body: list[Row]) -> bool:
    """Whether the table is whole without its last column, which holds text and no number."""
    last = len(columns)
    filled = [row for row in body if len(row) > last]
    return set(columns[:-1]) == set(names) and bool(filled) and all(np.isnan(row.values[last]) for row in filled)


def _check_sides(names: list[str], columns: list[str], body: list[Row], label_columns: int) -> None:
    for side in (names, columns or [""]):
        if "" in side:
            before = quoted(side[: side.index("")][-1:]) or "the corner"
            raise NoFitError(f"The row or column after {before} has no label. Fill it in.")
    only_rows, only_columns = (sorted(set(one) - set(other)) for one, other in ((names, columns), (columns, names)))
    # A printed triangle may leave out the one row, or the one column, that would be empty.
    offset = names[:-1] == columns[1:] or names[1:] == columns[:-1]
    trimmed = names in (columns[1:], columns[:-1]) or columns in (names[1:], names[:-1])
    filled = all(len(row) > 1 for row in body if row.cells[0] in only_rows)
    are_alike = all(map(is_summary_name, only_rows + only_columns))
    if not (are_alike or ((offset or trimmed) and filled and _is_triangle(body, label_columns))):
        raise NoFitError(
            f"Row and column labels differ: only the rows have {quoted(only_rows) or 'none'}; only the "
            f"columns have {quoted(only_columns) or 'none'}. Make them match. {FEATURES_HINT}"
        )
    checked_labels(names, len(names))
    checked_labels(columns, len(columns))


def _is_triangle(rows: list[Row], label_columns: int) -> bool:
    """Whether no row has more values than its place in a triangle allows."""
    counts = np.array([np.count_nonzero(~np.isnan(row.values[label_columns:])) for row in rows])
    room = np.arange(1, len(rows) + 1)
    return bool((counts <= room).all() or (counts <= room[::-1]).all())

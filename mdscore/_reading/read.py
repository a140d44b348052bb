"""`read_matrix` and `read_matrices`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from .._base.arrays import Floats
from .._base.errors import InputError, TooLargeError, check_choice, quoted
from .._base.parallel import upper_tiles
from .._tables.remedies import look_like_identities
from .._tables.square import check_enough
from .bulk import WHITESPACE
from .cells import Grid, separator_of_numbers, text_grid
from .errors import AmbiguityError
from .formats import announced_tables
from .layout import find_table
from .pair_columns import pair_columns
from .pair_list import PairList, read_pair_lists
from .phylip import readings
from .rows import read_rows
from .shapes import Hints, Table
from .source import Source, load
from .workbook import Sheet, holds_numbers, one_sheet, sheet_grid, sheets

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class _Options:
    value: str | int | None
    labels: bool | None
    diagonal: bool | None


def read_matrix(
    source: Source,
    value: str | int | None = None,
    *,
    sep: str | None = None,
    decimal: str | None = None,
    labels: bool | None = None,
    diagonal: bool | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a table of dissimilarities or similarities from a file in any of the :doc:`formats <formats>`.

    The table may be square, a triangle or a list of pairs, with or without labels and a diagonal, and
    may have a title above it and notes below. Labels stay text, so ``007`` and ``NA`` survive. A blank,
    ``NA``, a dash or a pair that is not listed is missing: it takes its mirror's value, or else is NaN.
    A diagonal that is not given is 0, unless the values look like percent identities.
    No option is needed unless the file is ambiguous, and then the error names it.

    Parameters
    ----------
    source
        A path or an open file, which may be compressed.
    value
        The column of a list of pairs that holds the values, by name or by position from 0.
    sep
        The character between cells; ``" "`` stands for any run of spaces.
    decimal
        The decimal mark, ``"."`` or ``","``. The other may group thousands.
    labels
        Whether numbers in the first row or column are labels.
    diagonal
        Whether a triangle includes its diagonal.
    sheet
        The name or position of a sheet.
    encoding
        The text encoding, if it is guessed wrongly.

    Examples
    --------
    >>> from io import StringIO
    >>> mdscore.read_matrix(StringIO("Oslo\\nBergen;3,5\\nBodø;8;7,5"))
            Oslo  Bergen  Bodø
    Oslo     0.0     3.5   8.0
    Bergen   3.5     0.0   7.5
    Bodø     8.0     7.5   0.0
    """
    check_choice("decimal", decimal, [None, ".", ","])
    file = load(source, encoding)
    if file.is_workbook:
        grids = [sheet_grid(one_sheet(file.raw, sheet, holds_numbers), decimal)]
    elif tables := announced_tables(file):
        if len(tables) > 1:
            raise InputError(f"The file holds {len(tables)} tables. Read them with mdscore.read_matrices.")
        return _frame(tables[0])
    else:
        grids = readings(file, text_grid(file, sep, decimal, separator_of_numbers))
    return _frame(_table(grids, _Options(value, labels, diagonal)))


def read_matrices(
    source: Source,
    value: str | int | None = None,
    *,
    subject: str | int | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    labels: bool | None = None,
    diagonal: bool | None = None,
    encoding: str | None = None,
) -> dict[str, pd.DataFrame]:
    """Read several tables of the same objects, by name.

    The file may be a workbook with a sheet for each table, a list of pairs with a column that names the
    subject or with a column of values for each, or a stack in a NumPy or NEXUS file, which is numbered
    from 0. The other options are those of `read_matrix`.

    Parameters
    ----------
    subject
        The column of a list of pairs that says whose they are, by name or by position from 0.

    Examples
    --------
    >>> from io import StringIO
    >>> tables = mdscore.read_matrices(StringIO("judge,first,second,rating\\nAnn,A,B,3\\nBo,A,B,5"))
    >>> tables["Bo"]
         A    B
    A  0.0  5.0
    B  5.0  0.0
    """
    check_choice("decimal", decimal, [None, ".", ","])
    file, options = load(source, encoding), _Options(value, labels, diagonal)
    if file.is_workbook:
        found = {name: sheet for name, sheet in sheets(file.raw).items() if holds_numbers(sheet)}
        if not found:
            raise InputError("No sheet of the workbook holds numbers.")
        if len(found) > 1:
            return {name: _sheet_frame(name, sheet, decimal, options) for name, sheet in found.items()}
        name, sheet = found.popitem()
        grids = [sheet_grid(sheet, decimal)]
    elif tables := announced_tables(file):
        return {str(number): _frame(table) for number, table in enumerate(tables)}
    else:
        name, grids = "0", readings(file, text_grid(file, sep, decimal, separator_of_numbers))
    if columns := pair_columns(grids[0], is_certain=value is not None):
        return {name: _frame(table) for name, table in read_pair_lists(grids[0], columns, value, subject).items()}
    return {name: _frame(_table(grids, options))}


def _sheet_frame(name: str, sheet: Sheet, decimal: str | None, options: _Options) -> pd.DataFrame:
    try:
        return _frame(_table([sheet_grid(sheet, decimal)], options))
    except InputError as error:
        raise type(error)(f"In the sheet {quoted([name])}: {error}") from None


def _table(grids: list[Grid], options: _Options) -> Table:
    """The table in the first of the grids that holds one."""
    is_table = options.value is None and (options.labels is False or options.diagonal is not None)
    if not is_table and (columns := pair_columns(grids[0], is_certain=options.value is not None)):
        column = columns.value(options.value)
        return PairList(grids[0], columns, [column]).table(column)
    if options.value is not None:
        raise InputError("value= chooses a column of a list of pairs, and the file holds no such list. Leave it out.")
    failures = []
    for grid in grids:
        try:
            return find_table(read_rows(grid), Hints(options.labels, options.diagonal, grid.separator == WHITESPACE))
        except (AmbiguityError, TooLargeError):
            raise
        except InputError as failure:
            failures.append(failure)
    raise failures[0]


def _frame(table: Table) -> pd.DataFrame:
    import pandas as pd

    values, labels = table
    check_enough(len(values))
    if np.isnan(values.max()):
        _fill_gaps(values)
    index = None if labels is None else pd.Index(labels)
    return pd.DataFrame(values, index=index, columns=index, copy=False)


def _fill_gaps(values: Floats) -> None:
    """A gap takes its mirror's value, and one on the diagonal the value of the rest of it."""
    for rows, columns in upper_tiles(len(values)):
        upper, lower = values[rows, columns], values[columns, rows].T
        np.copyto(upper, lower, where=np.isnan(upper))
        np.copyto(lower, upper, where=np.isnan(lower))
    diagonal = values.diagonal()
    given = np.unique(diagonal[~np.isnan(diagonal)])
    # A 0 beside percent identities would pass them off as dissimilarities. Left blank, they get a warning.
    if len(given) or not look_like_identities(values):
        np.fill_diagonal(values, np.where(np.isnan(diagonal), given[0] if len(given) == 1 else 0, diagonal))

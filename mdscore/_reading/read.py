"""`read_matrix`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .._base.errors import InputError, check_choice
from .._base.parallel import upper_tiles
from .._tables.square import check_enough
from .bulk import WHITESPACE
from .cells import separator_of_numbers, text_grid
from .layout import find_table
from .phylip import readings
from .rows import read_rows
from .shapes import Hints
from .source import Source, load
from .workbook import holds_numbers, one_sheet, sheet_grid

if TYPE_CHECKING:
    import pandas as pd


def read_matrix(
    source: Source,
    *,
    sep: str | None = None,
    decimal: str | None = None,
    labels: bool | None = None,
    diagonal: bool | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a table of dissimilarities or similarities from CSV, tab-separated text, PHYLIP or Excel.

    The table may be square or a triangle, with or without labels and a diagonal, and may have a
    title above it and notes below. Labels stay text, so ``007`` and ``NA`` survive. Among the values,
    a blank, ``NA`` or a dash is missing: it takes its mirror's value, or else is NaN. A diagonal that is
    not given is 0. No option is needed unless the file is ambiguous, and then the error names it.

    Parameters
    ----------
    source
        A path or an open file.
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
    import pandas as pd

    check_choice("decimal", decimal, [None, ".", ","])
    file = load(source, encoding)
    if file.is_workbook:
        grids = [sheet_grid(one_sheet(file.raw, sheet, holds_numbers), decimal)]
    else:
        grids = readings(file, text_grid(file, sep, decimal, separator_of_numbers))
    failures = []
    for grid in grids:
        try:
            values, names = find_table(read_rows(grid), Hints(labels, diagonal, grid.separator == WHITESPACE))
        except InputError as failure:
            failures.append(failure)
            continue
        check_enough(len(values))
        for rows, columns in upper_tiles(len(values)) if np.isnan(values.max()) else []:
            upper, lower = values[rows, columns], values[columns, rows].T
            np.copyto(upper, lower, where=np.isnan(upper))
            np.copyto(lower, upper, where=np.isnan(lower))
        np.fill_diagonal(values, np.where(np.isnan(values.diagonal()), 0, values.diagonal()))
        index = None if names is None else pd.Index(names)
        return pd.DataFrame(values, index=index, columns=index, copy=False)
    raise failures[0]

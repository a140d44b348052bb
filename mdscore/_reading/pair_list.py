"""From a list of pairs to one table, or to a table for each subject."""

from __future__ import annotations

from collections.abc import Hashable
from itertools import chain, islice
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

import numpy as np

from .._base.arrays import Floats, Indices
from .._base.errors import InputError, MDSWarning, TooLargeError, quoted, warn
from .._base.limits import TABLE
from .._tables.pairs import RepeatedPairError, check_pair_count, numbered_objects, pair_table
from .bulk import MISSING_SPELLINGS, WHITESPACE, read_csv
from .cells import Grid, as_label
from .errors import AmbiguityError
from .numbers import decimal_mark, parse, shown_mark
from .pair_columns import SUBJECT_NAME, PairColumns
from .shapes import FEATURES_HINT, Table, not_a_number

if TYPE_CHECKING:
    import pandas as pd

_ROWS_PER_CHUNK = 500_000


class PairList:
    """Every row of the list: its two objects, by number, and its other columns."""

    def __init__(self, grid: Grid, columns: PairColumns, value_columns: list[int]) -> None:
        self._grid, self._columns = grid, columns
        self._cells = _without_notes(_read_cells(grid, columns, value_columns), columns)
        first, second = self._cells[columns.first], self._cells[columns.second]
        self._first, self._second, labels = numbered_objects(first, second, _tidy)
        self._labels = list(map(str, labels))
        self._warn_of_spellings()
        seen_first, seen_second = (np.bincount(side, minlength=len(labels)) > 0 for side in (self._first, self._second))
        if not (seen_first & seen_second).any() and min(seen_first.sum(), seen_second.sum()) > 1:
            raise InputError(
                f"No label occurs in both {columns.name(columns.first)!r} and {columns.name(columns.second)!r}, so "
                "the rows pair one set of objects with another. If they are objects and features, pivot them and "
                "use Dissimilarities.from_features. If they are dissimilarities, use Dissimilarities.from_pairs."
            )

    @property
    def object_count(self) -> int:
        return len(self._labels)

    def table(self, column: int) -> Table:
        try:
            return self._table(column, self._values(column), slice(None))
        except RepeatedPairError as error:
            if not (subjects := self.subject_columns(column)):
                raise InputError(f"{error} {FEATURES_HINT}") from None
            raise InputError(
                f"The pairs recur with other values, once for each entry of {self._columns.name(subjects[0])!r}. "
                "Read a table for each with mdscore.read_matrices."
            ) from error

    def tables(self, column: int, subject: int) -> dict[str, Table]:
        """A table for each entry of the subject column. All have the same objects, in one order."""
        import pandas as pd

        codes, names = pd.factorize(self._cells[subject].astype("category").map(_tidy))
        if "" in names:
            raise InputError(f"Some pairs have no entry in {self._columns.name(subject)!r}. Fill it in.")
        check_stack(len(names), len(self._labels))
        values = self._values(column)
        rows_of = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
        tables = {}
        for name, rows in zip(names, rows_of, strict=True):
            try:
                tables[name] = self._table(column, values, rows)
            except RepeatedPairError as error:
                raise InputError(f"For {quoted([name])}: {error}") from None
        return tables

    def subject_columns(self, value_column: int | None) -> list[int]:
        """The columns that part the rows into several lists, in each of which a pair occurs once."""
        import pandas as pd

        columns, n = self._columns, len(self._labels)
        pairs = self._first.astype(np.int64) * n + self._second
        others = [k for k in range(self._cells.shape[1]) if k not in (columns.first, columns.second, value_column)]
        named = [k for k in others if SUBJECT_NAME.fullmatch(columns.name(k))]
        if named or pd.Index(pairs).is_unique:
            return named
        counts = {}
        for k in others:
            codes, names = pd.factorize(self._cells[k], use_na_sentinel=False)
            if len(names) * 2 <= len(codes) and pd.Index(codes * n * n + pairs).is_unique:
                counts[k] = len(names)
        return [k for k, count in counts.items() if count == min(counts.values())]

    def _warn_of_spellings(self) -> None:
        """A list repeats each label, so a slip makes a new object. Two real objects would be listed as a pair."""
        first_of = dict[str, int]()
        keys = [normalize("NFKC", label).casefold().rstrip(".") for label in self._labels]
        twins = [(first_of[key], k) for k, key in enumerate(keys) if first_of.setdefault(key, k) != k]
        for twin in twins[:10]:
            if not (np.isin(self._first, twin) & np.isin(self._second, twin) & (self._first != self._second)).any():
                names = quoted(self._labels[k] for k in twin)
                warn(f"The labels {names} are read as two objects. If they are one, spell them alike.", MDSWarning)
                return

    def _table(self, column: int, values: Floats, rows: slice | Indices) -> Table:
        table = pair_table(self._first[rows], self._second[rows], values[rows], self._labels)
        if self._columns.holds_identities(column):
            np.fill_diagonal(table, np.nan_to_num(table.diagonal(), nan=100 if (values > 1).any() else 1))
        return table, self._labels

    def _values(self, column: int) -> Floats:
        cells = self._cells[column]
        if cells.dtype == float:
            return cells.to_numpy()
        cells = cells.astype("category")
        texts = [str(text).strip() for text in cells.cat.categories]
        mark = self._grid.mark or decimal_mark(texts, self._grid.separator)
        values, codes = [parse(text, mark) for text in texts], cells.cat.codes.to_numpy()
        wrong = np.array([value is None for value in values])[codes]
        if wrong.any():
            row = int(wrong.argmax())
            first, second = self._labels[self._first[row]], self._labels[self._second[row]]
            raise InputError(not_a_number(first, second, texts[codes[row]]))
        return np.array(values, dtype=float)[codes]


def _tidy(label: Hashable) -> str:
    """One spelling for labels that look the same."""
    return normalize("NFC", as_label(str(label))).replace("\xa0", " ")


def read_pair_lists(
    grid: Grid, columns: PairColumns, value: str | int | None, subject: str | int | None
) -> dict[str, Table]:
    """A table for each subject, who has either a share of the rows or a column of values."""
    pairs = PairList(grid, columns, [])
    named = None if value is None else columns.value(value)
    subjects = pairs.subject_columns(named) if subject is None else [columns.position(subject, "subject")]
    if len(subjects) > 1:
        raise AmbiguityError(f"Several columns may name the subject. {columns.choice(subjects, 'subject')}")
    if subjects:
        return pairs.tables(columns.value(value, subjects), subjects[0])
    wide = columns.numeric() if columns.header and value is None else [columns.value(value)]
    check_stack(len(wide), pairs.object_count)
    return {columns.name(k): pairs.table(k) for k in wide}


def check_stack(count: int, n: int) -> None:
    if count * n * n > TABLE.objects**2:
        raise TooLargeError(
            f"The tables of one file may together be as large as one of {TABLE.objects:,} objects; {count:,} of "
            f"{n:,} objects would need about {count * n * n * 8 / 1e9:,.1f} GB of memory. Split the file."
        )


def _read_cells(grid: Grid, columns: PairColumns, value_columns: list[int]) -> pd.DataFrame:
    """Every cell from the first pair on. Values are floats if they are all plain, and text otherwise."""
    import pandas as pd

    if grid.utf8 is None:
        width = len(columns.sample[0])
        return pd.DataFrame([(row + [""] * width)[:width] for row in list(grid.rows())[columns.start :]])
    check_pair_count(grid.utf8.count(b"\n") - columns.start)
    shown = {grid.mark} if grid.mark else {shown_mark(row[k]) for row in columns.sample for k in value_columns} - {None}
    if len(shown) == 1:
        try:
            return _read_text(grid, columns, value_columns, str(shown.pop()))
        except InputError:
            raise
        except ValueError:
            pass  # some cell needs a closer look
    return _read_text(grid, columns, value_columns, None)


def _read_text(grid: Grid, columns: PairColumns, value_columns: list[int], mark: str | None) -> pd.DataFrame:
    import pandas as pd

    width = len(columns.sample[0])
    # Rows may end in blank cells.
    room = max(width, *(len(cells) for cells, _ in islice(grid.lines(width), columns.start + 100)))
    floats = value_columns if mark else []
    options: dict[str, Any] = {
        "sep": r"\s+" if grid.separator == WHITESPACE else grid.separator,
        "names": range(room),
        "dtype": {k: float if k in floats else object for k in range(room)},
        "na_values": dict.fromkeys(floats, MISSING_SPELLINGS),
        "decimal": mark or ".",
    }
    chunks, labels = [], set[str]()
    try:
        for chunk in read_csv(
            grid.utf8 or b"", skiprows=columns.start, skipinitialspace=True, chunksize=_ROWS_PER_CHUNK, **options
        ):
            cells = [chunk[k].to_numpy() if k in floats else _categorical(chunk[k]) for k in range(room)]
            labels.update(map(str.strip, chain(cells[columns.first].categories, cells[columns.second].categories)))
            TABLE.check(len(labels - {""}))
            _refuse_extra_cells(cells, width)
            chunks.append(cells[:width])
    except pd.errors.ParserError as error:
        raise InputError(f"The list of pairs cannot be split into columns. {error}") from error
    join = pd.api.types.union_categoricals
    parts = {k: [chunk[k] for chunk in chunks] for k in range(width)}
    return pd.DataFrame(
        {k: np.concatenate(part) if k in floats else join(part) for k, part in parts.items()}, copy=False
    )


def _categorical(cells: pd.Series) -> Any:
    """Asked to read categories, pandas would make a number of 007."""
    import pandas as pd

    codes, texts = pd.factorize(cells.to_numpy())
    return pd.Categorical.from_codes(codes, pd.Index(texts, dtype=object), validate=False)


def _refuse_extra_cells(columns: list[Any], width: int) -> None:
    for cells in columns[width:]:
        if extra := [cell for cell in cells.categories if cell.strip()]:
            row = int(np.argmax(cells == extra[0]))
            raise InputError(
                f"The row {quoted([*(column[row] for column in columns[:width]), extra[0]])} has more cells than the "
                "first rows of this list of pairs. Put quotes around a cell that holds the separator."
            )


def _without_notes(cells: pd.DataFrame, columns: PairColumns) -> pd.DataFrame:
    """Without blank rows, and notes, which have no value and name no object."""
    first, second = (cells[k].astype("category") for k in (columns.first, columns.second))
    lacks_label = _is_blank(first) | _is_blank(second)
    lacks_value = np.all([_is_blank(cells[k]) for k in columns.numeric()], axis=0)
    if (lacks_label & ~lacks_value).any():
        row = cells[lacks_label & ~lacks_value].iloc[0]
        raise InputError(f"The row {quoted(row)} lacks a label. Each row of a list of pairs needs two.")
    if not lacks_value.any():
        return cells
    known = {*first[~lacks_value].unique(), *second[~lacks_value].unique()}
    is_note = lacks_value & ~(first.isin(known) | second.isin(known)).to_numpy()
    return cells[~(lacks_label | is_note)]


def _is_blank(cells: pd.Series) -> np.ndarray:
    if cells.dtype == float:
        return cells.isna().to_numpy()
    cells = cells.astype("category")
    return np.array([not str(cell).strip() for cell in cells.cat.categories])[cells.cat.codes.to_numpy()]

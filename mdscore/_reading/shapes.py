"""What the readings of a table have in common."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from .._base.arrays import Floats
from .._base.errors import InputError
from .._tables.square import cell_name
from .errors import NoFitError
from .rows import Row

# NaN wherever the file gives no value. The labels are None if it gives none.
Table = tuple[Floats, list[str] | None]

FEATURES_HINT = (
    "If its rows are objects and its columns are features, read it with mdscore.read_metadata, "
    "and use Dissimilarities.from_features."
)
_DIAGONAL_MARK = re.compile(r"[xX]+|\W+")


@dataclass(frozen=True)
class Hints:
    labels: bool | None
    diagonal: bool | None
    wordy: bool  # cells are split at spaces, so a title has many


def counts_up(names: list[str]) -> bool:
    return all(map(str.isdecimal, names)) and len(names) > 2 and all(int(b) == int(a) + 1 for a, b in pairwise(names))


def has_even_diagonal(values: Floats) -> bool:
    """Whether the diagonal is blank, or one value throughout."""
    diagonal = values.diagonal()
    return bool(np.isnan(diagonal).all() or np.allclose(diagonal, diagonal[0], atol=1e-6))


def is_packed_upper(rows: list[Row], label_columns: int) -> bool:
    """An upper triangle pushed against the left margin, each row one shorter than the last."""
    flush = not any(row.blanks_after(label_columns) for row in rows)
    return flush and len(rows[-1]) - label_columns <= 1 and all(len(a) == len(b) + 1 for a, b in pairwise(rows))


def refuse_text(row: Row, label_columns: int, name: str, columns: list[str]) -> None:
    """Refuse text among a row's values, which stand under `columns`. The diagonal may be crossed out."""
    for position, text in row.texts.items():
        if position < label_columns:
            continue
        column = columns[min(position - label_columns, len(columns) - 1)]
        if not (column == name and _DIAGONAL_MARK.fullmatch(text)):
            may_be_no_row = len(row.texts) > 2 or position == 0
            raise (NoFitError if may_be_no_row else InputError)(not_a_number(name, column, text))


def not_a_number(row: str, column: str, text: str) -> str:
    return f"{cell_name(row, column)} holds {text!r}, which is not a number. Correct it, or leave it blank."


def not_square(rows: int, columns: int) -> NoFitError:
    as_pairs = " If it lists pairs, give value=." if 3 <= columns <= 6 and rows > columns + 1 else ""
    return NoFitError(
        f"Found {rows} rows of up to {columns} cells, which is neither a square nor a triangle. "
        f"If the cells were split wrongly, give sep=.{as_pairs} {FEATURES_HINT}"
    )

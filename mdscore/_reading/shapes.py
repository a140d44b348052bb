"""What tables with and without a header have in common."""

from dataclasses import dataclass
from itertools import pairwise

from .._base.arrays import Floats
from .._base.errors import InputError
from .._tables.square import FEATURES_HINT, cell_name
from .rows import Row

Table = tuple[Floats, list[str] | None]


class NoFitError(InputError):
    """These rows are no table when read in this way. Another way may do."""


@dataclass(frozen=True)
class Hints:
    labels: bool | None
    diagonal: bool | None
    wordy: bool  # cells are split at spaces, so a title has many


def counts_up(names: list[str]) -> bool:
    return all(map(str.isdecimal, names)) and len(names) > 2 and all(int(b) == int(a) + 1 for a, b in pairwise(names))


def is_packed_upper(rows: list[Row], labelled: bool) -> bool:
    """An upper triangle pushed against the left margin, each row one shorter than the last."""
    flush = not any(row.gap if labelled else row.indent for row in rows)
    return flush and len(rows[-1]) - labelled <= 1 and all(len(a) == len(b) + 1 for a, b in pairwise(rows))


def refuse_text(row: Row, labelled: bool, name: str, columns: list[str]) -> None:
    for position, text in row.texts.items():
        if position >= labelled:
            error = NoFitError if len(row.texts) > 2 or position == 0 else InputError
            column = columns[min(position - labelled, len(columns) - 1)]
            raise error(
                f"{cell_name(name, column)} holds {text!r}, which is not a number. Correct it, or leave it blank."
            )


def not_square(rows: int, columns: int) -> NoFitError:
    return NoFitError(
        f"Found {rows} rows of up to {columns} values, which is neither a square nor a triangle. "
        f"If the cells were split wrongly, give sep=. {FEATURES_HINT}"
    )

"""TSPLIB instances with explicit weights."""

import re

import numpy as np

from ..._base.errors import InputError
from ..shapes import Table
from ..source import File
from .stream import FULL, Part, filled, numbers_in

# One triangle column by column is the other row by row.
_PARTS = {
    "FULL_MATRIX": FULL,
    "LOWER_ROW": Part("lower", False),
    "UPPER_COL": Part("lower", False),
    "LOWER_DIAG_ROW": Part("lower", True),
    "UPPER_DIAG_COL": Part("lower", True),
    "UPPER_ROW": Part("upper", False),
    "LOWER_COL": Part("upper", False),
    "UPPER_DIAG_ROW": Part("upper", True),
    "LOWER_DIAG_COL": Part("upper", True),
}


def matches(file: File) -> bool:
    return {"DIMENSION", "EDGE_WEIGHT_TYPE"} <= _keywords(file).keys()


def read(file: File) -> list[Table]:
    keywords = _keywords(file)
    section = re.search(r"EDGE_WEIGHT_SECTION *:?([-+.\deE\s]*)(?<![eE])", file.utf8.decode())
    if not section:
        raise InputError(
            f"This TSPLIB file gives coordinates ({keywords['EDGE_WEIGHT_TYPE']}) and no distances. "
            "Load its NODE_COORD_SECTION, and use Dissimilarities.from_features."
        )
    layout = keywords.get("EDGE_WEIGHT_FORMAT", "FULL_MATRIX")
    if layout not in _PARTS or not keywords["DIMENSION"].isdecimal():
        raise InputError(f"A TSPLIB file needs a whole DIMENSION, and an EDGE_WEIGHT_FORMAT among {', '.join(_PARTS)}.")
    table = filled(numbers_in(section[1]), int(keywords["DIMENSION"]), [_PARTS[layout]])
    np.fill_diagonal(table, 0)  # some instances put a huge cost there
    return [(table, None)]


def _keywords(file: File) -> dict[str, str]:
    return dict(re.findall(r"^[ \t]*([A-Z_]+)[ \t]*:[ \t]*(\S*)", file.opening, re.MULTILINE))

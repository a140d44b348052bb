"""NumPy's own format: a square, a condensed vector, or a stack of squares."""

import io

import numpy as np

from ..._base.errors import InputError
from ..._tables.square import square_table
from ..shapes import Table
from ..source import File


def matches(file: File) -> bool:
    return file.raw.startswith(b"\x93NUMPY")


def read(file: File) -> list[Table]:
    try:
        array = np.load(io.BytesIO(file.raw), allow_pickle=False)
    except Exception as error:  # a damaged header raises whatever Python's own parser does
        raise InputError(f"The NumPy file cannot be read: {str(error).rstrip('.')}. Save a plain array.") from error
    tables = array if array.ndim == 3 and array.size else [array]
    return [(np.asarray(square_table(table)[0], dtype=float), None) for table in tables]

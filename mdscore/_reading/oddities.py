"""Layouts that are not read, told apart so that the message can name them."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np

from .._base.errors import quoted
from .._tables.remedies import RANKINGS, are_rankings
from .rows import Row
from .shapes import not_square

_ONE_LABEL_COLUMN = "Put one column of labels before the values."


def oddity(rows: list[Row]) -> str | None:
    """What keeps these rows from being one table, if it is a known cause."""
    body = [row for row in rows if not np.isnan(row.values).all()]
    if len(body) < 2:
        return None
    width = max(map(len, body))
    is_about_square = abs(width - len(body)) <= 3

    def most(holds: list[bool]) -> bool:
        return sum(holds) > len(holds) * 0.7

    if is_about_square and most([1 in row.texts and row.texts.keys() <= {0, 1} for row in body]):
        return f"The rows have two columns of labels, such as {quoted(body[-1].cells[:2])}. Delete one of them."
    if is_about_square and most([row.texts.keys() == {width - 1} for row in body]):
        return f"The labels, such as {body[-1].texts.get(width - 1)!r}, are in the last column. {_ONE_LABEL_COLUMN}"
    named = [row.texts for row in body if len(row.texts) == 1]
    if most([len(row.texts) == 1 for row in body]) and all(min(b) == min(a) + 1 for a, b in pairwise(named)):
        return f"The labels, such as {quoted(named[0].values())}, are on the diagonal. {_ONE_LABEL_COLUMN}"
    if all(len(row) == width for row in body) and any(
        are_rankings(np.array([row.values[start:] for row in body[:200]])) for start in (0, 1)
    ):
        return f"{RANKINGS} Read the file with mdscore.read_metadata."
    if any(re.fullmatch(r"(N?MDS|PCo?A?|Dim|Axis)\W?2", cell, re.IGNORECASE) for cell in rows[0].cells[1:3]):
        return (
            "The file holds the coordinates of a map, and no dissimilarities. Read it with mdscore.read_metadata; "
            'Dissimilarities.from_features(coordinates, "euclidean") gives the distances on the map.'
        )
    if repetition := _repetition(rows, width):
        return repetition
    header_names_rows = len(set(rows[0].cells[1:]) & {row.cells[0] for row in rows[1:]}) * 2 > min(width, len(body))
    is_rectangle = width > 1 and most([len(row) == width for row in body]) and not is_about_square
    return str(not_square(len(body), width)) if is_rectangle and not header_names_rows else None


def _repetition(rows: list[Row], width: int) -> str | None:
    """Several tables one under another, or one cut into blocks of columns."""
    names = Counter(row.cells[0] for row in rows if 0 in row.texts)
    repeated = sum(count > 1 for count in names.values())
    headers = {tuple(row.texts.values()) for row in rows if len(row.texts) > 1 or row.texts.keys() - {0}}
    zero_corners = [row.values[k % width] == 0 for k, row in enumerate(rows) if len(row) > k % width]
    is_bare_stack = len(rows) > width > 2 and len(rows) % width == 0 and all(zero_corners)
    if not (is_bare_stack or repeated > max(1, len(names) / 3)):
        return None
    if len(headers) > 1 or (headers and len(names) >= width):
        return (
            "The table is wrapped into blocks of columns, as R prints a wide one. Write each row on one line; "
            "in R, use write.csv(as.matrix(d))."
        )
    return (
        "The file holds several tables, one under another. Give each a sheet of its own, or list the pairs "
        "with a column for the subject, and use mdscore.read_matrices."
    )

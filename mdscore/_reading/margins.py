"""Rows and columns of means or totals, which are no objects."""

import re

import numpy as np

from .._base.arrays import Floats
from .._base.errors import InputError, quoted
from .shapes import Table

_SUMMARY = re.compile(
    r"((grand|row|column|col)\W*)?(totals?|totale|totaal|sums?|summe|somme|suma|gesamt|means?|average|avg|median"
    r"|mittel(wert)?|durchschnitt|moyenne|media|média|promedio|sd|std|st\W*dev|итого|сумма|среднее)"
    r"(\W+(distance|dissimilarity|similarity))?[.:]?",
    re.IGNORECASE,
)


def is_summary_name(label: str) -> bool:
    return bool(_SUMMARY.fullmatch(label))


def without_margins(table: Table) -> Table:
    """Leave out whatever shows two of a margin's three signs: its name, its corner and its values."""
    values, labels = table
    n = len(values)
    named = {k for k, label in enumerate(labels or []) if is_summary_name(label)}
    corners = values.diagonal()
    usual = np.delete(corners, list(named | {n - 1}))
    is_usual = np.isclose(corners, usual[0] if len(usual) else np.nan, atol=1e-6, equal_nan=True)
    # In a table of flows or confusions, no corner is unusual.
    odd = set(np.flatnonzero(~is_usual).tolist()) if np.delete(is_usual, list(named | {n - 1})).all() else set()
    suspects = named | odd
    others = [k for k in range(n) if k not in suspects]
    if not suspects or len(others) < 2:
        return table
    margins = {k for k in suspects if k in named & odd or _sums_up(values, k, others)}
    # SD beside Mean is a margin; beside ND it is South Dakota.
    doubtful = [k for k in named - margins if np.isnan(values[k, k]) and labels and len(labels[k]) > 2]
    if margins:
        margins |= {k for k in named if k > min(margins)}
    elif labels and n - 1 in doubtful:
        raise InputError(
            f"{quoted(labels[-1:])} may be an object, or sum up the others. Delete its row and column, "
            "or, if it is an object, put 0 where they cross."
        )
    kept = [k for k in range(n) if k not in margins]
    return (values[np.ix_(kept, kept)], labels and [labels[k] for k in kept]) if margins else table


def _sums_up(values: Floats, k: int, others: list[int]) -> bool:
    """Whether row or column k holds, up to rounding, the others' sums or means, with or without the diagonal."""
    some, n = others[:50], len(others)
    columns, rows = values[np.ix_(others, some)], values[np.ix_(some, others)].T
    whole = np.fmax(columns, rows)
    for margin, part in ((values[k, some], columns), (values[some, k], rows)):
        given = ~np.isnan(margin)
        if given.sum() < max(2, len(some) - 1):
            continue
        rounding = _half_last_digit(margin[given])
        for cells in (part, whole):
            sums, counts = np.nansum(cells, axis=0), np.maximum(np.sum(~np.isnan(cells), axis=0), 1)
            summaries = [sums, sums / n, sums / (n - 1), sums / counts]
            if any(np.allclose(summary[given], margin[given], atol=rounding) for summary in summaries):
                return True
    return False


def _half_last_digit(numbers: Floats) -> float:
    digits = next((digits for digits in range(6) if np.array_equal(numbers.round(digits), numbers)), 6)
    return 0.51 / 10**digits

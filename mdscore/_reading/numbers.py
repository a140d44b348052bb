"""Numbers as people write them."""

import re
from collections.abc import Iterable

from .._base.errors import InputError

# Anything that is a number under some convention.
NUMBER = re.compile(r"[-+−]?(?:(?:\d{1,3}(?:[.,'’ \xa0\u202f]\d{3})+|\d+)(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?")
MISSING = frozenset({"", "na", "n/a", "#n/a", "n.a.", "<na>", "nan", "null", "none", "-", "--", "–", "—", ".", "?"})
_COULD_BE_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:[{other}'’ \xa0\u202f]\d{{3}})+(?:[{mark}]\d*)?")
    for mark, other in (".,", ",.")
}


def decimal_mark(cells: Iterable[str], separator: str | None) -> str:
    """The mark that these cells use, if they or the separator's convention settle it."""
    numbers, telling = [], 0
    for cell in filter(NUMBER.fullmatch, map(str.strip, cells)):
        numbers.append(cell)
        telling += ("." in cell or "," in cell) and not _COULD_BE_THOUSANDS.fullmatch(cell)
        if telling > 200:
            break
    doubtful = [cell for cell in numbers if _COULD_BE_THOUSANDS.fullmatch(cell)]
    votes = [max(".,", key=cell.rfind) for cell in set(numbers) - set(doubtful) if re.search("[.,]", cell)]
    votes += [{".": ",", ",": "."}[mark] for cell in numbers for mark in ".," if cell.count(mark) > 1] * 2
    if votes or not doubtful:
        return max(".,", key=votes.count)
    mark, whole = doubtful[0][-4], [int(cell) for cell in numbers if cell.isdecimal()]
    largest = max(whole, default=0)
    # 1,326 beside 817 looks grouped; beside 1326 it cannot be.
    if largest >= 1000 or (mark == "." and separator != ";") or (mark == "," and separator == ";" and largest < 10):
        return mark
    raise InputError(
        f"The value {doubtful[0]} is ambiguous: its {mark!r} may mark decimals or thousands. "
        "Say which is the decimal mark, with decimal='.' or decimal=','."
    )


def parse(cell: str, mark: str) -> float | None:
    """The cell's value: NaN if it is missing, None if it is text."""
    cell = cell.replace("−", "-")
    if cell.lower() in MISSING:
        return float("nan")
    if _GROUPED[mark].fullmatch(cell):
        cell = re.sub(rf"[^-+\d{mark}]", "", cell)
    if "_" in cell or (mark == "," and "." in cell):
        return None
    try:
        return float(cell.replace(mark, "."))
    except ValueError:
        return None

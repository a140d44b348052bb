"""Numbers as people write them."""

import re
from collections.abc import Iterable

from .errors import AmbiguityError

# Anything that is a number under some convention.
NUMBER = re.compile(r"[-+−]?(?:(?:\d{1,3}(?:[.,'’ \xa0\u202f]\d{3})+|\d+)(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?")
PADDED = re.compile(r"0\d+")  # 007 is a name
MISSING = frozenset(
    {"", "na", "n/a", "#n/a", "n.a.", "<na>", "n/c", "nan", "-nan", "null", "none", "-", "--", "–", "—", ".", "?"}
)
_COULD_BE_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:[{other}'’ \xa0\u202f]\d{{3}})+(?:[{mark}]\d*)?")
    for mark, other in (".,", ",.")
}
_OTHER_MARK = {".": ",", ",": "."}
_ENOUGH_VOTES = 200


def decimal_mark(cells: Iterable[str], separator: str | None) -> str:
    """The mark that these cells use, if they or the separator's convention settle it."""
    votes, doubtful, whole = list[str](), set[str](), set[int]()
    for cell in filter(NUMBER.fullmatch, map(str.strip, cells)):
        if cell.isdecimal():
            whole.add(int(cell[:20]))
        elif could_be_thousands(cell):
            doubtful.add(cell)
        elif mark := shown_mark(cell):
            votes.append(mark)
            if len(votes) == _ENOUGH_VOTES:
                break
    if votes or not doubtful:
        return max(".,", key=votes.count)
    example = min(doubtful)
    if not _may_be_grouped(doubtful, max(whole, default=None), separator):
        return example[-4]
    raise AmbiguityError(
        f"The value {example} is ambiguous: its {example[-4]!r} may mark decimals or thousands. "
        "Say which is the decimal mark, with decimal='.' or decimal=','."
    )


def could_be_thousands(cell: str) -> bool:
    return bool(_COULD_BE_THOUSANDS.fullmatch(cell.strip()))


def shown_mark(cell: str) -> str | None:
    """The decimal mark that this cell alone proves, as 1.5, 1,326.5 and 1,326,000 prove the point."""
    last = max(".,", key=cell.rfind)
    if last not in cell or could_be_thousands(cell) or not NUMBER.fullmatch(cell):
        return None
    return _OTHER_MARK[last] if cell.count(last) > 1 else last


def _may_be_grouped(doubtful: set[str], largest_whole: int | None, separator: str | None) -> bool:
    """Whether values such as 1.326 may be thousands, when no other value has decimals."""
    marks = {cell[-4] for cell in doubtful}
    usual_mark = "," if separator == ";" else "."
    if marks != {usual_mark}:
        return True
    if largest_whole is None:
        return False
    if separator in (",", " "):  # mostly written by programs, so only a stark contrast counts: 1.326 beside 817
        return largest_whole > 10 * min(abs(int(cell[:-4].replace("−", "-"))) for cell in doubtful)
    # Whoever writes 1.520 for a fraction would write 0.000 for 0.
    return largest_whole >= 10 or any(cell.endswith("0") for cell in doubtful)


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

"""MEGA's distance files: commands, the names, then a bare triangle."""

import re

from ..._base.errors import InputError
from ..._base.labels import checked_labels
from ..shapes import Table
from ..source import File
from .stream import FULL, Part, Side, filled, numbers_in

_COMMAND = re.compile(r"^[ \t]*![^;]*;|^[ \t]*title\b.*", re.IGNORECASE | re.MULTILINE)
_NAME = re.compile(r"(?<![^\s\]])#(\S+?)(?:_?\{[^}\n]*\})?(?=[ \t]+#|[ \t]*$|[ \t]+[-.\d?\[])|^#(.+)", re.MULTILINE)


def matches(file: File) -> bool:
    return bool(re.match(r"#mega\b", file.opening, re.IGNORECASE))


def read(file: File) -> list[Table]:
    text = "\n".join(file.utf8.decode().lstrip()[len("#mega") :].splitlines())
    settings = dict(re.findall(r"(\w+)\s*=\s*([^\s;]+)", " ".join(re.findall(r"!format[^;]*", text[:9999].lower()))))
    if not settings.get("datatype", "distance").startswith("dist"):
        raise InputError("This MEGA file holds sequences. Compute their distances in MEGA, and export those.")
    text = _without_comments(_rows_together(_COMMAND.sub("", text)))
    labels = [(name or spaced_name).strip() for name, spaced_name in _NAME.findall(text)]
    if not labels:
        raise InputError("This MEGA file names no objects. Each needs a line such as #Name before the distances.")
    n = len(checked_labels(labels, len(labels)))
    rows = [line for line in _NAME.sub("", text).splitlines() if line.strip()]
    side = _side(rows, n, settings.get("dataformat", ""))
    values = numbers_in(" ".join(rows), settings.get("missing", settings.get("missingdata", "?")))
    return [(filled(values, n, [Part(side, False), Part(side, True), FULL]), labels)]


def _rows_together(text: str) -> str:
    """MEGA exports a wide table in blocks of columns. Each line of each block begins with its row's number."""
    numbered = [(re.match(r"\s*\[\s*(\d+)\](?!\s*#)", line), line) for line in text.splitlines()]
    numbers = [int(found[1]) for found, _ in numbered if found]
    if len(set(numbers)) == len(numbers):
        return text
    return "\n".join(line for _, line in sorted(numbered, key=lambda pair: int(pair[0][1]) if pair[0] else 0))


def _without_comments(text: str) -> str:
    found = 1
    while found:  # they may be nested
        text, found = re.subn(r"\[[^\[\]]*\]", " ", text)
    return re.sub(r"(?m)^[ \t]+(?=#)", "", text)


def _side(rows: list[str], n: int, declared: str) -> Side:
    """The triangle that the lines show, if there is one for each row; else the declared one."""
    widths = [len(row.split()) for row in rows]
    if len(rows) in (n - 1, n) and len(set(widths)) == len(rows) > 1:
        return "lower" if widths[0] < widths[-1] else "upper"
    return "upper" if declared.startswith("upper") else "lower"

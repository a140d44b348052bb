"""The DISTANCES blocks of a NEXUS file (Maddison, Swofford and Maddison, 1997)."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from ..._base.errors import InputError
from ..._base.labels import checked_labels
from ..shapes import Table
from ..source import File
from .stream import FULL, Part, Side, filled, numbers_in, part_of_size

_PUNCTUATION = re.compile(r"""[\[\]'"]""")
_QUOTED = re.compile(r"""'((?:[^'\n]|'')*+)'|"([^"\n]*)\"""")
_STAND_IN = "\x01"  # with a number, takes the place of a quoted word


def matches(file: File) -> bool:
    return bool(re.match(r"#nexus\b|begin +(taxa|distances) *;", file.opening, re.IGNORECASE))


def read(file: File) -> list[Table]:
    text, words = _plain(re.sub(r"(?i)^\s*#nexus", "", file.utf8.decode()))
    tables, taxa = [], list[str]()
    for name, commands in _blocks(text):
        taxa = commands.get("taxlabels", "").split() or taxa
        if name == "distances" and "matrix" in commands:
            values, labels = _table(commands, taxa)
            labels = labels and [words[int(label[1:])] if label[0] == _STAND_IN else label for label in labels]
            checked_labels(labels, len(values))
            tables.append((values, labels))
    if not tables:
        raise InputError(
            "This NEXUS file has no DISTANCES block with a MATRIX. Compute the distances of its sequences or trees, "
            "and export those."
        )
    return tables


def _plain(text: str) -> tuple[str, list[str]]:
    """The text with no comments, which may be nested, and with stand-ins for its quoted words; and those words."""
    pieces, words, depth, done = [], dict[str, int](), 0, 0
    for mark in _PUNCTUATION.finditer(text):
        if mark.start() < done:
            continue
        if depth == 0:
            pieces.append(text[done : mark.start()])
        done = mark.end()
        if mark[0] in "[]":
            depth = depth + 1 if mark[0] == "[" else max(0, depth - 1)
            pieces.append(" ")
        elif depth == 0:
            quoted = None if text[mark.start() - 1].isalnum() else _QUOTED.match(text, mark.start())
            if quoted:
                word, done = quoted[2] or (quoted[1] or "").replace("''", "'"), quoted.end()
                pieces.append(f" {_STAND_IN}{words.setdefault(word, len(words))} ")
            else:
                pieces.append(mark[0])
    return "".join([*pieces, text[done:]]), list(words)


def _blocks(text: str) -> list[tuple[str, dict[str, str]]]:
    """Each block's name, and its commands by their first word."""
    blocks = [("", dict[str, str]())]
    for command in text.split(";"):
        keyword, rest = [*command.split(None, 1), "", ""][:2]
        if keyword.lower() == "begin":
            blocks.append((rest.strip().lower(), {}))
        else:
            blocks[-1][1][keyword.lower()] = rest
    return blocks


def _table(commands: dict[str, str], taxa: list[str]) -> Table:
    settings = re.sub(r"\s*=\s*", "=", f"{commands.get('format', '')} {commands.get('dimensions', '')}").lower()
    given = dict(re.findall(r"(\w+)=(\S+)", settings))

    def is_off(option: str) -> bool:
        return bool(re.search(rf"\bno ?{option}", settings)) or given.get(option) in ("no", "false")

    lines = [line for line in commands["matrix"].splitlines() if line.strip()]
    n = int(given["ntax"]) if given.get("ntax", "").isdecimal() else len(taxa) or len(lines)
    side: Side = "upper" if given.get("triangle") == "upper" else "lower"
    # Writers often misstate the diagonal, or call a full table a triangle. The number of values settles both.
    parts = [Part(side, not is_off("diagonal")), Part(side, is_off("diagonal")), FULL]
    parts = [FULL] if given.get("triangle") == "both" else parts
    if is_off("labels"):
        labels, rows = taxa, lines
    elif "interleave" in settings and not is_off("interleave"):
        labels, rows = _interleaved(lines)
    else:
        labels, rows = _in_sequence(lines, n, parts)
    if taxa and set(labels).isdisjoint(taxa) and labels == [str(k + 1) for k in range(len(taxa))]:
        labels = taxa
    missing = re.search(r"missing\s*=\s*(\S)", commands.get("format", ""), re.IGNORECASE)
    return filled(numbers_in(" ".join(rows), missing[1] if missing else "?"), n, parts), labels or None


def _interleaved(lines: list[str]) -> tuple[list[str], list[str]]:
    rows = dict[str, str]()
    for line in lines:
        label, rest = [*line.split(None, 1), ""][:2]
        rows[label] = f"{rows.get(label, '')} {rest}"
    return list(rows), list(rows.values())


def _in_sequence(lines: list[str], n: int, parts: list[Part]) -> tuple[list[str], list[str]]:
    """A label may be a number and a row may span lines, so only counting tells them apart."""
    part = part_of_size(sum(len(line.split()) for line in lines) - n, n, parts)
    words: Iterator[str] = chain.from_iterable(map(str.split, lines))
    labels, rows = [], []
    for row in range(n):
        labels.append(next(words))
        rows.append(" ".join(islice(words, len(part.columns(row, n)))))
    return labels, rows

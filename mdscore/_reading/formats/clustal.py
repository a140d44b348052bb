"""The percent identity matrix of Clustal and MUSCLE."""

import re

from ..._base.labels import checked_labels
from ..shapes import Table
from ..source import File
from .stream import FULL, filled, numbers_in


def matches(file: File) -> bool:
    return bool(re.search(r"^[ \t]*1: +\S+[ \t]+100(\.0+)?[ \t]", file.opening, re.MULTILINE))


def read(file: File) -> list[Table]:
    rows = [found for line in file.lines() if (found := re.match(r"\s*\d+: +(\S+)(.*)", line))]
    labels = [row[1] for row in rows]
    checked_labels(labels, len(labels))
    return [(filled(numbers_in(" ".join(row[2] for row in rows)), len(rows), [FULL]), labels)]

"""Orange's distance files, whose first line gives the number of objects and flags."""

import re

from ..._base.errors import InputError
from ..._base.labels import checked_labels
from ..shapes import Table
from ..source import File
from .stream import FULL, Part, filled, numbers_in

_FIRST_LINE = re.compile(r"(\d{1,9})((?:[ \t]+(?:labell?ed|row_labels|col_labels|a?symmetric|axis=\d))+)[ \t]*\n")


def matches(file: File) -> bool:
    return bool(_FIRST_LINE.match(file.opening))


def read(file: File) -> list[Table]:
    first, *lines = (line.strip() for line in file.lines() if not line.isspace())
    count, *flags = first.split()
    labels = [label.strip() for label in lines.pop(0).split("\t")] if "col_labels" in flags and lines else None
    if {"labelled", "labeled", "row_labels"}.intersection(flags):
        rows = [line.partition("\t") for line in lines]
        names, lines = [name.strip() for name, _, _ in rows], [rest for _, _, rest in rows]
        if labels not in (None, names):
            raise InputError("The rows and the columns of this Orange file have different labels. Make them match.")
        labels = names
    if labels:
        checked_labels(labels, int(count))
    values = numbers_in(" ".join(lines))
    table = filled(values, int(count), [Part("lower", True), Part("lower", False), FULL])
    if "asymmetric" not in flags:  # Orange ignores what is above the diagonal
        for k, row in enumerate(table):
            row[k + 1 :] = table[k + 1 :, k]
    return [(table, labels)]

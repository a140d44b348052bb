"""Formats that announce themselves. Each module has `matches` and `read`."""

from ..shapes import Table
from ..source import File
from . import clustal, mega, nexus, npy, orange, plink, tsplib

_FORMATS = [npy, plink, nexus, mega, tsplib, orange, clustal]  # binary ones first, since the others decode the file


def announced_tables(file: File) -> list[Table]:
    """The file's tables, or none if it is in none of these formats."""
    return next((module.read(file) for module in _FORMATS if module.matches(file)), [])

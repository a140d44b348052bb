"""Any table, written in any layout, comes back whole, or is refused with the argument that brings it back."""

import io
import random
import re
from itertools import combinations, permutations, product
from operator import ge, gt, le, lt, ne

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from mdscore import InputError, read_matrix

TOWNS = ["Oslo", "Cork", "NA", "Site 1", "Köln", "A0", "to", "Pisa, old", "x", "St. Ives", "Bern", "Graz"]
LABELS = {
    "text": lambda rng, n: rng.sample(TOWNS + [f"site{k}" for k in range(n - 10)], n),
    "counting": lambda rng, n: [str(k + 1) for k in range(n)],
    "from zero": lambda rng, n: [str(k) for k in range(n)],
    "years": lambda rng, n: [str(year) for year in sorted(rng.sample(range(1950 - n, 2020), n))],
    "codes": lambda rng, n: [str(code) for code in rng.sample(range(10_000, 99_999), n)],
    "padded": lambda rng, n: [f"{code:03}" for code in rng.sample(range(1, 90 + n), n)],
    "mixed": lambda rng, n: rng.sample(["A0", "B7", *map(str, range(7001, 7001 + n))], n),
}
# The size of the values, and how one is written.
VALUES = {
    "fractions": (1, "{:.4f}"),
    "short": (30, "{:.1f}"),
    "three digits": (3, "{:.3f}"),
    "whole": (300, "{:.0f}"),
    "grouped": (1200, "{:,.0f}"),
}
# Whether the cell in a row and a column is written.
SHAPES = {
    "full": lambda i, j: True,
    "blank diagonal": ne,
    "lower": ge,
    "strictly lower": gt,
    "upper": le,
    "strictly upper": lt,
}
SIDES = ["both", "named corner", "no corner", "side", "header", "none", "count and side", "count", "pairs"]


def rows_of(cells, names, shape, sides, sep, rng):
    n = len(cells)
    if sides == "pairs":
        order = rng.choice([combinations(range(n), 2), permutations(range(n), 2), product(range(n), repeat=2)])
        header = rng.choice([[], [["from", "to", "km"]], [["Var1", "Var2", "Freq"]], [["this", "that", "gap"]]])
        return header + [[names[i], names[j], cells[i][j]] for i, j in order]
    rows = [[cell if SHAPES[shape](i, j) else "" for j, cell in enumerate(row)] for i, row in enumerate(cells)]
    if sep == " " or (shape != "blank diagonal" and rng.random() < 0.3):
        rows = [list(filter(None, row)) for row in rows]
    if sides not in ("header", "none", "count"):
        rows = [[name, *row] for name, row in zip(names, rows, strict=True)]
    tops = {"both": ["", *names], "named corner": ["id", *names], "no corner": names, "header": names}
    top = [str(n)] if "count" in sides else tops.get(sides)
    return [top, *rows] if top else rows


def random_file(seed, n=None):
    """The text, the arguments that describe it, and the table and labels that it holds."""
    rng = random.Random(seed)
    n, shape, sides = n or rng.randint(4, 10), rng.choice(list(SHAPES)), rng.choice(SIDES)
    sep, mark = rng.choice([(",", "."), (";", ","), ("\t", "."), ("\t", ","), (" ", "."), (";", "."), (",", ",")])
    if sep == " " and shape == "blank diagonal":
        shape = "full"
    size, form = rng.choice(list(VALUES.values()))
    distances = squareform(pdist(np.random.default_rng(seed).normal(size=(n, 3)))) * size / 2
    distances[2, 3] = distances[3, 2] = min(distances[2, 3], 817)  # with none below 1,000, convention decides
    cells = [[form.format(value) for value in row] for row in distances]
    values = np.array([[float(cell.replace(",", "")) for cell in row] for row in cells])
    if mark == ",":
        cells = [[cell.translate(str.maketrans(".,", ",.")) for cell in row] for row in cells]
    names = rng.choice(list(LABELS.values()))(rng, n)
    rows = rows_of(cells, names, shape, sides, sep, rng)
    if rng.random() < 0.2:
        rows = [["Distances"], [], *rows, [], ["Source: an atlas"]]
    text = "".join(sep.join(f'"{cell}"' if sep in cell else cell for cell in row) + "\n" for row in rows)
    has_labels = sides not in ("none", "count")
    arguments = {"decimal": mark, "labels": has_labels, "diagonal": "strictly" not in shape}
    return text, arguments, values, names if has_labels else list(range(n))


def read_with_what_it_asks_for(text, arguments):
    given = {}
    while True:
        try:
            return read_matrix(io.StringIO(text), **given), given
        except InputError as error:
            asked = {name: arguments[name] for name in re.findall(r"(\w+)=", str(error)) if name in arguments}
            if asked.keys() <= given.keys():
                raise
            given |= asked


def round_trip(seed, n=None):
    """Whether the reader had to ask."""
    text, arguments, values, labels = random_file(seed, n)
    table, given = read_with_what_it_asks_for(text, arguments)
    assert list(table.index) == list(table.columns) == labels, text
    assert np.array_equal(table, values), text
    return bool(given)


@pytest.mark.parametrize("first_seed", range(0, 1500, 500))
def test_small_tables(first_seed):
    questions = sum(round_trip(seed) for seed in range(first_seed, first_seed + 500))
    assert questions < 175  # asking every time would pass the rest


@pytest.mark.parametrize("n", [31, 61, 130])
def test_tables_past_the_rows_that_are_sampled(n):
    for seed in range(n, n + 20):
        round_trip(seed, n)

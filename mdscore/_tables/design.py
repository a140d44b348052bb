"""The design of a study: groups, strata, and the terms of a linear model."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from .._base.arrays import Floats, Indices
from .._base.errors import InputError, quoted
from .._base.labels import label_key, positions_of
from .columns import as_floats, group_codes, groups_or_scale
from .matching import column_by_label, frame_by_label

_NO_GROUP = ("", "nan", "n/a", "not collected", "not provided")  # "none" and "NA" may well name groups
_ALIASED = 1e-7  # the part of a unit column that must be new for it to count


@dataclass(frozen=True)
class Groups:
    """Each object's group, numbered from 0, and the groups' names. No group is empty."""

    codes: Indices
    names: list[Any]

    def __len__(self) -> int:
        return len(self.names)

    @property
    def sizes(self) -> Indices:
        return np.bincount(self.codes)

    def indicators(self) -> Floats:
        return np.equal.outer(self.codes, np.arange(len(self))).astype(float)


@dataclass(frozen=True)
class Term:
    """One variable, or the interaction of several."""

    name: Hashable
    variables: frozenset[str]
    columns: Floats
    groups: Groups | None  # if it is one column of categories
    may_be_codes: bool = False  # whether it is one column of numbers that could well name groups


def read_groups(values: Any, labels: Sequence[Hashable]) -> Groups:
    """Two or more groups of two or more objects. Numbers are taken as the groups' names."""
    column = column_by_label(values, labels, "The grouping")
    return _comparable(column, labels, "The grouping" if column.name is None else _called(column.name))


def read_strata(values: Any, labels: Sequence[Hashable]) -> Indices | None:
    if values is None:
        return None
    if isinstance(values, str):
        raise InputError(f"There is no column {values!r} to take the strata from. Give a stratum for each object.")
    return _groups(column_by_label(values, labels, "strata"), labels, "strata").codes


def varies_within(columns: Any, strata: Indices | None) -> bool:
    """Whether permuting within the strata can change these columns."""
    if strata is None:
        return True
    _, firsts, stratum_of = np.unique(strata, return_index=True, return_inverse=True)
    return bool((columns != columns[firsts[stratum_of]]).any())


def refuse_constant_within(groups: Groups, strata: Indices | None) -> None:
    if not varies_within(groups.codes, strata):
        raise InputError("Each stratum lies within one group, so permuting within the strata changes nothing.")


def design_frame(design: Any, labels: Sequence[Hashable], source: str) -> Any:
    """A DataFrame with a row for each object in turn, from one variable or several."""
    import pandas as pd

    if isinstance(design, str):
        raise InputError(f"{source} must hold the variables' values, such as metadata[{design!r}], not only a name.")
    is_one_column = all(map(np.isscalar, design.values())) if isinstance(design, dict) else np.ndim(design) == 1
    if is_one_column:
        column = column_by_label(design, labels, source)
        return column.to_frame("groups" if column.name is None else column.name)
    return pd.DataFrame(frame_by_label(design, labels, source))


def read_terms(frame: Any, formula: Any, labels: Sequence[Hashable]) -> list[Term]:
    """The terms that `formula` lists, or one for each column. Interactions follow their variables, as in R."""
    keys = list(map(label_key, frame.columns))
    if not keys:
        raise InputError("The design has no variables.")
    listed = [(key,) for key in keys] if formula is None else _parse(formula, keys)
    used = list(dict.fromkeys(key for term in listed for key in term))
    if unknown := [key for key in used if key not in keys]:
        raise InputError(
            f"The design has no column {quoted(unknown)}; it has {quoted(keys, 12)}. "
            "Join the names of columns with +, or with * or : for an interaction."
        )
    columns = {key: frame.iloc[:, j] for key, j in zip(used, positions_of(used, keys, "The design"), strict=True)}
    variables = {key: _variable(column, labels) for key, column in columns.items()}
    terms: dict[frozenset[str], Term] = {}
    for term in sorted(listed, key=len):
        whole, first = frozenset(term), variables[term[0]]
        product = np.ones((len(labels), 1))
        for key in term:
            # Centring keeps the digits of a number such as a year, but may be done only where it changes no span.
            factor = _columns(variables[key], centred=len(whole) == 1 or whole - {key} in terms)
            product = (product[:, :, None] * factor[:, None]).reshape(len(labels), -1)
            product = product[:, product.any(axis=0)]
        name = columns[term[0]].name if len(term) == 1 else ":".join(term)
        groups = first if len(term) == 1 and isinstance(first, Groups) else None
        terms.setdefault(whole, Term(name, whole, product, groups, len(term) == 1 and _may_be_codes(first)))
    return list(terms.values())


def new_directions(term: Term, known: Floats, others: Sequence[Term]) -> Floats:
    """An orthonormal basis of what the term adds to the mean and to `known`, which is a basis of the `others`."""
    directions = beyond(term.columns, known)
    if not directions.shape[1]:
        raise InputError(
            f"The term {quoted([term.name])} is aliased: it adds nothing to {quoted(other.name for other in others)}, "
            "so their effects cannot be told apart. Leave one out, or put the coarser one first and test in sequence."
        )
    return directions


def sequential_bases(terms: Sequence[Term]) -> list[Floats]:
    """For each term in turn, an orthonormal basis of what it adds to the mean and to those before it."""
    bases = [np.empty((len(terms[0].columns), 0))]
    for k, term in enumerate(terms):
        bases.append(new_directions(term, np.hstack(bases), terms[:k]))
    return bases[1:]


def beyond(columns: Floats, known: Floats) -> Floats:
    """An orthonormal basis of the part of these columns that is orthogonal to a constant and to `known`."""
    rest = columns / np.linalg.norm(columns, axis=0)
    for _ in range(2):  # the second time removes the first's round-off
        rest -= rest.mean(axis=0)
        rest -= known @ (known.T @ rest)
    directions, lengths, _ = np.linalg.svd(rest, full_matrices=False)
    return directions[:, lengths > _ALIASED]


def _parse(formula: Any, keys: list[str]) -> list[tuple[str, ...]]:
    """From a * b + c:d to [(a,), (b,), (a, b), (c, d)]. In a list, a column's whole name is never split."""
    if isinstance(formula, list | tuple) and formula:
        return [term for part in formula for term in _parse(part, keys)]
    text = label_key(formula)
    if text in keys:
        return [(text,)]
    if "+" in text:
        return _parse(text.split("+"), keys)
    factors = [[name.strip() for name in factor.split(":")] for factor in text.split("*")]
    chosen = (some for count in range(len(factors)) for some in combinations(factors, count + 1))
    return [tuple(dict.fromkeys(name for factor in some for name in factor)) for some in chosen]


def _variable(column: Any, labels: Sequence[Hashable]) -> Groups | Floats:
    """Text whose every value recurs names groups, even if it reads as numbers, as the codes of subjects do."""
    source, column = _called(column.name), column.infer_objects()
    if column.dtype.kind not in "iufmM" and (column.value_counts() == 1).any():
        column = groups_or_scale(column)
    if column.dtype.kind not in "iufmM":
        return _comparable(column, labels, source)
    values = as_floats(column)
    _refuse_gaps(~np.isfinite(values), labels, source)
    if values.min() == values.max():
        raise InputError(f"{source} is constant, so it can explain nothing. Leave it out.")
    return values


def _may_be_codes(variable: Groups | Floats) -> bool:
    """Consecutive whole numbers, each repeated. With only two, groups and a measurement are the same model."""
    if isinstance(variable, Groups):
        return False
    levels, counts = np.unique(variable, return_counts=True)
    return bool(len(levels) > 2 and counts.min() > 1 and (np.diff(levels) == 1).all())


def _columns(variable: Groups | Floats, centred: bool) -> Floats:
    if isinstance(variable, Groups):
        return variable.indicators()
    values = variable - variable.mean() if centred else variable
    return values[:, None] / np.abs(values).max()


def _comparable(column: Any, labels: Sequence[Hashable], source: str) -> Groups:
    groups = _groups(column, labels, source)
    if len(groups) == 1:
        raise InputError(f"{source} is constant: every object is in {quoted(groups.names)}, so nothing is compared.")
    if lone := [name for name, size in zip(groups.names, groups.sizes, strict=True) if size == 1]:
        raise InputError(
            f"{source} has groups of one object: {quoted(lone)}. A group needs two to have any spread. "
            "Merge them with others, or leave their objects out with Dissimilarities.subset."
        )
    return groups


def _groups(column: Any, labels: Sequence[Hashable], source: str) -> Groups:
    codes, names = group_codes(column)
    keys = list(map(label_key, names))
    blanks = [code for code, key in enumerate(keys) if key.lower() in _NO_GROUP]
    _refuse_gaps(np.isin(codes, [-1, *blanks]), labels, source)
    _, firsts, key_of = np.unique(keys, return_index=True, return_inverse=True)  # a stray space makes no new group
    used, codes = np.unique(firsts[key_of][codes], return_inverse=True)
    return Groups(codes, [names[code] for code in used])


def _refuse_gaps(gaps: Any, labels: Sequence[Hashable], source: str) -> None:
    if gaps.any():
        names = quoted(labels[i] for i in np.flatnonzero(gaps).tolist())
        raise InputError(
            f"{source} has missing or infinite values for {names}. "
            "Fill them in, or leave those objects out with Dissimilarities.subset."
        )


def _called(name: Hashable) -> str:
    return f"The variable {quoted([name])}"

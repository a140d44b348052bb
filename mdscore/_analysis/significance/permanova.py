"""Permutational analysis of variance."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy  # its parts load on first use

from ..._base.arrays import Floats, Indices, random_generator
from ..._base.errors import InputError, check_choice, quoted
from ..._base.permutations import Statistic, null_distribution, p_value
from ..._base.storage import Storage
from ..._tables.design import (
    Groups,
    Term,
    beyond,
    design_frame,
    new_directions,
    read_groups,
    read_strata,
    read_terms,
    sequential_bases,
    varies_within,
)
from ..._tables.dissimilarities import as_complete
from .dispersion import unequal_spread
from .pseudo_f import PseudoF
from .sums import cells_of_forms, has_few_pairs_within

if TYPE_CHECKING:
    import pandas as pd

_LEVEL = 0.05  # below which a p-value is worth a note


def permanova(
    d: Any,
    design: Any,
    by: str = "terms",
    strata: Any = None,
    *,
    terms: Any = None,
    permutations: int = 999,
    rng: Any = 0,
) -> pd.DataFrame:
    """Test whether groups or measurements explain the dissimilarities: PERMANOVA, as in vegan's ``adonis2``.

    With several terms, each is tested by permuting what the others leave unexplained, so that a strong
    term does not hide a weak one. vegan permutes the raw table: its F is the same, and its p can differ.

    Parameters
    ----------
    d
        `Dissimilarities`, or anything that it accepts, with no pair missing.
    design
        A Series or DataFrame, matched by label, or an array in the same order. Numbers and dates are
        measurements; text, booleans and categories are groups.
    by
        ``"terms"`` credits each term with what it adds to those before it. ``"margin"`` credits it with what it
        adds to all the others, apart from its own interactions.
    strata
        Blocks, such as subjects or sites, within which the objects are permuted: a value for each object, or the
        name of a column of `design`. A term that is constant within every block gets no p-value.
    terms
        The model, such as ``"depth + site * season"``, or a list of such parts. ``a:b`` is an interaction,
        and ``a * b`` is ``a + b + a:b``. By default, each column in turn.

    Returns
    -------
    DataFrame
        A row per term, with ``df``, ``sum_of_squares``, ``r2``, ``F`` and ``p``. Beneath it print the sentences of
        ``attrs["notes"]``, which give the residual and say when unequal spread may explain a result.

    Examples
    --------
    >>> d = mdscore.Dissimilarities.from_features(mdscore.datasets.dune(), "braycurtis")
    >>> table = mdscore.permanova(d, mdscore.datasets.dune_environment(), terms="A1 + Management")
    >>> table["F"].round(3).to_dict()
    {'A1': 4.538, 'Management': 2.483}

    References
    ----------
    Anderson (2001); McArdle and Anderson (2001); Freedman and Lane (1983).
    """
    from .noted import NotedFrame

    check_choice("by", by, ["terms", "margin"])
    table = as_complete(d, "PERMANOVA")
    frame = design_frame(design, table.labels, "The design")
    if isinstance(strata, str) and strata in frame:
        strata, frame = frame[strata].to_numpy(), frame.drop(columns=strata) if terms is None else frame
    blocks, model = read_strata(strata, table.labels), read_terms(frame, terms, table.labels)
    sums, p = _test(table.storage, model, by, blocks, permutations, rng)
    result = NotedFrame(_columns(sums, p), index=[term.name for term in model])
    method = "" if len(model) == 1 else "; terms added in turn" if by == "terms" else "; each term given the others"
    result.attrs["notes"] = (
        f"Residual: df {sums.residual_df:,}, sum of squares {_unscaled(sums.residual, sums):.5g}, "
        f"r2 {sums.residual / sums.total:.3f}. "
        f"{permutations:,} permutations{'' if blocks is None else ' within strata'}{method}.",
        *_cautions(table.storage, model, p),
    )
    return result


def pairwise_permanova(
    d: Any, groups: Any, strata: Any = None, *, correction: str = "holm", permutations: int = 999, rng: Any = 0
) -> pd.DataFrame:
    """`permanova` for each two groups, on their objects alone.

    Parameters
    ----------
    groups, strata
        A value for each object: a Series or dict, matched by label, or an array in the same order.
    correction
        ``"holm"`` or ``"bonferroni"`` bound the chance of any false finding; ``"fdr"``, Benjamini and
        Hochberg's method, bounds their expected share.

    Returns
    -------
    DataFrame
        A row per pair of groups, with the columns of `permanova` and ``p_adjusted``.
    """
    import pandas as pd

    from .noted import NotedFrame

    check_choice("correction", correction, ["holm", "bonferroni", "fdr"])
    table, generator = as_complete(d, "PERMANOVA"), random_generator(rng)
    grouping, blocks = read_groups(groups, table.labels), read_strata(strata, table.labels)
    rows, uneven = {}, []
    for first, second in combinations(range(len(grouping)), 2):
        kept, names = np.flatnonzero(np.isin(grouping.codes, [first, second])), grouping.names
        two = Groups((grouping.codes[kept] == second).astype(np.intp), [names[first], names[second]])
        term = Term(f"{names[first]} against {names[second]}", frozenset(), two.indicators(), two)
        values = table.values[np.ix_(kept, kept)]
        part = Storage(values, values.max())
        sums, p = _test(part, [term], "terms", None if blocks is None else blocks[kept], permutations, generator)
        rows[names[first], names[second]] = {name: column[0] for name, column in _columns(sums, p).items()}
        if p[0] <= _LEVEL and unequal_spread(part, two)[0] <= _LEVEL:
            uneven.append(term.name)
    result = NotedFrame(list(rows.values()), index=pd.MultiIndex.from_tuples(rows, names=["first", "second"]))
    result["p_adjusted"] = _adjusted(result["p"].to_numpy(), correction)
    notes = [f"{permutations:,} permutations{'' if blocks is None else ' within strata'}; {correction} correction."]
    if uneven:
        notes.append(f"Unequal spread may explain the result for {quoted(uneven)}. See mdscore.dispersion_test.")
    result.attrs["notes"] = tuple(notes)
    return result


def _test(
    d: Storage, model: Sequence[Term], by: str, strata: Indices | None, permutations: int, rng: Any
) -> tuple[PseudoF, Floats]:
    names, bases = quoted(term.name for term in model), sequential_bases(model)
    basis = np.hstack(bases)
    if basis.shape[1] >= len(d) - 1:
        raise InputError(f"The terms {names} fit all {len(d)} objects exactly, and leave no residual. Use fewer.")
    if not d.largest:
        raise InputError(f"All the dissimilarities are zero, so there is nothing for {names} to explain.")
    testable = [varies_within(term.columns, strata) for term in model]
    if not any(testable):
        raise InputError(
            f"{names} cannot be tested within these strata: it is constant in each, so permuting changes nothing."
        )
    sums = PseudoF(d, basis, bases if by == "terms" else [_given_the_others(term, model) for term in model])
    if sums.residual < -1e-9 * sums.total:
        raise InputError(
            f"The table is so far from Euclidean that {names} leave a negative residual, and F has no meaning. "
            "Use fewer terms, the square roots of the dissimilarities, or d.corrected('lingoes')."
        )
    statistic: Statistic = sums.shuffled
    cells = cells_of_forms(basis)
    if len(model) == 1 and (groups := model[0].groups) and has_few_pairs_within(groups):
        statistic, cells = partial(sums.shuffled_groups, groups), 4 * len(d)
    null = null_distribution(statistic, len(d), permutations, rng, strata, cells=cells)
    return sums, np.where(testable, p_value(sums.observed, null), np.nan)


def _given_the_others(term: Term, model: Sequence[Term]) -> Floats:
    others = [other for other in model if not term.variables <= other.variables]
    nothing = np.empty((len(term.columns), 0))
    known = beyond(np.hstack([other.columns for other in others]), nothing) if others else nothing
    return new_directions(term, known, others)


def _columns(sums: PseudoF, p: Floats) -> dict[Hashable, Any]:
    squares, r2 = _unscaled(sums.explained, sums), sums.explained / sums.total
    return {"df": sums.df, "sum_of_squares": squares, "r2": r2, "F": sums.observed, "p": p}


def _unscaled(squares: Any, sums: PseudoF) -> Any:
    with np.errstate(over="ignore"):  # the square of 1e160 is out of range; r2 and F are not
        return squares * sums.d.unit * sums.d.unit


def _cautions(d: Storage, model: Sequence[Term], p_values: Floats) -> Iterator[str]:
    for term, p in zip(model, p_values, strict=True):
        name = quoted([term.name])
        if np.isnan(p):
            yield f"{name} is constant within each stratum, so these permutations cannot test it."
        if term.may_be_codes:
            yield f"{name} was taken as a measurement. If its numbers name groups, use .astype('category')."
        if term.groups and p <= _LEVEL:
            spread_p, spread = unequal_spread(d, term.groups)
            if spread_p <= _LEVEL:
                wide, tight = (quoted([term.groups.names[k]]) for k in (spread.argmax(), spread.argmin()))
                yield (
                    f"Unequal spread may explain the result for {name}: objects lie {spread.max():.3g} from their "
                    f"centroid in {wide}, but {spread.min():.3g} in {tight}. See mdscore.dispersion_test."
                )


def _adjusted(p: Floats, correction: str) -> Floats:
    if correction == "fdr":
        return scipy.stats.false_discovery_control(p)
    if correction == "bonferroni":
        return np.minimum(p * len(p), 1)
    order = np.argsort(p)
    return np.minimum(np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)), 1)[np.argsort(order)]

"""The checks that make a square array a table of dissimilarities."""

from collections.abc import Hashable, Sequence
from itertools import chain
from typing import Any, Literal

import numpy as np
import scipy  # its parts load on first use
from numpy.typing import NDArray

from .._base.arrays import Floats, first_marked, frozen, largest_cell
from .._base.errors import InputError, MDSWarning, check_choice, quoted, warn
from .._base.labels import Labels
from .._base.parallel import Tile, share_out, upper_tiles
from .._base.storage import Storage
from .remedies import FEATURES_HINT, IDENTITIES, RANKINGS, are_rankings, look_like_identities
from .square import cell_name

Symmetrize = Literal["mean", "lower", "upper"] | None

_ROUND_OFF = 2e-6  # covers single precision, and files written to six digits


def validated(
    raw: NDArray[Any], labels: Labels, symmetrize: Symmetrize = None, *, in_place: bool = False, signed: bool = False
) -> Storage:
    """A symmetric float64 copy with a zero diagonal. With `signed`, values may be negative."""
    noise = round_off(raw)
    check_diagonal(raw.diagonal(), raw, labels, noise)
    values, smallest, largest, incomplete = symmetric_copy(raw, labels, symmetrize, noise, in_place)
    signed = signed and smallest < -noise and not _has_missing_code(values, smallest)
    if smallest < 0 and not signed:
        check_not_negative(values, labels, labels, noise)
        np.maximum(values, 0, out=values)
    if incomplete:
        check_connected(~np.isnan(values), labels, "missing pairs")
    largest = max(largest, -smallest) if signed else largest
    check_not_all_zero(largest)
    return Storage(frozen(values), largest, incomplete=incomplete, signed=signed)


def _has_missing_code(values: Floats, smallest: float) -> bool:
    """Whether the only negative value is a whole number such as −1 or −999, which usually stands for a gap."""
    return smallest.is_integer() and not ((values > smallest) & (values < 0)).any()


def round_off(raw: NDArray[Any]) -> float:
    """The size of round-off beside a typical entry. A median, so that one huge entry hides nothing."""
    step = max(1, len(raw) // 32)
    sample = np.abs(np.asarray(raw[::step, ::step], dtype=float))
    sample = np.sort(sample[(sample > 0) & (sample < np.inf)])
    return _ROUND_OFF * float(sample[len(sample) * 3 // 4]) if len(sample) else 0.0


def check_not_all_zero(largest: float) -> None:
    if not largest > 0:
        raise InputError("All dissimilarities are zero. At least one must be positive to make a map.")


def check_diagonal(diagonal: NDArray[Any], corner: NDArray[Any], labels: Labels, noise: float) -> None:
    """Refuse a non-zero diagonal, and say what the table, judged by its top left corner, looks like instead."""
    diagonal = np.asarray(diagonal, dtype=float)
    wrong = np.flatnonzero(np.abs(diagonal) > noise)
    if np.isnan(diagonal).all() and look_like_identities(corner):
        warn(
            "The table has no diagonal and its values lie close below 100, as percent identities do. Those would be "
            f"mapped inside out: convert them with {IDENTITIES}. If they are dissimilarities, put 0 on the diagonal.",
            MDSWarning,
        )
    if not len(wrong):
        return
    first = wrong[0]
    found = f"{cell_name(labels[first], labels[first])} is {diagonal[first]:g}, but the diagonal must be 0."
    corner = np.asarray(corner[:200, :200], dtype=float)
    if len(wrong) < len(labels) / 2:
        raise InputError(f"{found} Correct it.")
    if np.allclose(diagonal, 1) and not (np.abs(corner) > 1 + _ROUND_OFF).any():
        raise InputError(
            f"{found} The table looks like correlations or similarities: "
            "use Dissimilarities.from_correlations or Dissimilarities.from_similarities."
        )
    if np.allclose(diagonal, 100) and not (corner > 100).any():
        raise InputError(f"{found} The table looks like percent identities or similarities: use {IDENTITIES}.")
    if len(labels) > 3 and are_rankings(corner):
        raise InputError(f"{found} {RANKINGS}")
    similarities = "If it holds similarities, use Dissimilarities.from_similarities."
    if (np.abs(corner - corner.T) > noise).any():
        raise InputError(f"{found} The table is not symmetric either. {FEATURES_HINT} {similarities}")
    raise InputError(f"{found} {similarities} Otherwise set the diagonal to 0.")


def check_not_negative(values: Floats, rows: Sequence[Any], columns: Sequence[Any], noise: float = 0) -> None:
    negative = values < -noise
    if negative.any():
        i, j = first_marked(negative)
        raise InputError(
            f"{cell_name(rows[i], columns[j])} is {values[i, j]:g}, but a dissimilarity cannot be negative. "
            "Use NaN for a missing pair, or Dissimilarities.from_correlations for correlations. If it is a real "
            "value, as a cross-validated distance can be, add a constant to every pair and use nonmetric_mds."
        )


def check_finite(values: Floats, rows: Sequence[Any], columns: Sequence[Any]) -> None:
    infinite = np.isinf(values)
    if infinite.any():
        i, j = first_marked(infinite)
        raise InputError(f"{cell_name(rows[i], columns[j])} is infinite. Use NaN for a missing pair.")


def check_connected(linked: NDArray[np.bool_], labels: Sequence[Hashable], cause: str) -> None:
    """Refuse a table whose known pairs leave groups that no map could place relative to each other."""
    reached = linked[0] | linked[linked[0]].any(axis=0)
    if reached.all():  # two steps from one object nearly always suffice, and need no sparse copy
        return
    count, group_of = scipy.sparse.csgraph.connected_components(linked, directed=False)
    if count > 1:
        groups = [quoted(labels[i] for i in np.flatnonzero(group_of == g).tolist()) for g in range(min(count, 5))]
        raise InputError(
            f"The {cause} split the objects into {count} unconnected groups: [{'], ['.join(groups)}]. "
            "Add a dissimilarity between the groups, or scale each group on its own."
        )


def symmetric_copy(
    raw: NDArray[Any], labels: Labels, symmetrize: Symmetrize, noise: float, in_place: bool = False
) -> tuple[Floats, float, float, bool]:
    """Both triangles merged, with a zero diagonal; the least and greatest values; whether any is NaN."""
    check_choice("symmetrize", symmetrize, [None, "mean", "lower", "upper"])
    values = raw if in_place else np.empty(raw.shape)

    def copy_tiles(tiles: Sequence[Tile]) -> list[tuple[float, float, bool]]:
        found = []
        for rows, columns in tiles:
            upper, lower = values[rows, columns], values[columns, rows]
            upper[...], lower[...] = raw[rows, columns], raw[columns, rows]
            if not np.array_equal(upper, lower.T):
                upper[...] = merged(upper, lower.T.copy(), (rows, columns), raw, labels, symmetrize, noise)
                lower[...] = upper.T
            if rows == columns:
                np.fill_diagonal(upper, 0)
            found.append(extremes(upper, labels[rows], labels[columns]))
        return found

    smallest, largest, gaps = zip(*chain(*share_out(copy_tiles, upper_tiles(len(raw)))), strict=True)
    return values, min(smallest), max(largest), any(gaps)


def extremes(tile: Floats, rows: Labels, columns: Labels) -> tuple[float, float, bool]:
    """A tile's least and greatest known values, and whether it has gaps. Infinity is refused."""
    smallest, largest = tile.min(), tile.max()
    gaps = bool(np.isnan(largest))
    if gaps:
        smallest, largest = np.fmin.reduce(tile, None, initial=0), np.fmax.reduce(tile, None, initial=0)
    if np.isinf(smallest) or np.isinf(largest):
        check_finite(tile, rows, columns)
    return float(smallest), float(largest), gaps


def merged(
    upper: Floats, lower: Floats, tile: Tile, raw: Any, labels: Labels, symmetrize: Symmetrize, noise: float
) -> Floats:
    """One value per pair from a tile and its mirror image, which differ."""
    rows, columns = tile
    if symmetrize in ("lower", "upper"):
        kept = upper if symmetrize == "upper" else lower
        return np.triu(kept) + np.triu(kept, 1).T if rows == columns else kept
    if rows == columns:
        np.fill_diagonal(upper, 0)
        np.fill_diagonal(lower, 0)
    check_finite(upper, labels[rows], labels[columns])
    check_finite(lower.T, labels[columns], labels[rows])
    low, high = np.fmin(upper, lower), np.fmax(upper, lower)  # a blank takes its mirror's value
    if symmetrize is None and disagreements(low, high, noise).any():
        raise _asymmetry(raw, labels)
    if symmetrize == "mean" and (low < -noise).any() and not np.any(raw.diagonal()):
        check_not_negative(low, labels[rows], labels[columns], noise)
    return low + (high - low) / 2


def disagreements(cells: Floats, mirrors: Floats, noise: float) -> NDArray[np.bool_]:
    return np.abs(cells - mirrors) > np.maximum(noise, 5 * _ROUND_OFF * np.abs(mirrors))


def _asymmetry(raw: Any, labels: Labels) -> InputError:
    worst, pair, upper_used, lower_used = 0.0, (0, 0), False, False
    for rows, columns in upper_tiles(len(labels)):
        upper, lower = (np.asarray(part, dtype=float) for part in (raw[rows, columns], raw[columns, rows].T))
        if rows == columns:
            upper, lower = np.triu(upper, 1), np.triu(lower, 1)
        upper_used |= bool((np.abs(upper) > 0).any())
        lower_used |= bool((np.abs(lower) > 0).any())
        gaps = np.nan_to_num(np.abs(upper - lower))
        if gaps.max() > worst:
            i, j = largest_cell(gaps)
            worst, pair = gaps.max(), (rows.start + i, columns.start + j)
    if upper_used != lower_used:
        return zero_triangle("upper" if upper_used else "lower")
    return asymmetric_pair(labels[pair[0]], labels[pair[1]], float(raw[pair]), float(raw[pair[::-1]]))


def zero_triangle(side: str) -> InputError:
    return InputError(
        f"The table looks like a triangle: only its {side} half is filled, and the other is zeros. "
        f"To mirror it, use Dissimilarities(table, symmetrize={side!r})."
    )


def asymmetric_pair(row: Hashable, column: Hashable, there: float, back: float) -> InputError:
    first, second = quoted([row]), quoted([column])
    return InputError(
        f"The table is not symmetric. The worst pair: {first} to {second} is {there:.8g}, but "
        f"{second} to {first} is {back:.8g}. Correct it, or symmetrize on purpose with "
        f"symmetrize='mean', which Dissimilarities takes, and its conversions too. {FEATURES_HINT}"
    )


def missing_pair(job: str, first: Hashable, second: Hashable) -> InputError:
    return InputError(
        f"{job} needs every pair, but {quoted([first])} to {quoted([second])} is missing. "
        "Use metric_mds or nonmetric_mds, which leave missing pairs out."
    )

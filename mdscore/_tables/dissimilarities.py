"""The validated table that every method starts from."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from scipy.spatial.distance import squareform

from .._base.arrays import Floats, first_marked, frozen
from .._base.errors import InputError, check_choice, quoted
from .._base.labels import Labels, checked_labels
from .._base.limits import CLASSICAL, TABLE, TRIANGLE, Limit
from .._base.storage import Storage
from .._base.summary import Summarized, Summary
from .._spectral.constants import cailliez_constant, lingoes_length, triangle_constant
from .comparison import compared_rows
from .matching import chosen_positions
from .pairs import table_from_pairs
from .paths import paths_over_graph, paths_over_table
from .similarities import convert_correlations, convert_similarities
from .square import check_enough, square_table
from .stored import Stored
from .validation import Symmetrize, missing_pair, validated

if TYPE_CHECKING:
    import pandas as pd

# What was added to the dissimilarities ("plain") or to their squares, in the table's own units.
Shift = tuple[Literal["plain", "squares"], float]


class Dissimilarities(Summarized):
    """A labelled table of dissimilarities, checked once and read-only.

    NaN is a missing pair; zero is data. A blank cell takes the value of its mirror image,
    so one triangle is enough.

    Parameters
    ----------
    table
        A square DataFrame (columns are matched to rows by label), a square array, a SciPy
        condensed vector or a scikit-bio distance matrix. It is copied.
    labels
        One distinct name per object. By default the table's own, or 0 to n − 1.
    symmetrize
        What to do when the two triangles disagree: ``"mean"`` averages them, ``"lower"`` and
        ``"upper"`` mirror that one. By default a disagreement beyond round-off is an error.

    Examples
    --------
    >>> d = mdscore.Dissimilarities([3, 4, 5], labels=["A", "B", "C"])
    >>> d.values
    array([[0., 3., 4.],
           [3., 0., 5.],
           [4., 5., 0.]])
    """

    storage: Storage
    shifts: tuple[Shift, ...] = ()
    _labels: Labels

    def __init__(self, table: Any, labels: Iterable[Hashable] | None = None, *, symmetrize: Symmetrize = None) -> None:
        if isinstance(table, Dissimilarities):
            self.shifts = table.shifts
        raw, self._labels = square_table(table, labels)
        self.storage = validated(raw, self._labels, symmetrize)

    @classmethod
    def from_features(
        cls,
        features: Any,
        metric: Any = "gower",
        *,
        transform: Any = None,
        labels: Iterable[Hashable] | None = None,
        **options: Any,
    ) -> Dissimilarities:
        """Compare the rows of a table of features.

        Parameters
        ----------
        features
            A DataFrame, whose index gives the labels, or an array or sparse matrix, with one row per object.
        metric
            ``"gower"``, ``"great_circle"``, or any metric of ``scipy.spatial.distance``, such as
            ``"euclidean"`` or ``"braycurtis"``. For counts there are also ``"hellinger"``, ``"chord"``,
            ``"chisquare"``, ``"aitchison"``, ``"horn"``, ``"kulczynski"`` and ``"ruzicka"``, as vegan defines them.
            The last is vegan's "jaccard"; here ``"jaccard"`` looks only at presence.
        transform
            What to do to counts first, or a list of steps: ``"sqrt"``; ``"log"``, ln(1 + x); ``"presence"``, 0 or 1;
            ``"proportions"`` of each row's total; ``"hellinger"``, their square roots; ``"wisconsin"``, each column
            over its maximum and then proportions; ``"clr"``, the centred log-ratio, which needs the option
            ``pseudocount`` if there are zeros.
        **options
            For ``"gower"``: ``weights``, by column name or in order, and ``types``, which maps a
            column to ``"numeric"``, ``"ordinal"``, ``"nominal"``, ``"symmetric"`` or ``"asymmetric"``
            (binary; two absences do not count as agreement). By default numbers and dates are numeric,
            ordered categories ordinal, booleans symmetric and the rest nominal. A gap drops that
            column for that pair.
            For ``"great_circle"``: ``radius``, by default the Earth's in km. It reads degrees from
            the columns lat and lon, or from two columns in that order.
            For ``"aitchison"``: ``pseudocount``, which is added to every cell.
            For the others: SciPy's own options.

        Examples
        --------
        >>> table = pd.DataFrame({"height": [10, 20, 30], "colour": ["red", "red", "blue"]})
        >>> mdscore.Dissimilarities.from_features(table).condensed()
        array([0.25, 1.  , 0.75])

        References
        ----------
        Gower (1971); Kaufman and Rousseeuw (1990).
        """
        return adopted(*compared_rows(features, metric, transform, labels, options))

    @classmethod
    def from_graph(
        cls, graph: Any, weight: Hashable | None = "weight", *, labels: Iterable[Hashable] | None = None
    ) -> Dissimilarities:
        """The lengths of the shortest paths between the nodes of a connected graph. Directions are ignored.

        Parameters
        ----------
        graph
            A networkx graph, or an adjacency matrix, sparse or dense, in which zero means no edge.
        weight
            The edges' attribute that holds their lengths; in a matrix, the cells do. None counts each edge as 1.

        Examples
        --------
        >>> mdscore.Dissimilarities.from_graph([[0, 2, 0], [0, 0, 3], [0, 0, 0]]).condensed()
        array([2., 5., 3.])
        """
        return adopted(*paths_over_graph(graph, weight, labels))

    @classmethod
    def from_pairs(cls, pairs: Any, value: Hashable | None = None, *, symmetrize: Symmetrize = None) -> Dissimilarities:
        """Gather a list of pairs. A pair that is not listed is missing, and one direction is enough.

        Parameters
        ----------
        pairs
            A DataFrame or rows of (first, second, value), or a dict or Series keyed by (first, second).
            The objects take the order in which they first occur.
        value
            The column of values, if several follow the two of labels.
        symmetrize
            What to do when a pair's two directions disagree, as in `Dissimilarities`.

        Examples
        --------
        >>> mdscore.Dissimilarities.from_pairs([("A", "B", 3), ("C", "B", 5)]).condensed()
        array([ 3., nan,  5.])
        """
        raw, names = table_from_pairs(pairs, value)
        return cls(raw, names, symmetrize=symmetrize)

    @classmethod
    def from_similarities(
        cls,
        table: Any,
        method: str = "one_minus",
        *,
        maximum: float | None = None,
        labels: Iterable[Hashable] | None = None,
        symmetrize: Symmetrize = None,
    ) -> Dissimilarities:
        """Convert similarities s. The diagonal is ignored.

        Parameters
        ----------
        method
            ``"one_minus"``: 1 − s, for s from 0 to 1. ``"reciprocal"``: 1/(1 + s).
            ``"range"``: (max s − s)/(max s − min s), over the pairs. ``"subtract"``: `maximum` − s.
        maximum
            The top of the rating scale, for ``"subtract"``.

        Examples
        --------
        >>> mdscore.Dissimilarities.from_similarities([2, 4, 10], method="range").condensed()
        array([1.  , 0.75, 0.  ])
        """
        raw, names = square_table(table, labels)
        return adopted(convert_similarities(raw, names, method, maximum, symmetrize), names)

    @classmethod
    def from_correlations(
        cls,
        table: Any,
        method: str = "percent",
        *,
        labels: Iterable[Hashable] | None = None,
        symmetrize: Symmetrize = None,
    ) -> Dissimilarities:
        """Convert correlations ρ.

        Parameters
        ----------
        method
            ``"percent"``: 100·(1 − ρ). ``"sqrt"``: √(1 − ρ), which is Euclidean.

        Examples
        --------
        >>> mdscore.Dissimilarities.from_correlations([0.75, 0.5, -0.25]).condensed()
        array([ 25.,  50., 125.])
        """
        raw, names = square_table(table, labels)
        return adopted(convert_correlations(raw, names, method, symmetrize), names)

    @property
    def values(self) -> Floats:
        """The n × n array, which is symmetric, zero on the diagonal and read-only."""
        return frozen(self.storage.values.view())

    @property
    def labels(self) -> Labels:
        """The objects' names, in the order of the rows."""
        return self._labels

    def condensed(self) -> Floats:
        """The pairs above the diagonal, row by row, as SciPy lists them."""
        return squareform(self.storage.values, checks=False)

    def to_frame(self) -> pd.DataFrame:
        """The table as a labelled DataFrame."""
        import pandas as pd

        return pd.DataFrame(self.storage.values, index=list(self._labels), columns=list(self._labels), copy=True)

    def to_skbio(self) -> Any:
        """The table as scikit-bio's ``DistanceMatrix``, with its labels as text."""
        from skbio import DistanceMatrix

        return DistanceMatrix(as_complete(self, "scikit-bio").values.copy(), list(map(str, self._labels)))

    def subset(self, labels: Any) -> Dissimilarities:
        """The table of some of the objects.

        Parameters
        ----------
        labels
            Their labels, in the order wanted, or True or False for each object: ``metadata["site"] == "gut"``.

        Examples
        --------
        >>> mdscore.datasets.eurodist().subset(["Rome", "Paris"]).condensed()
        array([1476.])
        """
        kept = chosen_positions(labels, self._labels)
        check_enough(len(kept))
        names = checked_labels([self._labels[i] for i in kept.tolist()], len(kept))
        part = adopted(self.storage.values[np.ix_(kept, kept)], names, self.storage.signed)
        part.shifts = self.shifts
        return part

    def shortest_paths(self, neighbors: int | None = None, cutoff: float | None = None) -> Dissimilarities:
        """Replace each pair, missing ones too, by the shortest chain of trusted pairs that joins its objects.

        Parameters
        ----------
        neighbors
            Trust each object's pairs with so many of its nearest, and with any that tie with the last.
            Classical scaling of the result is Isomap.
        cutoff
            Trust only the pairs below this. With 1 for Bray–Curtis, it steps across sites that share no species.

        Examples
        --------
        >>> mdscore.Dissimilarities([0.6, 1, 0.7]).shortest_paths(cutoff=1).condensed()
        array([0.6, 1.3, 0.7])

        References
        ----------
        Tenenbaum, de Silva and Langford (2000); De'ath (1999).
        """
        table = as_dissimilarities(self)
        return adopted(paths_over_table(table.values, self._labels, neighbors, cutoff), self._labels)

    def shifted(self, constant: float) -> Dissimilarities:
        """The table with `constant` added to every pair.

        The table remembers the shift, and a map of it applies the same shift in ``project``.

        Examples
        --------
        >>> mdscore.Dissimilarities([3, 4, 5]).shifted(10).condensed()
        array([13., 14., 15.])
        """
        if not np.isfinite(constant):
            raise InputError(f"The additive constant must be a finite number; got {constant!r}.")
        if constant < 0 and constant < -(smallest := np.nanmin(self.condensed())):
            raise InputError(f"Adding {constant:g} would make the smallest dissimilarity, {smallest:g}, negative.")
        return self._with_shift(("plain", float(constant)))

    def corrected(self, method: str = "cailliez") -> Dissimilarities:
        """The table shifted by its `additive_constant`.

        Parameters
        ----------
        method
            ``"cailliez"`` and ``"lingoes"`` make the table Euclidean; ``"triangle"`` makes it a metric.
        """
        return self._with_shift(correction(self, method))

    def __len__(self) -> int:
        return len(self._labels)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self.values, dtype=dtype, copy=copy)

    def _with_shift(self, shift: Shift) -> Dissimilarities:
        values = apply_shift(self.storage.values, shift)
        np.fill_diagonal(values, 0)
        shifted = adopted(values, self._labels, self.storage.signed)
        shifted.shifts = (*self.shifts, shift)
        return shifted

    def _summary(self) -> Summary:
        title = f"Dissimilarities of {len(self):,} objects"
        if isinstance(self.storage, Stored):
            return Summary(title, {"kept in": self.storage.place})
        pairs = self.condensed()
        return Summary(
            title,
            {
                "objects": quoted(self._labels, most=4),
                "range": f"{np.nanmin(pairs):.4g} to {np.nanmax(pairs):.4g}",
                "missing pairs": f"{np.isnan(pairs).sum():,} of {len(pairs):,}",
            },
        )


def apply_shift(values: Floats, shift: Shift) -> Floats:
    kind, amount = shift
    return values + amount if kind == "plain" else np.hypot(values, amount)


def correction(d: Any, method: str) -> Shift:
    """The least shift that repairs the table in this way."""
    check_choice("method", method, ["triangle", "cailliez", "lingoes"])
    table = as_complete(d, "An additive constant", TRIANGLE if method == "triangle" else CLASSICAL).storage
    if method == "lingoes":
        return "squares", lingoes_length(table)
    return "plain", triangle_constant(table) if method == "triangle" else cailliez_constant(table)


def from_storage(storage: Storage, labels: Labels) -> Dissimilarities:
    """A table of numbers that are already known to be valid."""
    table = Dissimilarities.__new__(Dissimilarities)
    table.storage, table._labels = storage, labels
    return table


def adopted(values: Floats, labels: Labels, signed: bool = False) -> Dissimilarities:
    """Validate an array that nothing else holds, without copying it."""
    return from_storage(validated(values, labels, in_place=True, signed=signed), labels)


def as_dissimilarities(d: Any, limit: Limit = TABLE, signed: bool = False) -> Dissimilarities:
    """`d` validated, unless it already is. Past the limit it is refused before it is read.

    A job that uses only the order of the values may allow them to be `signed`.
    """
    if isinstance(d, Dissimilarities) and d.storage.in_memory and (signed or not d.storage.signed):
        limit.check(len(d))
        return d
    raw, labels = square_table(d, limit=limit)
    return from_storage(validated(raw, labels, signed=signed), labels)


def as_complete(d: Any, job: str, limit: Limit = TABLE) -> Dissimilarities:
    """As `as_dissimilarities`, for a job that cannot do without any pair."""
    table = as_dissimilarities(d, limit)
    if table.storage.incomplete:
        i, j = first_marked(np.isnan(table.values))
        raise missing_pair(job, table.labels[i], table.labels[j])
    return table

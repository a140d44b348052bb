from typing import Any

import traitlets

from mdscore import ClassicalEmbedding, Dissimilarities, additive_constant

from .._kit.controls import buttons, scrubber, within
from .._kit.drawing import compact, map_options, spectrum_bars, verdict
from .._kit.outside import PerObject
from .._kit.scenes import Frame, Triangle
from .._kit.series import Plan, degenerate_maps_allowed
from .._kit.text import decimals_for, short, significant
from .._kit.widget import bundle
from .constants import PREPARED_AXES, ConstantSeries, Sweep, constant_stops, rounded_up, torgerson

_TABLE_OBJECTS = 100


class ClassicalScaling(ConstantSeries):
    """Classical scaling of any table, with its additive constant and its dimension to play with.

    Parameters
    ----------
    d
        Dissimilarities of up to 1,000 objects; the table of distances lists the first 100.
        Replace them by setting ``data``.
    groups
        A group or a value per object, shown by colour and shape.
    constant, n_components
        The additive constant a and the number of axes m. Both are traits: set them or observe them.
    threshold
        Distances that miss by more than this are marked. By default a tenth of the largest dissimilarity.
    """

    _esm = bundle("scaling")
    _most_objects = 1000
    n_components = traitlets.Int(1).tag(sync=True)
    threshold = traitlets.Float(0.0, min=0).tag(sync=True)

    def __init__(
        self,
        d: Any,
        groups: Any = None,
        *,
        constant: float | None = None,
        n_components: int | None = None,
        threshold: float | None = None,
    ) -> None:
        self._groups = PerObject(groups)
        super().__init__(d, constant=constant, n_components=n_components, threshold=threshold)

    @property
    def embedding(self) -> ClassicalEmbedding:
        """The map for the present a and m, on its principal axes. The picture may be a turned copy."""
        with degenerate_maps_allowed():
            return torgerson(self.data.shifted(self.constant), self.n_components)

    @traitlets.validate("n_components")
    def _check_n_components(self, proposal: Any) -> int:
        return within(proposal, 1, len(self.data) - 1)

    def _plan(self, d: Dissimilarities) -> Plan[Sweep]:
        triangle, cailliez = additive_constant(d, "triangle"), rounded_up(additive_constant(d, "cailliez"))
        named = {cailliez: f"a = {short(cailliez)}", triangle: f"â = {short(triangle)}", 0.0: "a = 0"}
        constants = sorted({*constant_stops(d, cailliez), *named})
        dimensions = range(1, min(PREPARED_AXES, len(d) - 1) + 1)
        shown, largest = d.values[:_TABLE_OBJECTS, :_TABLE_OBJECTS], float(d.values.max())
        table: Triangle = {
            "values": [compact(row[i + 1 :], 6) for i, row in enumerate(shown[:-1])],
            "decimals": decimals_for(largest / 3, digits=2),
        }
        return Plan(
            f"Classical scaling of {len(d)} objects",
            Sweep(d, constants),
            {"constant": constants, "n_components": dimensions},
            [
                buttons("Constant", "constant", {named[value]: value for value in sorted(named)}),
                buttons("Axes", "n_components", {f"m = {m}": m for m in dimensions}),
                scrubber("a", "constant", typed=True),
            ],
            start={"n_components": min(2, len(d) - 1), "threshold": significant(largest / 10, 1)},
            backdrop={"table": table, "map": map_options(d.labels, self._groups)},
        )

    def _frame(self, sweep: Sweep, constant: float, n_components: int) -> Frame:
        fit, points = sweep.at(constant, n_components)
        hidden = " The picture shows three of them; the table uses all." if n_components > 3 else ""
        return {
            "constant": constant,
            "points": compact(points, 6),
            "bars": spectrum_bars(fit),
            "kept": n_components,
            "caption": verdict(fit, n_components) + hidden,
        }

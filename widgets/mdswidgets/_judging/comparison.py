from collections.abc import Hashable, Iterable, Mapping
from itertools import product
from numbers import Real
from typing import Any

import traitlets

from mdscore import Embedding, InputError
from mdscore._internal import positions_of

from .._kit.drawing import compact, follow, map_options, plane, shepard_diagram, unit_sized
from .._kit.series import Frame, Plan, Series, buttons, one_of, scrubber
from .._kit.text import short


class Comparison(Series):
    """Switch between maps of the same objects, each aligned with its neighbour and beside its Shepard diagram.

    The traits are ``shown``, the name of the map on view, and ``setting``, the number on the slider.

    Parameters
    ----------
    maps
        A dict from names to fitted maps of up to 500 objects. For a slider too, give each name a dict from
        numbers to maps, with the same numbers throughout.
    groups
        A group or a value per object, shown by colour and shape.
    links
        Pairs of labels to join by a line.
    slider
        What the numbers are called.
    setting
        The number to start from; by default the least.
    """

    shown = traitlets.Unicode().tag(sync=True)
    setting = traitlets.Float(0.0).tag(sync=True)

    def __init__(
        self,
        maps: Any,
        groups: Any = None,
        *,
        links: Iterable[tuple[Hashable, Hashable]] = (),
        slider: str = "Setting",
        setting: float | None = None,
    ) -> None:
        self._groups, self._links, self._slider, self._start = groups, list(links), slider, setting
        super().__init__(maps)

    @traitlets.validate("shown")
    def _check_shown(self, proposal: Any) -> str:
        return one_of(proposal, self.data)

    @traitlets.validate("setting")
    def _check_setting(self, proposal: Any) -> float:
        return one_of(proposal, self._settings)

    def _accept(self, data: Any) -> dict[str, dict[float, Embedding]]:
        named = data.items() if isinstance(data, Mapping) else []
        maps: dict[str, dict[Any, Any]] = {
            str(name): dict(run) if isinstance(run, Mapping) else {0: run} for name, run in named
        }
        fits = [fit for run in maps.values() for fit in run.values()]
        if len(fits) < 2 or not all(isinstance(fit, Embedding) for fit in fits):
            raise InputError("Comparison needs a dict of at least two fitted maps, such as results of classical_mds.")
        settings = next(iter(maps.values())).keys()
        if any(run.keys() != settings for run in maps.values()) or not all(isinstance(s, Real) for s in settings):
            raise InputError("For a slider, every name needs a map for each of the same numbers.")
        if len({len(fit.labels) for fit in fits}) > 1:
            raise InputError("The maps must be of the same objects, but they differ in number.")
        self._check_size(len(fits[0].labels))
        return maps

    def _plan(self) -> Plan:
        first = next(iter(self.data))
        self._settings = sorted(map(float, self.data[first]))
        labels = self.data[first][self._settings[0]].labels
        wanted = self._settings[0] if self._start is None else self._start
        outward = sorted(self._settings, key=lambda setting: abs(setting - wanted))
        self._layouts: dict[tuple[str, float], Any] = {}
        for name, setting in product(self.data, outward):
            fit = self.data[name][setting]
            points = unit_sized(plane(fit.coordinates)[positions_of(labels, fit.labels, name)])
            gaps = {abs(other - setting): layout for (of, other), layout in self._layouts.items() if of == first}
            self._layouts[name, setting] = follow(points, gaps[min(gaps)] if gaps else None)
        self._edges = [positions_of(link, labels, "The map").tolist() for link in self._links]
        controls = [buttons("Map", "shown", {name: name for name in self.data})] if len(self.data) > 1 else []
        controls += [scrubber(self._slider, "setting")] if len(self._settings) > 1 else []
        return Plan(
            f"Maps of {len(labels)} objects, compared",
            {"shown": list(self.data), "setting": self._settings},
            controls,
            start={"setting": outward[0]},
            scene=map_options(labels, self._groups, scaleBar=False),
        )

    def _frame(self, *values: Any) -> Frame:
        name, setting = values
        fit = self.data[name][setting]
        where = f" ({self._slider}: {short(setting)})" if len(self._settings) > 1 else ""
        cut = " The map shows the first two axes; the diagram uses them all." if fit.n_components > 2 else ""
        return {
            "points": compact(self._layouts[name, setting], 4),
            "edges": self._edges,
            "chart": shepard_diagram(fit, most=600)["chart"],
            "caption": f"{name}{where}. The stress is {fit.stress:.4f}.{cut}",
        }

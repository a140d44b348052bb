from collections.abc import Hashable, Iterable, Mapping
from numbers import Real
from typing import Any, NamedTuple

import traitlets

from mdscore import Embedding, InputError
from mdscore._internal import Floats

from .._kit.controls import buttons, one_of, scrubber
from .._kit.drawing import compact, follow, map_options, plane_of, shepard_diagram, unit_sized
from .._kit.outside import Labels, PerObject, link_ends
from .._kit.scenes import Control, Edge, Frame
from .._kit.series import Plan, Series
from .._kit.text import short

Maps = dict[str, dict[float, Embedding]]  # by name, then by setting


class _State(NamedTuple):
    maps: Maps
    settings: list[float]
    layouts: dict[str, dict[float, Floats]]
    edges: list[Edge]


class Comparison(Series[_State]):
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
        self._groups, self._links, self._slider, self._start = PerObject(groups), list(links), slider, setting
        super().__init__(maps)

    @traitlets.validate("shown")
    def _check_shown(self, proposal: Any) -> str:
        return one_of(proposal, self.data)

    @traitlets.validate("setting")
    def _check_setting(self, proposal: Any) -> float:
        return one_of(proposal, self._state.settings)

    def _accept(self, data: Any) -> Maps:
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

    def _plan(self, maps: Maps) -> Plan[_State]:
        first_run = next(iter(maps.values()))
        settings = sorted(map(float, first_run))
        labels = first_run[settings[0]].labels
        start = settings[0] if self._start is None else _nearest(settings, self._start)
        controls: list[Control] = [buttons("Map", "shown", {name: name for name in maps})] if len(maps) > 1 else []
        controls += [scrubber(self._slider, "setting")] if len(settings) > 1 else []
        return Plan(
            f"Maps of {len(labels)} objects, compared",
            _State(maps, settings, _aligned_layouts(maps, labels, start), [*link_ends(self._links, labels)]),
            {"shown": list(maps), "setting": settings},
            controls,
            start={"setting": start},
            backdrop={"map": map_options(labels, self._groups, scaleBar=False)},
        )

    def _frame(self, state: _State, shown: str, setting: float) -> Frame:
        fit = state.maps[shown][setting]
        where = f" ({self._slider}: {short(setting)})" if len(state.settings) > 1 else ""
        cut = " The map shows the first two axes; the diagram uses them all." if fit.n_components > 2 else ""
        return {
            "points": compact(state.layouts[shown][setting], 4),
            "edges": state.edges,
            "chart": shepard_diagram(fit, most=600)["chart"],
            "caption": f"{shown}{where}. The stress is {fit.stress:.4f}.{cut}",
        }


def _nearest(settings: Iterable[float], wanted: float) -> float:
    return min(settings, key=lambda setting: abs(setting - wanted))


def _aligned_layouts(maps: Maps, labels: Labels, start: float) -> dict[str, dict[float, Floats]]:
    """The first name's maps follow each other outward from the start. Any other map follows the one at its setting."""
    layouts: dict[str, dict[float, Floats]] = {name: {} for name in maps}
    leaders = next(iter(layouts.values()))
    for name, run in maps.items():
        for setting in sorted(run, key=lambda setting: (abs(setting - start), setting)):
            points = unit_sized(plane_of(run[setting], labels, name))
            layouts[name][setting] = follow(points, leaders[_nearest(leaders, setting)] if leaders else None)
    return layouts

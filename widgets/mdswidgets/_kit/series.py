"""Widgets whose controls move through frames that Python prepares."""

import json
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import product
from typing import Any, Generic

import traitlets

from mdscore import DegenerateWarning

from .scenes import Backdrop, Control, ExtraFrame, Frame, SeriesScene
from .widget import Built, DataWidget, State, bundle


@dataclass(frozen=True)
class Plan(Generic[State]):
    """What a series offers: `stops` lists each trait's prepared values, and `start` overrides the first."""

    title: str
    state: State  # what the frames are made from
    stops: Mapping[str, Sequence[Any]]
    controls: Sequence[Control]
    start: dict[str, Any] = field(default_factory=dict)
    backdrop: Backdrop = field(default_factory=lambda: Backdrop())


@contextmanager
def degenerate_maps_allowed() -> Iterator[None]:
    """Controls pass through empty and tied axes on purpose, and the figure shows it."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DegenerateWarning)
        yield


class Series(DataWidget[State]):
    """Carries a frame for every combination of stops. With a kernel, other values get a frame on demand."""

    _esm = bundle("series")
    _extra = traitlets.Dict().tag(sync=True)

    def _plan(self, data: Any) -> Plan[State]:
        """Prepare whatever the frames share, without changing the widget."""
        raise NotImplementedError

    def _frame(self, *args: Any, **traits: Any) -> Frame:
        """The frame for `Plan.state` and, by name, one value of each trait in `Plan.stops`."""
        raise NotImplementedError

    def _build(self, data: Any) -> Built[State]:
        parts: dict[str, int] = {}  # frames repeat many of their parts, so each is sent once
        frames, description = {}, ""
        with degenerate_maps_allowed():
            plan = self._plan(data)
            start = {trait: plan.start.get(trait, values[0]) for trait, values in plan.stops.items()}
            for choice in product(*map(enumerate, plan.stops.values())):
                positions, values = zip(*choice, strict=True)
                frame = self._frame(plan.state, **dict(zip(plan.stops, values, strict=True)))
                references = {name: parts.setdefault(json.dumps(part), len(parts)) for name, part in frame.items()}
                frames[",".join(map(str, positions))] = references
                if values == tuple(start.values()):
                    description = frame["caption"]
            description = description or self._frame(plan.state, **start)["caption"]
        scene: SeriesScene = {
            "title": plan.title,
            "description": description,
            "stops": [{"trait": trait, "values": list(values)} for trait, values in plan.stops.items()],
            "controls": list(plan.controls),
            "frames": frames,
            "parts": [json.loads(part) for part in parts],
            **plan.backdrop,
        }
        return Built(scene, plan.state, start | plan.start | {"_extra": {}})

    @traitlets.observe(traitlets.All)
    def _follow(self, change: Any) -> None:
        stops = {stop["trait"]: stop["values"] for stop in self._scene.get("stops", [])}
        if change.name not in stops:
            return
        values = {trait: getattr(self, trait) for trait in stops}
        if any(value not in stops[trait] for trait, value in values.items()):
            with degenerate_maps_allowed():
                extra = ExtraFrame(values=list(values.values()), frame=self._frame(self._state, **values))
            self._extra = dict(extra)

"""Widgets whose controls move through frames that Python prepares."""

import json
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import traitlets

from mdscore import DegenerateWarning

from .widget import DataWidget, Scene, bundle

# The parts are those that `views/stage.js` draws: caption, points, bars, chart, matrices, edges and so on.
Frame = dict[str, Any]
Control = dict[str, Any]


@dataclass
class Plan:
    """What a series offers: `stops` lists each trait's prepared values, and `start` overrides the first."""

    title: str
    stops: Mapping[str, Sequence[Any]]
    controls: list[Control]
    start: dict[str, Any] = field(default_factory=dict)
    scene: Scene = field(default_factory=dict)


def buttons(label: str, trait: str, options: Mapping[str, Any]) -> Control:
    """One button per named value of a trait."""
    return presets(label, {name: {trait: value} for name, value in options.items()})


def presets(label: str, options: Mapping[str, Mapping[str, Any]]) -> Control:
    """One button per named setting of several traits."""
    return {"kind": "buttons", "label": label, "options": [{"name": n, "sets": s} for n, s in options.items()]}


def switches(label: str, trait: str, names: Iterable[str]) -> Control:
    """Buttons that each put a name into a list trait, or take it out."""
    return {"kind": "switches", "label": label, "trait": trait, "names": list(names)}


def menu(label: str, trait: str, names: Iterable[str]) -> Control:
    """A drop-down list that sets a trait to the position of the chosen name."""
    return {"kind": "choices", "label": label, "trait": trait, "names": list(names)}


def scrubber(label: str, trait: str, *, suffix: str = "", play: bool = False, typed: bool = False) -> Control:
    """A slider over a trait's stops, perhaps with play and step buttons or a box to type in."""
    return {"kind": "scrubber", "label": label, "trait": trait, "suffix": suffix, "play": play, "typed": typed}


@contextmanager
def degenerate_maps_allowed() -> Iterator[None]:
    """Controls pass through empty and tied axes on purpose, and the figure shows it."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DegenerateWarning)
        yield


class Series(DataWidget):
    """Carries a frame for every combination of stops. With a kernel, other values get a frame on demand."""

    _esm = bundle("series")
    _extra = traitlets.Dict().tag(sync=True)

    def _plan(self) -> Plan:
        """Prepare whatever the frames share, for `self.data`."""
        raise NotImplementedError

    def _frame(self, *values: Any) -> Frame:
        """The frame for one value of each trait, in the order of `Plan.stops`."""
        raise NotImplementedError

    def _build(self) -> tuple[Scene, dict[str, Any]]:
        parts: dict[str, int] = {}  # frames repeat many of their parts, so each is sent once
        frames = {}
        with degenerate_maps_allowed():
            plan = self._plan()
            for choice in product(*map(enumerate, plan.stops.values())):
                frame = self._frame(*(value for _, value in choice))
                key = ",".join(str(position) for position, _ in choice)
                frames[key] = {name: parts.setdefault(json.dumps(part), len(parts)) for name, part in frame.items()}
            start = {trait: values[0] for trait, values in plan.stops.items()} | plan.start
            description = self._frame(*(start[trait] for trait in plan.stops))["caption"]
        scene = {
            "title": plan.title,
            "description": description,
            "stops": [{"trait": trait, "values": list(values)} for trait, values in plan.stops.items()],
            "controls": plan.controls,
            "frames": frames,
            "parts": [json.loads(part) for part in parts],
        }
        return scene | plan.scene, start | {"_extra": {}}

    @traitlets.observe(traitlets.All)
    def _follow(self, change: Any) -> None:
        stops = self._scene.get("stops", [])
        if change.name not in [stop["trait"] for stop in stops]:
            return
        values = [getattr(self, stop["trait"]) for stop in stops]
        if any(value not in stop["values"] for value, stop in zip(values, stops, strict=True)):
            with degenerate_maps_allowed():
                self._extra = {"values": values, "frame": self._frame(*values)}


def within(proposal: Any, low: float, high: float) -> Any:
    """The proposed value of a trait, refused unless it lies in the range."""
    if not low <= proposal.value <= high:
        raise traitlets.TraitError(f"{proposal.trait.name} must be from {low:g} to {high:g}; got {proposal.value}.")
    return proposal.value


def one_of(proposal: Any, choices: Iterable[Any]) -> Any:
    """The proposed value of a trait, refused unless it is among the choices."""
    if proposal.value not in choices:
        raise traitlets.TraitError(f"{proposal.trait.name} must be one of {list(choices)}; got {proposal.value!r}.")
    return proposal.value

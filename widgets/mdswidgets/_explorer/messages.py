"""What the Explorer sends to the browser, and what the browser may ask of it."""

from typing import Any, Literal, NotRequired, TypedDict

from .._kit.scenes import Arrow, Bars, Chart, Groups, MapOptions, Outline, Point, Scene, Shepard


class Option(TypedDict):
    name: str
    value: Any


class ReadingOption(TypedDict):
    """An argument of the reader. With no choices its value is typed."""

    argument: str
    label: str
    choices: list[Option]


class Menus(TypedDict):
    method: list[Option]
    n_components: list[Option]
    correction: list[Option]
    metric: list[Option]


class ExplorerScene(Scene):
    """`groups` has an entry for each of the `colors` that is a column of the metadata."""

    map: MapOptions
    menus: Menus
    metric: str | None
    colors: list[str]
    groups: list[Groups]
    neighbours: list[list[int]]
    kinds: list[Option]
    featuresKind: str
    readingOptions: list[ReadingOption]


class Misfit(TypedDict):
    """How a map misses its table: by pair, and as each object's percentage of the squared misses."""

    shepard: Shepard
    uncorrected: NotRequired[list[float]]
    shares: list[float]
    groups: Groups


class DrawnFit(TypedDict):
    """A map with no table behind it has no misfit."""

    key: str
    points: list[Point]
    axisNames: list[str]
    summary: str
    warning: str
    misfit: NotRequired[Misfit]
    bars: NotRequired[Bars]
    curve: NotRequired[Chart]


class Overlays(TypedDict):
    """Outlines are keyed by "fit|kind|colour" and then by two axes, verdicts by colour, and arrows by fit."""

    outlines: dict[str, dict[str, list[Outline]]]
    verdicts: dict[str, str]
    arrows: dict[str, list[Arrow]]


class ExplorerTraits(TypedDict):
    """`_undoable` names the change that Undo would take back."""

    _scene: ExplorerScene
    method: str
    n_components: int
    correction: str
    axes: list[int]
    color: str | None
    outline: str
    arrows: bool
    _overlays: Overlays
    _selected: list[int]
    _fit: DrawnFit | None
    _prepared: dict[str, DrawnFit]
    _undoable: str


class Choose(TypedDict):
    type: Literal["choose"]
    name: Literal["method", "n_components", "correction", "metric"]
    value: Any


class Load(TypedDict):
    """The file is the request's buffer. `options` are arguments of the reader."""

    type: Literal["load"]
    name: str
    kind: str
    metric: str
    options: dict[str, Any]


class LoadMetadata(TypedDict):
    type: Literal["metadata"]
    name: str
    options: dict[str, Any]


class LookUp(TypedDict):
    type: Literal["cell"]
    pair: tuple[str, str]


class Edit(TypedDict):
    type: Literal["edit"]
    pair: tuple[str, str]
    value: str


class Undo(TypedDict):
    type: Literal["undo"]


Request = Choose | Load | LoadMetadata | LookUp | Edit | Undo

"""What Python sends and JavaScript draws. `tools/scene_types.py` gives JavaScript the same types."""

from typing import Any, Literal, NotRequired, TypedDict

Point = list[float]
Edge = tuple[int, int] | tuple[int, int, Literal["plain", "lit", "wrong", "arrow"]]
# A name, the bar's signed length, and one or two texts.
Bar = tuple[str, float, str] | tuple[str, float, str, str]


class Scene(TypedDict):
    """What every widget sends. The description stands in where scripts do not run."""

    title: str
    description: str


class Groups(TypedDict):
    """A legend, and each object's place in it; −1 is a missing value."""

    title: str
    names: list[str]
    codes: list[int]
    ordered: bool


class MapStyle(TypedDict, total=False):
    """The view always holds the `anchors`, or else a ball of radius `reach`. Only the `labelled` get names."""

    unit: str
    scaleBar: bool
    tall: bool
    labelled: list[int] | None
    reach: float
    anchors: list[Point]


class MapOptions(MapStyle):
    labels: list[str]
    groups: Groups | None
    zoom: bool


class Bars(TypedDict):
    """A string among the rows is a gap."""

    title: str
    rows: list[Bar | str]
    span: NotRequired[tuple[float, float]]
    negativeIsBad: NotRequired[bool]


class Cloud(TypedDict):
    x: list[float]
    y: list[float]


class Curve(Cloud):
    name: str
    dots: NotRequired[bool]


class Chart(TypedDict):
    """With `zero`, the vertical axis reaches down to 0."""

    xLabel: str
    yLabel: str
    lines: list[Curve]
    cloud: NotRequired[Cloud]
    log: NotRequired[bool]
    zero: NotRequired[bool]


class Shepard(TypedDict):
    """Pairs of objects, worst first, in the order of the chart's cloud."""

    first: list[int]
    second: list[int]
    disparities: list[float]
    chart: Chart


class Matrix(TypedDict):
    """Shades run from −1 to 1; a cell in the margin has none."""

    title: str
    rows: list[str]
    columns: list[str]
    texts: list[list[str]]
    shades: list[list[float | None]]


class Arrow(TypedDict):
    """With no `tail` it starts at the origin."""

    name: str
    tail: NotRequired[Point]
    to: Point


class Outline(TypedDict):
    """A polygon around a group. A `round` one is an ellipse: its centre, and an end of each of its axes."""

    code: int
    corners: list[Point]
    round: bool


class Side(TypedDict):
    """One of two matched surfaces, with an RGB colour per face."""

    vertices: list[Point]
    samples: list[Point]
    colours: list[list[int]]


class Frame(TypedDict):
    """One picture of a series. The first `kept` bars are solid, and `cursor` is a place in the chart.

    `codes` puts the objects in other groups of the map's legend.
    """

    caption: str
    points: NotRequired[list[Point]]
    codes: NotRequired[list[int]]
    outlines: NotRequired[list[Outline]]
    ghosts: NotRequired[list[Point]]
    edges: NotRequired[list[Edge]]
    arrows: NotRequired[list[Arrow]]
    curves: NotRequired[list[list[Point]]]
    guides: NotRequired[list[list[Point]]]
    emphasized: NotRequired[list[int]]
    labelled: NotRequired[list[int] | None]
    bars: NotRequired[Bars]
    kept: NotRequired[int]
    chart: NotRequired[Chart]
    cursor: NotRequired[tuple[float, float]]
    matrices: NotRequired[list[Matrix]]
    constant: NotRequired[float]
    source: NotRequired[Side]
    target: NotRequired[Side]
    sourceFaces: NotRequired[list[list[int]]]
    targetFaces: NotRequired[list[list[int]]]


class Preset(TypedDict):
    name: str
    sets: dict[str, Any]


class Buttons(TypedDict):
    kind: Literal["buttons"]
    label: str
    options: list[Preset]


class Names(TypedDict):
    kind: Literal["switches", "choices"]
    label: str
    trait: str
    names: list[str]


class Scrubber(TypedDict):
    kind: Literal["scrubber"]
    label: str
    trait: str
    suffix: str
    play: bool
    typed: bool


Control = Buttons | Names | Scrubber


class Stop(TypedDict):
    trait: str
    values: list[Any]


class Triangle(TypedDict):
    """The dissimilarities above the diagonal, row by row. With no `decimals` they need an exponent."""

    values: list[list[float]]
    decimals: int | None


class Backdrop(TypedDict, total=False):
    """What the frames of a series share. Pointing at an object sets `pointedTrait` to its position."""

    map: MapOptions
    pointedTrait: str
    table: Triangle


class SeriesScene(Scene, Backdrop):
    """`frames` is keyed by positions among the stops, such as "3,0", and gives each part's place in `parts`."""

    stops: list[Stop]
    controls: list[Control]
    frames: dict[str, dict[str, int]]
    parts: list[Any]


class ExtraFrame(TypedDict, total=False):
    """The frame that the kernel made for values between the stops."""

    values: list[Any]
    frame: Frame


class Reply(TypedDict):
    """The answer to the request with this id. The error is empty if all went well."""

    id: str
    error: str
    answer: Any

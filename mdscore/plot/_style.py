"""What the figures share."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import Colormap, LinearSegmentedColormap, to_rgba, to_rgba_array

from .._base.arrays import Floats
from .._base.errors import InputError, quoted
from .._base.labels import label_key

# Okabe and Ito's colours, which stay distinct under colour blindness.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#666666"]
MARKERS = "o^sDvPX*<"
_LONGEST_QUALITATIVE = 20  # a colour map with more entries is a gradient


def axes_or_new(ax: Any, size: tuple[float, float] = (4.8, 3.4), projection: str | None = None) -> Any:
    return ax or plt.figure(figsize=size, layout="compressed").add_subplot(projection=projection)


def plain(text: object) -> str:
    """Text that matplotlib will not read as a formula."""
    return "" if text is None else str(text).replace("$", r"\$")


def ink(strength: float = 1) -> tuple[float, float, float, float]:
    """The colour of text, which follows matplotlib's style, perhaps faded."""
    return to_rgba(plt.rcParams["text.color"], strength)


def group_colours(palette: Any, levels: Sequence[Hashable], present: Sequence[int]) -> Floats:
    """A row of RGBA for each level. Only those that are `present` need be in a dict."""
    count = len(levels)
    if palette is None:
        choices = [(len(COLOURS), COLOURS), (10, "tab10"), (20, "tab20")]
        palette = next((choice for most, choice in choices if count <= most), "turbo")
    if isinstance(palette, str | Colormap):
        scale = colour_scale(palette)
        if scale.N > _LONGEST_QUALITATIVE:
            return scale(np.linspace(0.05, 0.9, count))
        palette = scale(np.arange(scale.N))
    if isinstance(palette, Mapping):
        named = {label_key(level): colour for level, colour in palette.items()}
        if absent := [levels[code] for code in present if label_key(levels[code]) not in named]:
            raise InputError(f"palette has no colour for {quoted(absent)}.")
        palette = [named.get(label_key(level), "none") for level in levels]
    if len(palette) < count:
        raise InputError(f"palette has {len(palette)} colours for {count} groups.")
    return to_rgba_array(palette)[:count]


def colour_scale(palette: Any) -> Colormap:
    if isinstance(palette, Mapping):
        raise InputError("A dict as palette colours groups, but color holds numbers. Use .astype('category').")
    if palette is None or isinstance(palette, str | Colormap):
        return plt.get_cmap(palette or "viridis")
    return LinearSegmentedColormap.from_list("palette", list(palette))

import io
import os
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from itertools import product
from typing import Any, Self

import numpy as np
import pandas as pd
import traitlets

from mdscore import Dissimilarities, Embedding, InputError, read_matrix
from mdscore._internal import decimal_mark, frame_by_label, label_key, parse, positions_of

from .._kit.drawing import coded_groups, map_options
from .._kit.series import one_of
from .._kit.text import short
from .._kit.widget import DataWidget, Scene, bundle
from .exploration import MISFIT, Choice, Exploration

_METHODS = {"classical": "classical", "metric": "metric", "non-metric": "nonmetric"}
_CORRECTIONS = ["none", "triangle", "cailliez", "lingoes"]
_FIT_TRAITS = ("method", "n_components", "correction")
_KINDS: dict[str, Callable[[Any], Dissimilarities]] = {
    "dissimilarities": Dissimilarities,
    "similarities from 0 to 1": Dissimilarities.from_similarities,
    "similarities on any scale": lambda table: Dissimilarities.from_similarities(table, "range"),
    "correlations": Dissimilarities.from_correlations,
}
_LARGEST_SAVED_WHOLE = 100


class Explorer(DataWidget):
    """Map a table by any method, and judge the map: linked views, search, lasso and downloads.

    With a kernel, a table can also be uploaded or pasted, and a cell edited. If that fails, the
    widget shows the error and keeps its last map.

    The four keyword options are traits, as are ``axes`` (the two on show, from 1), ``selection`` (a list of labels)
    and the read-only ``embedding``.

    Parameters
    ----------
    d
        Dissimilarities of up to 10,000 objects. Read or replace them as ``data``; an edit changes
        that copy, never your own table.
    metadata
        A DataFrame, matched by label, whose columns can colour the map.
    method
        ``"classical"``, ``"metric"`` or ``"nonmetric"``. By default classical, or metric if pairs are missing.
    n_components
        The number of axes.
    correction
        For classical scaling: ``"none"``, ``"triangle"``, ``"cailliez"`` or ``"lingoes"``.
    color
        A column of the metadata.
    """

    _esm = bundle("explorer")
    _most_objects = 10_000
    method = traitlets.Enum(list(_METHODS.values()), "classical").tag(sync=True)
    n_components = traitlets.Int(2).tag(sync=True)
    correction = traitlets.Enum(_CORRECTIONS, "none").tag(sync=True)
    axes: traitlets.List[int] = traitlets.List(traitlets.Int(min=1), [1, 2], minlen=2, maxlen=2).tag(sync=True)
    color = traitlets.Unicode(None, allow_none=True).tag(sync=True)
    selection: traitlets.List[Hashable] = traitlets.List()
    embedding = traitlets.Instance(Embedding, read_only=True, allow_none=True)
    _selected: traitlets.List[int] = traitlets.List().tag(sync=True)
    _fit = traitlets.Dict().tag(sync=True)
    _prepared = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        d: Any,
        metadata: Any = None,
        *,
        method: str | None = None,
        n_components: int = 2,
        correction: str = "none",
        color: Hashable | None = None,
    ) -> None:
        self._metadata = None if metadata is None else pd.DataFrame(metadata).copy()
        self._first_choice = (method, n_components, correction)
        super().__init__(d, color=None if color is None else str(color))

    def prepare(self) -> Self:
        """Fit every method and correction in one to three dimensions, so that their menus work with no kernel."""
        prepared = {}
        for choice in product(_METHODS.values(), range(1, min(4, len(self.data))), _CORRECTIONS):
            with suppress(InputError):  # classical scaling, if pairs are missing
                drawing = self._exploration.drawing(choice)
                prepared[drawing["key"]] = drawing
        self._prepared = prepared | {self._fit["key"]: self._fit}
        return self

    def save_html(self, path: str | os.PathLike[str]) -> None:
        """Write one HTML file that works offline. Above 100 objects it holds only the present fit.

        The file holds the labels, the colours of every metadata column, and up to 2,500 of the dissimilarities.
        """
        if len(self.data) <= _LARGEST_SAVED_WHOLE:
            self.prepare()
        super().save_html(path)

    def _build(self) -> tuple[Scene, dict[str, Any]]:
        d, metadata = self.data, self._matching_metadata()
        method, m, correction = self._choice() if self._scene else self._first_choice
        if method is None or (self._scene and method == "classical"):
            method = "metric" if np.isnan(d.values.max()) else "classical"
        choice = (method, min(m, len(d) - 1) if self._scene or m == 2 else m, correction)
        for trait, value in zip(_FIT_TRAITS, choice, strict=True):
            self.traits()[trait].validate(self, value)
        self._exploration = Exploration(d)
        drawing, colors = self._exploration.drawing(choice), [*map(str, metadata.columns), MISFIT]
        kept = set(map(label_key, self.selection))
        selected = [i for i, label in enumerate(d.labels) if label_key(label) in kept]
        scene = {
            "title": f"A map of {len(d):,} objects to explore",
            "description": drawing["summary"],
            "choices": {
                "method": list(_METHODS.items()),
                "n_components": [(str(k), k) for k in range(1, min(6, len(d)))],
                "correction": [(name, name) for name in _CORRECTIONS],
            },
            "kinds": list(_KINDS),
            "colors": colors,
            "groups": [coded_groups(column) for _, column in metadata.items()],
            "neighbours": self._exploration.neighbours(),
            **map_options(d.labels, tall=True),
        }
        return scene, {
            **dict(zip(_FIT_TRAITS, choice, strict=True)),
            "color": self.color if self.color in colors else None,
            "selection": [d.labels[i] for i in selected],
            "_selected": selected,
            "_fit": drawing,
            "_prepared": {},
            "embedding": self._exploration.embedding(choice),
        }

    def _matching_metadata(self) -> pd.DataFrame:
        """The metadata in the table's order. A table loaded later may be about other objects, and goes without."""
        if self._metadata is None:
            return pd.DataFrame()
        try:
            return frame_by_label(self._metadata, self.data.labels, "metadata")
        except InputError:
            if not self._scene:
                raise
            return pd.DataFrame()

    def _choice(self, **change: Any) -> Choice:
        method, m, correction = (change.get(trait, getattr(self, trait)) for trait in _FIT_TRAITS)
        return method, m, correction

    @traitlets.validate(*_FIT_TRAITS)
    def _fit_before_changing(self, proposal: Any) -> Any:
        self._exploration.drawing(self._choice(**{proposal.trait.name: proposal.value}))
        return proposal.value

    @traitlets.observe(*_FIT_TRAITS)
    def _publish(self, _change: Any) -> None:
        self._fit = self._exploration.drawing(self._choice())
        self.set_trait("embedding", self._exploration.embedding(self._choice()))
        if max(self.axes) > max(2, self.n_components):
            self.axes = [1, 2]

    @traitlets.validate("axes")
    def _check_axes(self, proposal: Any) -> list[int]:
        if max(proposal.value) > max(2, self.n_components) or len(set(proposal.value)) < 2:
            raise traitlets.TraitError(f"axes must be two of the {self.n_components} axes; got {proposal.value}.")
        return proposal.value

    @traitlets.validate("color")
    def _check_color(self, proposal: Any) -> str | None:
        return proposal.value and one_of(proposal, self._scene["colors"])

    @traitlets.validate("selection")
    def _check_selection(self, proposal: Any) -> list[Hashable]:
        return [self.data.labels[i] for i in self._positions(proposal.value)]

    @traitlets.observe("selection", "_selected")
    def _mirror_selection(self, change: Any) -> None:
        if change.name == "selection":
            self._selected = self._positions(change.new)
        else:
            self.selection = [self.data.labels[i] for i in change.new]

    def _positions(self, labels: Iterable[Hashable]) -> list[int]:
        return positions_of(list(labels), self.data.labels, "The table").tolist()

    def _receive(self, message: dict[str, Any], buffers: list[memoryview]) -> None:
        error = ""
        try:
            if message["type"] == "choose":
                for trait in set(message["change"]) & set(_FIT_TRAITS):
                    setattr(self, trait, message["change"][trait])
            elif message["type"] == "load":
                self.data = _KINDS[message["kind"]](read_matrix(io.BytesIO(buffers[0])))
            elif message["type"] == "edit":
                self._edit(message)
            else:
                cell = tuple(self._positions([message["first"], message["second"]]))
                self.send({"type": "cell", "value": f"now {short(float(self.data.values[cell]), 6)}"})
                return
        except Exception as failure:  # there is no cell for a traceback to appear in
            error = str(failure) or type(failure).__name__
        self.send({"type": "done", "error": error})

    def _edit(self, message: dict[str, Any]) -> None:
        i, j = self._positions([message["first"], message["second"]])
        typed = message["value"].strip()
        value = parse(typed, decimal_mark([typed], None)) if typed else None
        if value is None:
            raise InputError(f"The new value must be a number, or NA for a missing pair; got {typed!r}.")
        values = np.array(self.data.values)
        values[i, j] = values[j, i] = value
        self.data = Dissimilarities(values, self.data.labels)

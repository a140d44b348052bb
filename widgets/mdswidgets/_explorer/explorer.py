import os
from collections.abc import Hashable, Iterable
from contextlib import suppress
from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np
import traitlets

from mdscore import Dissimilarities, InputError, Map
from mdscore._internal import label_key, positions_of

from .._kit.controls import one_of
from .._kit.text import short
from .._kit.widget import Built, DataWidget, bundle
from .exploration import Choice, Exploration, noted_warnings
from .loading import FEATURES, in_words_of_controls, read_rows, read_table, typed_number
from .messages import Edit, Load, LoadMetadata, Request
from .overlays import OUTLINES, Overlayer
from .scene import CORRECTIONS, METHODS, explorer_scene
from .study import Study

_LARGEST_SAVED_WHOLE = 100
_MOST_UNDOS, _MOST_CELLS_KEPT = 50, 50_000_000  # the last change can be undone however large its table


class _Step(NamedTuple):
    """A change made in the browser, and how things stood before it."""

    name: str
    study: Study
    choice: Choice
    color: str | None


class Explorer(DataWidget[Exploration]):
    """Map a table by any method, and judge the map: linked views, search, lasso and downloads.

    With a kernel, a table or its metadata can also be uploaded, cells can be pasted or edited, and each such change
    can be undone. If one fails, the widget says why and keeps its last map.

    ``method``, ``n_components``, ``correction``, ``color``, ``outline`` and ``arrows`` are traits, as are ``axes``
    (the two on show, from 1), ``selection`` (a list of labels) and the read-only ``embedding``.

    Parameters
    ----------
    d
        Dissimilarities, a fitted map or, with `metric`, a table of features; up to 10,000 objects. With none, the
        Explorer opens empty. An edit changes its copy, never your own table.
    metadata
        A DataFrame, matched by label, whose columns can colour the map. It stays for a later table only if that has
        the same objects, with names that are not just numbers.
    metric
        The name of a metric of `mdscore.Dissimilarities.from_features`, to compare the rows of `d` by.
    method
        ``"classical"``, ``"metric"``, ``"nonmetric"``, or ``"given"`` for a fitted map as it is.
        By default a table is scaled classically, or metrically if pairs are missing.
    n_components
        The number of axes.
    correction
        For classical scaling: ``"none"``, ``"triangle"``, ``"cailliez"`` or ``"lingoes"``.
    color
        A column of the metadata.
    outline
        ``"hull"`` or ``"ellipse"`` draws around the groups of `color`, and tests them by `mdscore.permanova`.
    arrows
        Whether to draw the metadata's numbers as fitted arrows; of many, the eight that fit best.
    """

    _esm = bundle("explorer")
    _most_objects = 10_000
    method = traitlets.Enum(list(METHODS.values()), "classical").tag(sync=True)
    n_components = traitlets.Int(2).tag(sync=True)
    correction = traitlets.Enum(CORRECTIONS, "none").tag(sync=True)
    axes: traitlets.List[int] = traitlets.List(traitlets.Int(min=1), [1, 2], minlen=2, maxlen=2).tag(sync=True)
    color = traitlets.Unicode(None, allow_none=True).tag(sync=True)
    outline = traitlets.Enum(OUTLINES, "none").tag(sync=True)
    arrows = traitlets.Bool(False).tag(sync=True)
    selection: traitlets.List[Hashable] = traitlets.List()
    embedding = traitlets.Instance(Map, read_only=True, allow_none=True)
    _selected: traitlets.List[int] = traitlets.List().tag(sync=True)
    _fit = traitlets.Dict(allow_none=True).tag(sync=True)
    _prepared = traitlets.Dict().tag(sync=True)
    _overlays = traitlets.Dict().tag(sync=True)
    _undoable = traitlets.Unicode().tag(sync=True)

    def __init__(
        self,
        d: Any = None,
        metadata: Any = None,
        *,
        metric: str | None = None,
        method: str | None = None,
        n_components: int = 2,
        correction: str = "none",
        color: Hashable | None = None,
        outline: str = "none",
        arrows: bool = False,
    ) -> None:
        self._data, self._state = Study(), Exploration(None, None)
        self._history: list[_Step] = []
        super().__init__(None)
        study = self._study_of(d, metric, signed=method == "nonmetric").described_by(metadata)
        if n_components == 2 and len(study.labels) == 2:
            n_components = 1
        choice = Choice(method or study.default_method, n_components, correction)
        for trait, value in choice._asdict().items():
            self.traits()[trait].validate(self, value)
        self._adopt(study, choice)
        self.color = None if color is None else str(color)
        self.outline, self.arrows = outline, arrows

    @property
    def data(self) -> Any:
        """The table, or the map if it has none. Set it to another table or map; if that is refused, nothing changes."""
        return self._data.given if self._data.d is None else self._data.d

    @data.setter
    def data(self, data: Any) -> None:
        self._replace(self._study_of(data, signed=self.method == "nonmetric"))
        self._remember([])

    @property
    def metadata(self) -> Any:
        """The metadata in the objects' order, or None. It can be set."""
        return self._data.metadata

    @metadata.setter
    def metadata(self, metadata: Any) -> None:
        self._adopt(self._data.described_by(metadata), self._choice())

    @property
    def metric(self) -> str | None:
        """What the features are compared by, or None if the table was not made from features. It can be set."""
        return self._data.metric

    @metric.setter
    def metric(self, metric: str) -> None:
        if self._data.features is None:
            raise InputError("Only a table of features has a metric. Use Explorer(features, metric=...).")
        study = Study.of_features(self._data.features, metric).described_by(self.metadata)
        self._adopt(study, self._choice_for(study))

    def prepare(self) -> Self:
        """Fit every method and correction in one to three dimensions, with its overlays, for use with no kernel."""
        choices = product(METHODS.values(), range(1, min(4, len(self._data.labels))), CORRECTIONS)
        prepared = {}
        for choice in [self._choice(), *map(Choice._make, choices)]:
            with suppress(InputError):  # such as classical scaling, if pairs are missing
                fit, prepared[choice.key] = self._state.fitted(choice)
                self._overlayer.prepare(fit, choice.key, self.color)
        self._prepared, self._overlays = prepared, dict(self._overlayer.made)
        return self

    def save_html(self, path: str | os.PathLike[str]) -> None:
        """Write one HTML file that works offline. Above 100 objects it holds only the present fit.

        The file holds the labels, the colours, tests and arrows of every metadata column, and up to 2,500 of the
        dissimilarities.
        """
        if len(self._data.labels) <= _LARGEST_SAVED_WHOLE:
            self.prepare()
        super().save_html(path)

    # Changing the study

    def _study_of(self, data: Any, metric: str | None = None, *, signed: bool = False) -> Study:
        if metric is not None:
            if data is None or isinstance(data, Dissimilarities | Map):
                raise InputError("metric= compares the rows of a table of features, so it needs one to go with it.")
            self._check_size(np.shape(data)[0])
            return Study.of_features(data, metric)
        try:
            study = Study.of(data, signed)
        except InputError as error:
            if "from_features" in str(error):
                raise InputError(f"{error} The Explorer takes features too: give it metric=.") from None
            raise
        self._check_size(len(study.labels))
        return study

    def _replace(self, study: Study) -> None:
        """Move on to another table, with nothing of the last unless it has the same objects."""
        study, same_objects = study.succeeding(self._data), study.has_objects_of(self._data)
        self._adopt(study, self._choice_for(study), keep_selection=same_objects)

    def _adopt(self, study: Study, choice: Choice, *, keep_selection: bool = True) -> None:
        """Show a study. Nothing changes until its fit has worked."""
        unchanged = study.d is self._state.d and study.given is self._state.given
        exploration = self._state if unchanged else Exploration(study.d, study.given)
        fit, drawn = exploration.fitted(choice) if study.labels else (None, None)
        scene = explorer_scene(study, exploration, drawn)
        kept = set(map(label_key, self.selection)) if keep_selection else set()
        selected = [i for i, label in enumerate(study.labels) if label_key(label) in kept]
        traits = {
            **choice._asdict(),
            "axes": self._axes_within(fit),
            "color": self.color if self.color in scene["colors"] else None,
            "selection": [study.labels[i] for i in selected],
            "_selected": selected,
            "_fit": drawn,
            "_prepared": self._prepared if unchanged else {},
            "_overlays": {"outlines": {}, "verdicts": {}, "arrows": {}},
            "embedding": fit,
        }
        self._overlayer = Overlayer(study, dict(zip(scene["colors"], scene["groups"], strict=False)))
        self._show(study, Built(scene, exploration, traits))
        self._overlay()

    def _choice(self) -> Choice:
        return Choice(self.method, self.n_components, self.correction)

    def _choice_for(self, study: Study) -> Choice:
        """The present choice, as far as it suits a new table."""
        keeps_method = self.method in ("metric", "nonmetric") and study.given is None
        m = min(self.n_components, len(study.labels) - 1) if study.labels else self.n_components
        return Choice(self.method if keeps_method else study.default_method, m, self.correction)

    def _remember(self, history: list[_Step]) -> None:
        self._history = history[-_MOST_UNDOS:]
        while sum(len(step.study.labels) ** 2 for step in self._history[:-1]) > _MOST_CELLS_KEPT:
            del self._history[0]
        self._undoable = self._history[-1].name if self._history else ""

    # Traits

    @traitlets.validate(*Choice._fields)
    def _fit_before_changing(self, proposal: Any) -> Any:
        if self._data.labels:
            self._state.fitted(self._choice()._replace(**{proposal.trait.name: proposal.value}))
        return proposal.value

    @traitlets.observe(*Choice._fields)
    def _publish(self, _change: Any) -> None:
        if self._data.labels:
            fit, drawn = self._state.fitted(self._choice())
            self.set_trait("_fit", drawn)
            self.set_trait("embedding", fit)
            self.axes = self._axes_within(fit)

    @traitlets.observe("_fit", "color", "outline", "arrows")
    def _overlay(self, _change: Any = None) -> None:
        if self._data.labels:
            fit, key = self._state.fitted(self._choice()).map, self._choice().key
            self._overlayer.add_outlines(fit, key, self.color, self.outline)
            if self.arrows:
                self._overlayer.add_arrows(fit, key)
            self._overlays = dict(self._overlayer.made)

    def _axes_within(self, fit: Map | None) -> list[int]:
        return self.axes if fit is not None and max(self.axes) <= fit.n_components else [1, 2]

    @traitlets.validate("axes")
    def _check_axes(self, proposal: Any) -> list[int]:
        count = self.n_components if self.embedding is None else self.embedding.n_components
        if max(proposal.value) > max(2, count) or len(set(proposal.value)) < 2:
            raise traitlets.TraitError(f"axes must be two of the {count} axes; got {proposal.value}.")
        return proposal.value

    @traitlets.validate("color")
    def _check_color(self, proposal: Any) -> str | None:
        return proposal.value and one_of(proposal, self._scene["colors"])

    @traitlets.validate("selection")
    def _check_selection(self, proposal: Any) -> list[Hashable]:
        return [self._data.labels[i] for i in self._positions(proposal.value)]

    @traitlets.validate("_selected")
    def _check_selected(self, proposal: Any) -> list[int]:
        return [i for i in proposal.value if i < len(self._data.labels)]  # a click may cross with a smaller table

    @traitlets.observe("selection", "_selected")
    def _mirror_selection(self, change: Any) -> None:
        if change.name == "selection":
            self._selected = self._positions(change.new)
        else:
            self.selection = [self._data.labels[i] for i in change.new]

    def _positions(self, labels: Iterable[Hashable]) -> list[int]:
        return positions_of(list(labels), self._data.labels, "The table").tolist()

    # Requests from the browser

    def _answer(self, request: Request, buffers: list[memoryview]) -> str:
        """What was done, in a sentence or two."""
        try:
            with noted_warnings() as notes, self.hold_sync():
                report = self._carry_out(request, buffers)
        except InputError as error:
            raise InputError(in_words_of_controls(str(error))) from error
        return " ".join([report, *map(in_words_of_controls, notes)])

    def _carry_out(self, request: Request, buffers: list[memoryview]) -> str:
        if request["type"] == "choose":
            setattr(self, request["name"], request["value"])
            return ""
        if request["type"] == "cell":
            return _printed(self.data.values[self._cell(request["pair"])])
        if request["type"] == "undo":
            return self._undo()
        before = self._data, self._choice(), self.color
        if request["type"] == "edit":
            name, report = f"the edit of {' – '.join(request['pair'])}", self._edit(request)
        elif request["type"] == "load":
            name, report = f"loading {request['name']}", self._load(request, buffers[0])
        else:
            name, report = f"loading {request['name']}", self._load_metadata(request, buffers[0])
        self._remember([*self._history, _Step(name, *before)])
        return report

    def _cell(self, pair: tuple[str, str]) -> tuple[int, int]:
        i, j = self._positions(pair)
        if i == j:
            raise InputError("From and To must be two different objects.")
        return i, j

    def _edit(self, request: Edit) -> str:
        cell, value = self._cell(request["pair"]), typed_number(request["value"])
        old, study = self.data.values[cell], self._data.with_cell(*cell, value)
        self._adopt(study, self._choice_for(study))
        return f"{' – '.join(request['pair'])} was {_printed(old)}, and is now {_printed(value)}."

    def _load(self, request: Load, file: memoryview) -> str:
        had_metadata = self.data is not None and self.metadata is not None
        if request["kind"] == FEATURES:
            features = read_rows(file, request["options"])
            self._replace(self._study_of(features, request["metric"]))
            what = f"{features.shape[1]:,} features"
        else:
            self._replace(self._study_of(read_table(file, request["kind"], request["options"])))
            what = request["kind"]
        report = f"Read {request['name']} as {what}, for {len(self.data):,} objects."
        return f"{report} The last table's metadata is gone." if had_metadata and self.metadata is None else report

    def _load_metadata(self, request: LoadMetadata, file: memoryview) -> str:
        self.metadata = read_rows(file, request["options"])
        columns = list(map(str, self.metadata.columns))
        if columns and self.color is None:
            self.color = columns[0]
        use = "Its columns are in the Colour menu." if self._data.labels else "Now load its table."
        return f"Read {request['name']} as metadata. {use}"

    def _undo(self) -> str:
        if not self._history:
            raise InputError("There is nothing to undo.")
        *earlier, step = self._history
        same_objects = step.study.labels == self._data.labels
        self._adopt(step.study, step.choice, keep_selection=same_objects)
        self.color = step.color
        self._remember(earlier)
        return f"Undid {step.name}."


def _printed(value: float) -> str:
    return "missing" if np.isnan(value) else short(value, 6)

"""The base of every widget."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

import anywidget
import traitlets

from mdscore import TooLargeError
from mdscore._internal import as_dissimilarities

from .page import STATIC, standalone_page
from .scenes import Reply, Scene

State = TypeVar("State")


def bundle(name: str) -> str:
    """The built JavaScript of ``widgets/js/entries/<name>.js``."""
    return (STATIC / f"{name}.js").read_text(encoding="utf-8")


class Widget(anywidget.AnyWidget):
    """A figure that draws `_scene`, with or without a kernel behind it."""

    _css = (STATIC / "style.css").read_text(encoding="utf-8")
    _name = traitlets.Unicode().tag(sync=True)
    _scene = traitlets.Dict().tag(sync=True)

    def __init__(self, **traits: Any) -> None:
        super().__init__(_name=type(self).__name__, **traits)
        self.on_msg(self._reply)

    def save_html(self, path: str | os.PathLike[str]) -> None:
        """Write the widget, as it stands, to one HTML file that works offline.

        The file holds the labels and the numbers that the widget can show.
        """
        Path(path).write_text(standalone_page(self._scene["title"], self.get_state()), encoding="utf-8")

    def __repr__(self) -> str:
        return f"{type(self).__name__}: {self._scene.get('title', '')}"

    def set_state(self, sync_data: Any) -> None:
        """Take traits from the browser. If one is refused, as when it crosses with new data, put the browser right."""
        try:
            super().set_state(sync_data)
        except traitlets.TraitError:
            self.send_state([name for name in sync_data if name in self.keys])

    def _reply(self, _widget: Any, request: dict[str, Any], buffers: list[memoryview]) -> None:
        """Reply to every request, even one that fails: there is no cell for a traceback to appear in."""
        reply: Reply = {"id": request["id"], "error": "", "answer": None}
        try:
            if request["type"] != "ping":
                reply["answer"] = self._answer(request, buffers)
        except KeyboardInterrupt:
            reply["error"] = "The kernel was interrupted, so nothing has changed."
        except Exception as failure:
            reply["error"] = str(failure) or type(failure).__name__
        self.send(reply)

    def _answer(self, request: Any, buffers: list[memoryview]) -> Any:
        """Do what the browser asks. Most widgets are asked nothing."""
        raise NotImplementedError


@dataclass(frozen=True)
class Built(Generic[State]):
    """All that follows from a data set: its scene, what the widget must remember, and the traits' first values."""

    scene: Scene
    state: State
    traits: Mapping[str, Any] = field(default_factory=dict)


class DataWidget(Widget, Generic[State]):
    """A widget of one data set, which can be replaced."""

    _most_objects: ClassVar[int] = 500
    _method = ""  # of a widget that offers a choice

    def __init__(self, data: Any, **traits: Any) -> None:
        super().__init__()
        self.data = data
        for name, value in traits.items():
            if value is not None:
                setattr(self, name, value)

    @property
    def data(self) -> Any:
        """What the widget shows. Setting it redraws; if the new data are refused, nothing changes."""
        return self._data

    @data.setter
    def data(self, data: Any) -> None:
        accepted = self._accept(data)
        self._show(accepted, self._build(accepted))

    def _show(self, data: Any, built: Built[State]) -> None:
        self._data, self._state = data, built.state
        with self.hold_sync(), self.hold_trait_notifications():
            for name, value in {"_scene": built.scene, **built.traits}.items():
                self.set_trait(name, value)

    def _accept(self, data: Any) -> Any:
        """The data, checked and in the form that `_build` takes."""
        table = as_dissimilarities(data, signed=self._method == "nonmetric")  # ranks alone may be of negative values
        self._check_size(len(table))
        return table

    def _check_size(self, n: int) -> None:
        if n > self._most_objects:
            raise TooLargeError(
                f"{type(self).__name__} shows at most {self._most_objects:,} objects, and this has {n:,}. "
                "Pass a subset, or use the functions of mdscore."
            )

    def _build(self, data: Any) -> Built[State]:
        """Work out what to show, without changing the widget: it may yet fail."""
        raise NotImplementedError

"""The base of every widget."""

import os
from pathlib import Path
from typing import Any, ClassVar

import anywidget
import traitlets

from mdscore import Dissimilarities, TooLargeError

from .page import STATIC, standalone_page

Scene = dict[str, Any]


def bundle(name: str) -> str:
    """The built JavaScript of ``widgets/js/entries/<name>.js``."""
    return (STATIC / f"{name}.js").read_text(encoding="utf-8")


class Widget(anywidget.AnyWidget):
    """A figure that draws `_scene`, with or without a kernel behind it."""

    _css = (STATIC / "style.css").read_text(encoding="utf-8")
    _scene = traitlets.Dict().tag(sync=True)

    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)
        self.on_msg(self._dispatch)

    def save_html(self, path: str | os.PathLike[str]) -> None:
        """Write the widget, as it stands, to one HTML file that works offline.

        The file holds the labels and the numbers that the widget can show.
        """
        Path(path).write_text(standalone_page(self._scene["title"], self.get_state()), encoding="utf-8")

    def __repr__(self) -> str:
        return f"{type(self).__name__}: {self._scene.get('title', '')}"

    def _dispatch(self, _widget: Any, message: dict[str, Any], buffers: list[memoryview]) -> None:
        if message["type"] == "ping":
            self.send({"type": "pong"})
        else:
            self._receive(message, buffers)

    def _receive(self, message: dict[str, Any], buffers: list[memoryview]) -> None:
        """Answer a request from the browser. Most widgets get none."""


class DataWidget(Widget):
    """A widget of one data set, which can be replaced."""

    _most_objects: ClassVar[int] = 500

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
        before = dict(vars(self))
        try:
            self._data = self._accept(data)
            scene, traits = self._build()
        except Exception:
            self.__dict__ = before
            raise
        with self.hold_sync(), self.hold_trait_notifications():
            for name, value in {"_scene": scene, **traits}.items():
                self.set_trait(name, value)

    def _accept(self, data: Any) -> Any:
        table = data if isinstance(data, Dissimilarities) else Dissimilarities(data)
        self._check_size(len(table))
        return table

    def _check_size(self, n: int) -> None:
        if n > self._most_objects:
            raise TooLargeError(
                f"{type(self).__name__} shows at most {self._most_objects:,} objects, and this has {n:,}. "
                "Pass a subset, or use the functions of mdscore."
            )

    def _build(self) -> tuple[Scene, dict[str, Any]]:
        """The scene for `self.data`, and the values that the traits start from."""
        raise NotImplementedError

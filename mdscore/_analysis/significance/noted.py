"""A DataFrame that prints some notes beneath it. Importing this module imports pandas."""

import textwrap
from typing import Any

import pandas as pd

from ..._base.summary import inert


class NotedFrame(pd.DataFrame):
    """The notes are the sentences in ``attrs["notes"]``."""

    @property
    def _constructor(self) -> Any:
        return NotedFrame

    def __repr__(self) -> str:
        return "\n".join([super().__repr__(), *(textwrap.fill(note, 100) for note in self.attrs.get("notes", ()))])

    def _repr_html_(self) -> str | None:
        table = super()._repr_html_()  # type: ignore[misc]
        return table and table + "".join(f"<p>{inert(note)}</p>" for note in self.attrs.get("notes", ()))

"""Sphinx extension: the signatures that the reference pages show for classes."""

import inspect
from dataclasses import is_dataclass
from typing import Any

from sphinx.application import Sphinx

from mdswidgets._kit.widget import Widget


def constructor_signature(_app: Sphinx, _what: str, _name: str, documented: Any, *_: Any) -> tuple[str, None] | None:
    """traitlets gives every widget a catch-all __new__, which autodoc would show in place of __init__."""
    if is_dataclass(documented):  # results are returned, never constructed
        return "", None
    if not (isinstance(documented, type) and issubclass(documented, Widget)):
        return None
    _self, *parameters = inspect.signature(documented.__init__).parameters.values()
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in parameters])), None


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("autodoc-process-signature", constructor_signature)
    return {"parallel_read_safe": True}

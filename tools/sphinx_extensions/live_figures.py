"""Sphinx extension: show the widgets with no kernel, and typeset maths with no network."""

import json
import re
import shutil
from pathlib import Path
from typing import Any

from docutils import nodes
from myst_nb.sphinx_ import NbMetadataCollector
from sphinx.application import Sphinx

from mdswidgets._page import STATIC, fallback, script_json

VIEW = re.compile(r'<script type="application/vnd\.jupyter\.widget-view\+json">(.*)</script>')


def embed_widgets(app: Sphinx, doctree: nodes.document) -> None:
    """Put a description beside each widget, and keep the state of only those on show."""
    scripts = NbMetadataCollector.get_js_files(app.env, app.env.docname)
    if "ipywidgets_state" not in scripts:
        return
    attributes = scripts["ipywidgets_state"][1]
    models, shown = json.loads(attributes["body"])["state"], {}
    for node in list(doctree.findall(nodes.raw)):
        if view := VIEW.fullmatch(node.astext()):
            model_id = json.loads(view[1])["model_id"]
            shown[model_id] = {"state": models[model_id]["state"]}
            node += nodes.Text(fallback(shown[model_id]["state"]["_scene"]))
    attributes["body"] = script_json({"state": shown})


def copy_assets(app: Sphinx) -> None:
    static, katex = Path(app.outdir) / "_static", Path(app.srcdir) / "node_modules/katex/dist"
    shutil.copytree(katex / "fonts", static / "katex/fonts", dirs_exist_ok=True)
    shutil.copy(katex / "katex.min.css", static / "katex")
    shutil.copy(STATIC / "host.js", static)


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("doctree-read", embed_widgets)
    app.connect("builder-inited", copy_assets)
    return {"parallel_read_safe": True}

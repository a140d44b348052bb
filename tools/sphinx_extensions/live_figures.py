"""Sphinx extension: show the widgets with no kernel, and typeset maths with no network."""

import json
import re
import shutil
from pathlib import Path
from typing import Any

from docutils import nodes
from jupyter_client import KernelManager
from myst_nb.sphinx_ import NbMetadataCollector
from sphinx.application import Sphinx

from mdswidgets._kit.page import STATIC, fallback, script_json

VIEW = re.compile(r'<script type="application/vnd\.jupyter\.widget-view\+json">(.*)</script>')


def embed_widgets(app: Sphinx, doctree: nodes.document) -> None:
    """Put a description beside each widget, and keep the state of only those on show, with each bundle once."""
    scripts = NbMetadataCollector.get_js_files(app.env, app.env.docname)
    if "ipywidgets_state" not in scripts:
        return
    attributes = scripts["ipywidgets_state"][1]
    models, shown = json.loads(attributes["body"])["state"], {}
    first_with: dict[str, str] = {}
    for node in list(doctree.findall(nodes.raw)):
        if view := VIEW.fullmatch(node.astext()):
            model_id = json.loads(view[1])["model_id"]
            state = dict(models[model_id]["state"])
            lenders = {name: first_with.setdefault(state[name], model_id) for name in ("_esm", "_css")}
            borrows = {name: lender for name, lender in lenders.items() if lender != model_id}
            shown[model_id] = {"state": {k: v for k, v in state.items() if k not in borrows}, "borrows": borrows}
            node += nodes.Text(fallback(state["_scene"]))
    attributes["body"] = script_json({"state": shown})


def copy_assets(app: Sphinx) -> None:
    static, katex = Path(app.outdir) / "_static", Path(app.srcdir) / "node_modules/katex/dist"
    shutil.copytree(katex / "fonts", static / "katex/fonts", dirs_exist_ok=True)
    shutil.copy(katex / "katex.min.css", static / "katex")
    shutil.copy(STATIC / "host.js", static)


def setup(app: Sphinx) -> dict[str, Any]:
    # myst-nb passes no options to its kernels, and each one warns unless its traffic is encrypted.
    KernelManager.transport_encryption.default_value = "auto"
    app.connect("doctree-read", embed_widgets)
    app.connect("builder-inited", copy_assets)
    return {"parallel_read_safe": True}

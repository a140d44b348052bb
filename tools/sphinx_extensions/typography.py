"""Sphinx extension: finishing touches that the notebooks' plain Markdown cannot express."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx


def polish(_app: Sphinx, doctree: nodes.document) -> None:
    for quote in doctree.findall(nodes.block_quote):
        quote["classes"].append("plain-words" if quote.astext().startswith("In plain words") else "result")
    # A browser may break the line after a formula, and would strand the comma that follows it.
    for formula in list(doctree.findall(nodes.math)):
        after = formula.next_node(descend=False, siblings=True)
        if isinstance(after, nodes.Text) and after.startswith((".", ",", ":", ";", "?")):
            formula += nodes.Text(rf"\text{{{after[0]}}}")
            formula.parent.replace(after, nodes.Text(after[1:]))


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("doctree-read", polish)
    return {"parallel_read_safe": True}

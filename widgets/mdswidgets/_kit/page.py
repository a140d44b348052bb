"""A widget as a page of its own, shown by the same host script as the book."""

import json
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from .scenes import Scene

STATIC = Path(__file__).parents[1] / "static"

_PAGE = Template("""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>$title</title>
<style>
body { max-width: 980px; margin: 0 auto; padding: 8px; font-family: system-ui, sans-serif; }
h1 { font-size: 1.2rem; overflow-wrap: anywhere; }
[data-theme="dark"] { color-scheme: dark; }
</style>
<script>
if (matchMedia("(prefers-color-scheme: dark)").matches) document.documentElement.dataset.theme = "dark";
</script>
<script type="application/vnd.jupyter.widget-state+json">$state</script>
<script>$host</script>
</head>
<body><main>
<h1>$title</h1>
$fallback
<script type="application/vnd.jupyter.widget-view+json">{"model_id": "widget"}</script>
</main></body>
</html>
""")


def script_json(value: Any) -> str:
    """JSON that cannot close the script element around it."""
    return json.dumps(value, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")


def fallback(scene: Scene) -> str:
    """What a reader sees where scripts do not run."""
    text = escape(f"{scene['title']}. {scene['description']}")
    return f'<noscript><p class="mds-fallback"><strong>Live figure (needs JavaScript).</strong> {text}</p></noscript>'


def standalone_page(title: str, state: dict[str, Any]) -> str:
    return _PAGE.substitute(
        title=escape(title),
        state=script_json({"state": {"widget": {"state": state}}}),
        host=(STATIC / "host.js").read_text(encoding="utf-8"),
        fallback=fallback(state["_scene"]),
    )

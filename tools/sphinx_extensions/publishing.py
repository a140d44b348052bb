"""Sphinx extension: launch buttons for wherever the book is built, and links that also work in JupyterLab."""

import os
from collections.abc import Mapping
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config


def lab_anchor(heading: str) -> str:
    """The anchor that JupyterLab gives a heading."""
    return heading.replace(" ", "-")


def repository_options(environment: Mapping[str, str]) -> dict[str, Any]:
    """Theme options for the repository that the environment names; none if it names none."""
    url = environment.get("BOOK_REPOSITORY_URL", "").removesuffix(".git").rstrip("/")
    if not url:
        return {}
    return {
        "repository_url": url,
        "repository_branch": environment.get("BOOK_REPOSITORY_BRANCH", "main"),
        "use_repository_button": True,
        "launch_buttons": {"binderhub_url": "https://mybinder.org", "notebook_interface": "jupyterlab"},
    }


def add_launch_buttons(_app: Sphinx, config: Config) -> None:
    config.html_theme_options.update(repository_options(os.environ))


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("config-inited", add_launch_buttons, priority=100)
    return {"parallel_read_safe": True}

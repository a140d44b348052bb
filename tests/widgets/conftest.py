import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from urllib.request import ProxyHandler, build_opener

import nbformat
import pytest
from helpers import ROOT
from playwright.sync_api import expect

SETTINGS = {
    "notebook-extension/tracker": '{"windowingMode": "none"}',  # or Lab draws only the cells in view
    "apputils-extension/notification": '{"fetchNews": "false"}',  # or it asks, over a corner of the notebook
}


@pytest.fixture(scope="session")
def lab_server(tmp_path_factory):
    """A real JupyterLab on this machine, with settings of its own."""
    folder, token = tmp_path_factory.mktemp("lab"), secrets.token_hex()
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = [
        f"--port={port}",
        f"--IdentityProvider.token={token}",
        "--ip=127.0.0.1",
        "--no-browser",
        "--allow-root",
        "--expose-app-in-browser",
        "--LabApp.news_url=",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    for name, settings in SETTINGS.items():
        path = folder / f".JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(settings)
    private = {name: str(folder / f".{name}") for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR")}
    with (folder / "log").open("w") as log:
        command = [sys.executable, "-m", "jupyterlab", *options]
        server = subprocess.Popen(command, cwd=folder, env=os.environ | private, stdout=log, stderr=log)
    try:
        for _ in range(300):
            with suppress(OSError):
                build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/api").close()
                break
            time.sleep(0.2)
        yield folder, f"http://127.0.0.1:{port}", token
    finally:
        server.terminate()
        server.wait()


class Notebook:
    def __init__(self, page, path):
        self.page, self.path = page, path

    def tell_kernel(self, action):
        """Interrupt or restart it."""
        self.page.evaluate("(action) => jupyterapp.shell.currentWidget.sessionContext.session.kernel[action]()", action)

    def run(self, index):
        """Run a cell, and return its output area."""
        self.page.evaluate(
            """async (index) => {
              const panel = window.jupyterapp.shell.currentWidget;
              await panel.sessionContext.ready;
              panel.content.activeCellIndex = index;
              await window.jupyterapp.commands.execute("notebook:run-cell");
            }""",
            index,
        )
        return self.page.locator(".jp-Cell").nth(index).locator(".jp-OutputArea").first

    def run_all(self):
        self.page.evaluate("() => window.jupyterapp.commands.execute('notebook:run-all-cells').then(() => null)")

    def theme(self, name):
        self.page.evaluate("(theme) => window.jupyterapp.commands.execute('apputils:change-theme', { theme })", name)
        expect(self.page.locator("body")).to_have_attribute("data-jp-theme-name", name)
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)


@pytest.fixture
def lab(lab_server, visit):
    """Open a new notebook of these cells, or a copy of a chapter."""
    folder, address, token = lab_server

    def open_notebook(*sources, chapter=None, size=(1400, 2000)):
        name = secrets.token_hex(4)
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        if chapter:
            shutil.copytree(ROOT / "book", folder, dirs_exist_ok=True)
            cells = nbformat.read(ROOT / "book" / chapter, 4).cells
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / f"{name}.ipynb")
        page = visit(f"{address}/lab/workspaces/{name}/tree/{name}.ipynb?token={token}", size[0], strict=False)
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'", timeout=90_000
        )
        return Notebook(page, folder / f"{name}.ipynb")

    return open_notebook

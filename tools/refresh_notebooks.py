"""Run notebooks and store them with the text outputs that nbval compares, and nothing else."""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

TEXT_TYPES = ("text/plain", "text/html")


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(notebook, record_timing=False, store_widget_state=False, coalesce_streams=True)
    client.execute(cwd=path.parent, transport_encryption="auto")
    notebook.metadata = {
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
        "language_info": {"name": "python", "pygments_lexer": "ipython3"},
    }
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        if "data" in output:
            output.data = {kind: output.data[kind] for kind in TEXT_TYPES if kind in output.data}
            output.metadata = {}
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        refresh(Path(name))
        print("refreshed", name)

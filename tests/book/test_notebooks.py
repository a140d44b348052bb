"""The notebooks as they are stored. `make test` also runs each of them under nbval."""

import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from helpers import ROOT

NOTEBOOKS = sorted([*ROOT.glob("book/*.ipynb"), *ROOT.glob("book/reference/*.ipynb")])
CHAPTERS = [path for path in NOTEBOOKS if path.name[0].isdigit()]
NUMBER = r"\d+(?:\.\d+)?"


def each(paths):
    return pytest.mark.parametrize("notebook", [nbformat.read(p, 4) for p in paths], ids=[p.stem for p in paths])


def prose(notebook):
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


@each(NOTEBOOKS)
def test_nbval_has_every_cell_to_compare(notebook):
    assert "widgets" not in notebook.metadata
    for cell in code_cells(notebook):
        assert cell.execution_count is not None
        assert "NBVAL" not in cell.source.upper() + str(cell.metadata).upper()
        assert all(set(output.get("data", {})) <= {"text/plain", "text/html"} for output in cell.outputs)


def test_nbval_fails_on_a_wrong_number(tmp_path):
    text = (ROOT / "book/03-power-method.ipynb").read_text()
    (tmp_path / "wrong.ipynb").write_text(text.replace("step 7: 3820.5", "step 7: 3820.6"))
    shutil.copy(ROOT / "book/plot_theme.py", tmp_path)
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "--nbval", "wrong.ipynb"], cwd=tmp_path, capture_output=True, text=True
    )
    assert re.search(r"1 failed, \d+ passed", run.stdout)


@each(NOTEBOOKS)
def test_decimals_in_the_prose_come_out_of_a_cell(notebook):
    computed = " ".join(
        cell.source + " ".join(out.get("text") or out.data["text/plain"] for out in cell.outputs)
        for cell in code_cells(notebook)
    )
    text = re.sub(r"\$\$.*?\$\$|\$.*?\$|(Lemma|Proposition)s? [\d.]+|QIIME 2", "", prose(notebook), flags=re.S)
    assert set(re.findall(r"\d+\.\d+", text)) - set(re.findall(NUMBER, computed)) == set()


@each(NOTEBOOKS)
def test_no_directive_would_show_raw_in_jupyterlab(notebook):
    assert re.findall(r"```\{|:::|\{\w+(?::\w+)?\}`|^\(.+\)=$|\$\$ *\(|^> \$\$$", prose(notebook), flags=re.M) == []


@each(CHAPTERS)
def test_a_chapter_opens_with_a_figure_and_ends_with_solved_exercises(notebook):
    assert any(
        re.match(r"\w+: ", out.get("data", {}).get("text/plain", ""))
        for cell in notebook.cells[:3]
        for out in cell.get("outputs", [])
    )
    text = prose(notebook)
    solved_in_code = [cell for cell in code_cells(notebook) if "hide-cell" in cell.metadata.get("tags", [])]
    assert text.count("(pen).**") == text.count("<summary>Solution") > 0
    assert text.count("(code).**") == len(solved_in_code) > 0
    assert text.count("(pen).**") + len(solved_in_code) >= 3


@each(NOTEBOOKS)
def test_plots_have_a_description_and_follow_the_theme(notebook):
    plots = [cell for cell in code_cells(notebook) if "plt.show()" in cell.source]
    assert all(len(cell.metadata["mystnb"]["image"]["alt"]) > 30 for cell in plots)
    assert bool(plots) == ("plot_theme.py" in code_cells(notebook)[0].source)

"""Python and JavaScript must agree on what is sent. mypy and tsc each check one side against the declared types."""

import json
import subprocess

from gallery import GALLERY, TABLE, widget
from helpers import ROOT

from mdswidgets import Explorer
from tools.scene_types import DECLARATIONS, declarations

SCENES = {"DragStress": "DragScene", "Globe": "GlobeScene", "Quiz": "QuizScene", "ShepardDiagram": "ShepardScene"}
EXPLORER_TRAITS = set(Explorer.class_own_traits(sync=True)) | {"_scene"}


def complaints(folder, values):
    """What tsc holds against these pairs of a declared type and a value."""
    lines = [f"export const v{k}: scenes.{name} = {json.dumps(value)};" for k, (name, value) in enumerate(values)]
    (folder / "scenes.d.ts").write_bytes(DECLARATIONS.read_bytes())
    (folder / "sent.ts").write_text("\n".join(['import type * as scenes from "./scenes";', *lines]))
    command = [ROOT / "node_modules/.bin/tsc", "--noEmit", "--strict", "--pretty", "false", "sent.ts"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    return result.stdout + result.stderr


def sent_by(each):
    name, state = type(each).__name__, each.get_state()
    if name == "Explorer":
        return [("ExplorerTraits", {trait: state[trait] for trait in EXPLORER_TRAITS})]
    scene = state["_scene"]
    if name in SCENES:
        return [(SCENES[name], scene)]
    last_frame = {key: scene["parts"][part] for key, part in list(scene["frames"].values())[-1].items()}
    return [("SeriesScene", scene | {"parts": []}), ("Frame", last_frame)]


def test_the_declarations_are_current():
    assert DECLARATIONS.read_text(encoding="utf-8") == declarations(), "run make bundles"


def test_what_is_really_sent_has_the_declared_types(tmp_path):
    widgets = [*map(widget, GALLERY), Explorer(), Explorer(TABLE).prepare()]
    assert complaints(tmp_path, [value for each in widgets for value in sent_by(each)]) == ""


def test_a_stray_key_would_be_noticed(tmp_path):
    assert "does not exist in type 'Frame'" in complaints(tmp_path, [("Frame", {"caption": "", "point": []})])

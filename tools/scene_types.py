"""Write every TypedDict of `mdswidgets` as a TypeScript interface, for `tsc` to check the JavaScript against."""

import importlib
import json
import pkgutil
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

import mdswidgets

DECLARATIONS = Path(__file__).parents[1] / "widgets/js/scenes.d.ts"
_HEADER = (
    "// Written by tools/scene_types.py from the TypedDicts of mdswidgets. Change those, then run `make bundles`.\n"
)
_PLAIN = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null", Any: "any"}


def typescript(hint: Any) -> str:
    if is_typeddict(hint):
        return hint.__name__
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Literal:
        return " | ".join(map(json.dumps, arguments))
    parts = list(map(typescript, arguments))
    if origin in (Union, UnionType):
        return " | ".join(parts)
    if origin is list:
        return f"({parts[0]})[]" if " | " in parts[0] else f"{parts[0]}[]"
    if origin is tuple:
        return f"[{', '.join(parts)}]"
    if origin is dict:
        return f"Record<{', '.join(parts)}>"
    return _PLAIN[hint]


def interface(typed_dict: Any) -> str:
    comment = f"/** {typed_dict.__doc__} */\n" if typed_dict.__doc__ else ""
    fields = "".join(
        f"  {name}{'?' if name in typed_dict.__optional_keys__ else ''}: {typescript(hint)};\n"
        for name, hint in get_type_hints(typed_dict).items()
    )
    return f"{comment}export interface {typed_dict.__name__} {{\n{fields}}}\n"


def declarations() -> str:
    modules = [importlib.import_module(each.name) for each in pkgutil.walk_packages(mdswidgets.__path__, "mdswidgets.")]
    found = [
        value
        for module in modules
        for value in vars(module).values()
        if is_typeddict(value) and value.__module__ == module.__name__
    ]
    return "\n".join([_HEADER, *map(interface, found)])


if __name__ == "__main__":
    DECLARATIONS.write_text(declarations(), encoding="utf-8")

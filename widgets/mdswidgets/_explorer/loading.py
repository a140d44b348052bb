"""Files and numbers that come from the browser, and mdscore's advice about them in the words of the controls."""

import io
import re
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

from mdscore import Dissimilarities, InputError, MDSWarning, read_matrix, read_metadata
from mdscore._internal import decimal_mark, parse

from .messages import Option, ReadingOption

FEATURES = "features, a named row per object"
METRICS = {
    "Gower": "gower",
    "Euclidean": "euclidean",
    "standardised Euclidean": "seuclidean",
    "city block": "cityblock",
    "Bray–Curtis": "braycurtis",
    "Jaccard": "jaccard",
    "cosine": "cosine",
    "correlation": "correlation",
    "great circle": "great_circle",
}
TABLES: dict[str, Callable[..., Dissimilarities]] = {
    "dissimilarities": Dissimilarities,
    "similarities from 0 to 1": Dissimilarities.from_similarities,
    "similarities in percent": partial(Dissimilarities.from_similarities, method="subtract", maximum=100),
    "similarities on any scale": partial(Dissimilarities.from_similarities, method="range"),
    "correlations": Dissimilarities.from_correlations,
}

# Each argument that settles an ambiguity: its control's label, and its choices unless it is typed.
_ARGUMENTS: dict[str, tuple[str, dict[str, Any]]] = {
    "sheet": ("Sheet", {}),
    "sep": ("Separator", {"comma": ",", "semicolon": ";", "tab": "\t", "spaces": " ", "bar": "|"}),
    "decimal": ("Decimal mark", {"point": ".", "comma": ","}),
    "encoding": ("Encoding", {}),
    "labels": ("Leading numbers", {"are names": True, "are values": False}),
    "diagonal": ("Diagonal", {"included": True, "left out": False}),
    "value": ("Value column", {}),
    "symmetrize": ("Unequal triangles", {"average": "mean", "use the lower": "lower", "use the upper": "upper"}),
}
_METADATA_ARGUMENTS = ("sheet", "sep", "decimal", "encoding")
_ARGUMENT_IN_TEXT = re.compile(rf"\b({'|'.join(_ARGUMENTS)})=('[^']*'|\w*)")
_PHRASES = {
    r"read it with mdscore\.read_metadata, and use": "use",
    r", which Dissimilarities takes, and its conversions too": "",
    r"Dissimilarities\(table, (symmetrize='\w+')\)": r"\1",
    r"n_components=(\d+)": r"“Dimensions: \1”",
    r"Read it with mdscore\.read_metadata; ": "",
    r" If each is a subject's, use mdscore\.read_matrices\.": "",
    r" mdscore\.read_matrices reads [^.]*\.": "",
    r"Use NaN": "Use NA",
    r"(Dissimilarities\.)?from_features(\([^)]*\))?": "“The table holds: features”",
    r"(Dissimilarities\.)?from_similarities(\([^)]*\))?": "“The table holds: similarities”",
    r"(Dissimilarities\.)?from_correlations(\([^)]*\))?": "“The table holds: correlations”",
    r"method='one_minus' needs similarities from 0 to 1\. Use .*?;": (
        "the similarities were to be from 0 to 1. Choose them in percent or on any scale;"
    ),
    r"\bmetric_mds\b": "“Method: metric”",
    r"\bnonmetric_mds\b": "“Method: non-metric”",
    r", or pass an array in the same order": "",
}


def options_of(values: dict[str, Any]) -> list[Option]:
    return [{"name": name, "value": value} for name, value in values.items()]


def reading_options() -> list[ReadingOption]:
    return [
        {"argument": argument, "label": label, "choices": options_of(choices)}
        for argument, (label, choices) in _ARGUMENTS.items()
    ]


def read_table(file: memoryview, kind: str, options: dict[str, Any]) -> Dissimilarities:
    reading = {argument: value for argument, value in options.items() if argument != "symmetrize"}
    if reading.get("value", "").isdecimal():
        reading["value"] = int(reading["value"])
    with warnings.catch_warnings():
        if kind != "dissimilarities":  # then the advice to convert has been taken
            warnings.filterwarnings("ignore", ".*from_similarities", MDSWarning)
        table = read_matrix(io.BytesIO(file), **reading)
    return TABLES[kind](table, symmetrize=options.get("symmetrize"))


def read_rows(file: memoryview, options: dict[str, Any]) -> Any:
    """Metadata or features: a DataFrame with a row per object."""
    return read_metadata(io.BytesIO(file), **{name: options[name] for name in _METADATA_ARGUMENTS if name in options})


def typed_number(typed: str) -> float:
    """A cell's new value, with either decimal mark; NaN for a missing pair."""
    typed = typed.strip()
    try:
        value = parse(typed, decimal_mark([typed], None)) if typed else None
    except InputError:
        whole, decimal = typed.replace(",", ""), typed.replace(",", ".")
        raise InputError(f"{typed} is ambiguous. Type {whole} or {decimal}.") from None
    if value is None:
        raise InputError(f"The new value must be a number, or NA for a missing pair; got {typed!r}.")
    return value


def in_words_of_controls(message: str) -> str:
    """mdscore's advice names arguments and functions; someone in front of the widget needs its controls."""
    for pattern, phrase in _PHRASES.items():
        message = re.sub(pattern, phrase, message)
    return _ARGUMENT_IN_TEXT.sub(_name_control, message)


def _name_control(match: re.Match[str]) -> str:
    label, choices = _ARGUMENTS[match[1]]
    setting = next((name for name, value in choices.items() if repr(value) == match[2]), match[2].strip("'"))
    return f"“{label}: {setting}”" if setting else f"“{label}”"

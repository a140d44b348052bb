"""The part of an `Explorer`'s picture that does not depend on the fit."""

import pandas as pd

from mdscore import InputError

from .._kit.drawing import map_options
from .._kit.groups import coded_groups
from .._kit.scenes import Groups
from .exploration import MISFIT, Exploration
from .loading import FEATURES, METRICS, TABLES, options_of, reading_options
from .messages import DrawnFit, ExplorerScene, Menus
from .study import Study

METHODS = {"as given": "given", "classical": "classical", "metric": "metric", "non-metric": "nonmetric"}
CORRECTIONS = ["none", "triangle", "cailliez", "lingoes"]
_MOST_AXES_OFFERED = 5
_EMPTY = "Upload a table of dissimilarities, similarities or features, or paste its cells, to see its map."


def explorer_scene(study: Study, exploration: Exploration, drawn: DrawnFit | None) -> ExplorerScene:
    n, metadata = len(study.labels), pd.DataFrame(study.metadata)
    return {
        "title": f"A map of {n:,} objects to explore" if n else "No table yet",
        "description": drawn["summary"] if drawn else _EMPTY,
        "map": map_options(study.labels),
        "menus": _menus(study),
        "metric": study.metric,
        "colors": [*map(str, metadata.columns), *([] if study.d is None else [MISFIT])],
        "groups": [_colouring(column) for _, column in metadata.items()] if n else [],
        "neighbours": exploration.neighbours,
        "kinds": options_of({kind: kind for kind in [*TABLES, FEATURES]}),
        "featuresKind": FEATURES,
        "readingOptions": reading_options(),
    }


def _menus(study: Study) -> Menus:
    def is_offered(method: str) -> bool:
        return (study.given if method == "given" else study.d) is not None

    return {
        "method": options_of({name: method for name, method in METHODS.items() if is_offered(method)}),
        "n_components": options_of({str(m): m for m in range(1, min(_MOST_AXES_OFFERED + 1, len(study.labels)))}),
        "correction": options_of({name: name for name in CORRECTIONS}),
        "metric": options_of(METRICS),
    }


def _colouring(column: pd.Series) -> Groups:
    try:
        return coded_groups(column)
    except InputError:  # numbers mixed with words; one such column must not cost the others
        return coded_groups(column.astype("string").astype("category"))

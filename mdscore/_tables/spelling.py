"""What to say of a metric that is not known."""

from difflib import get_close_matches

from scipy.spatial import distance

from .ecological import ECOLOGICAL_METRICS

_ELSEWHERE = {  # as vegan and scikit-learn call them
    "bray": "braycurtis",
    "haversine": "great_circle",
    "l1": "cityblock",
    "l2": "euclidean",
    "manhattan": "cityblock",
    "morisita": "horn",
    "sorensen": "dice",
}
_NOT_METRICS = ("cdist", "pdist", "squareform")


def metric_suggestion(name: str | None) -> str:
    scipys = [each for each in distance.__all__ if "_" not in each and each not in _NOT_METRICS]
    own = ["gower", "great_circle", *ECOLOGICAL_METRICS]
    meant = {each: each for each in [*own, *scipys]} | _ELSEWHERE
    if name not in scipys and (close := get_close_matches(name or "", meant, 1, 0.7)):
        return f"Did you mean {meant[close[0]]!r}?"
    return f"Choose {', '.join(map(repr, own))} or a metric of scipy.spatial.distance, with its own options."

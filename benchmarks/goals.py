"""The speed that the project promises, checked against one run's results."""

import numpy as np
import pandas as pd

# The job, its size, the peer, and how many times faster than the peer every family must be.
_SPEED = [
    ("classical", 5000, "scikit-bio fsvd", 2),
    ("classical", 5000, "scikit-bio eigh", 50),
    ("classical", 5000, "scikit-learn", 50),
    ("metric", 2000, "scikit-learn", 15),
    ("non-metric", 1000, "vegan monoMDS", 2),
    ("Cailliez", 1000, "R cmdscale", 50),
    ("PERMANOVA", 2000, "scikit-bio", 4),
    ("import", 0, "its SciPy parts", 1 / 1.2),
]


def verdicts(results: pd.DataFrame) -> list[str]:
    """A line for each goal that the run covers."""
    lines = []
    times = results.pivot(index=["job", "n", "family"], columns="contender", values="seconds")
    for job, n, peer, least in _SPEED:
        if (job, n) in times.index and peer in times:
            rows = times.loc[[job]].xs(n, level="n")
            lines.append(_verdict(f"{job} at n = {n}, against {peer}", rows[peer] / rows["mdscore"], least))
    if "mdscore n_init=1" in times and "scikit-learn" in times:
        ratios = times["scikit-learn"] / times["mdscore n_init=1"].fillna(times["mdscore"])
        lines.append(_verdict("one start at every size, against scikit-learn", ratios.dropna(), 1))
    if "vegan metaMDS" in times and "non-metric" in times.index:
        everyday = times.loc[["non-metric"]].query("20 <= n <= 150")
        means = np.exp(np.log(everyday["vegan metaMDS"] / everyday["mdscore"]).groupby("family").mean())
        lines.append(_verdict("the default call on 20 to 150 objects, against vegan metaMDS", means, 1))
    if "scikit-bio fsvd" in times:
        ratios = times["scikit-bio fsvd"] / times["mdscore"]
        lines.append(_verdict("classical at every size, against scikit-bio fsvd", ratios.dropna(), 1))
    if "one step" in times.index:
        steps = times.loc[["one step"]].dropna(axis=1)
        # Each size has ten times the pairs of the one before.
        growth = pd.Series((steps / steps.shift()).to_numpy().ravel())
        lines.append(_verdict("ten times the pairs, against twelve times the time of a step", 12 / growth.dropna(), 1))
    return lines


def _verdict(goal: str, ratios: pd.Series, least: float) -> str:
    if ratios.isna().all():
        return f"absent  {goal}"
    state = "met" if ratios.min() >= least else "MISSED"
    return f"{state:<7} {goal}: {ratios.min():.2f}× to {ratios.max():.2f}×; the goal is {least:.2g}×"

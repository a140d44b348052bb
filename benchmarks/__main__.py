"""Run the races and print them. A full run also rewrites the figures of the book's benchmark page."""

import argparse
import os
import platform
import re
from collections import deque
from collections.abc import Iterator, Mapping
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import pandas as pd

from . import first_calls, groups, interfaces, landmarks, methods, scale, widgets
from .goals import verdicts
from .measure import Contender, Measurement, Race
from .r_peers import r_versions

_ROUNDS, _LONGEST_REPEATED = 2, 2.2  # a turn of more seconds than this is not repeated
_FIGURES = Path(__file__).parent.parent / "book/data"
_PACKAGES = "numpy", "scipy", "pandas", "dask", "scikit-learn", "scikit-bio"


def _best_of_rounds(contenders: Mapping[str, Contender]) -> dict[str, Measurement | None]:
    """The contenders take turns, so that a slow spell of the machine does not fall on one alone."""
    results: dict[str, list[Measurement]] = {name: [] for name in contenders}
    waiting = deque(contenders)
    while waiting:
        name, start = waiting.popleft(), perf_counter()
        if result := contenders[name]():
            results[name].append(result)
            if len(results[name]) < _ROUNDS and perf_counter() - start < _LONGEST_REPEATED:
                waiting.append(name)
    return {name: min(found, key=lambda result: result.seconds, default=None) for name, found in results.items()}


def run(race: Race) -> Iterator[dict[str, Any]]:
    print(f"\n{_title(race)}")
    ours = None
    for name, result in _best_of_rounds(race.contenders()).items():
        row: dict[str, Any] = {"job": race.job, "family": race.family, "n": race.n, "contender": name}
        if result is None:
            print(f"  {name:<22} absent")
        else:
            ours = ours or result.seconds
            row |= {"seconds": float(f"{result.seconds:.4g}"), "megabytes": round(result.megabytes)}
            line = f"  {name:<22} {result.seconds:9.4f} s {result.seconds / ours:8.2f}× {result.megabytes:7.0f} MB"
            if race.score:
                row["score"] = float(f"{race.score(result.answer):.7g}")
                line += f"   {race.score_name} {row['score']:.6g}"
            print(line, flush=True)
        yield row


def _title(race: Race) -> str:
    return f"{race.job}, {race.family}, n = {race.n}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a regular expression for the titles of the races to run")
    parser.add_argument("--seed", type=int, default=1, help="another seed gives other inputs of the same families")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        races = chain(
            *(
                part.races(options.seed, Path(folder))
                for part in (methods, first_calls, groups, interfaces, widgets, scale, landmarks)
            )
        )
        results = pd.DataFrame(row for race in races if re.search(options.only, _title(race)) for row in run(race))
    if results.empty:
        parser.error(f"no race matches {options.only!r}")
    print("", *verdicts(results), sep="\n")
    if not options.only:
        results.to_csv(_FIGURES / "benchmarks.csv", index=False)
        (_FIGURES / "benchmark-machine.txt").write_text(_machine(options.seed))


def _machine(seed: int) -> str:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    packages = ", ".join(f"{name} {version(name)}" for name in _PACKAGES)
    return (
        f"{processor[1] if processor else platform.machine()}, {len(os.sched_getaffinity(0))} cores, {memory:.0f} GiB, "
        f"{platform.system()}; seed {seed}\nPython {platform.python_version()}, {packages}\n{r_versions()}\n"
    )


if __name__ == "__main__":
    main()

"""The tables that the book uses. Each keeps its own terms, listed in SOURCES.md beside this file."""

from __future__ import annotations

from importlib.resources import files
from typing import TYPE_CHECKING

from .._tables.dissimilarities import Dissimilarities

if TYPE_CHECKING:
    import pandas as pd


def path(name: str) -> str:
    """Where a shipped table such as ``"dune.csv"`` lies on disk."""
    return str(files(__name__) / name)


def _read(name: str) -> pd.DataFrame:
    import pandas as pd

    return pd.read_csv(path(f"{name}.csv"), index_col=0, encoding="utf-8").rename_axis(None)


def dogs_and_wolves() -> Dissimilarities:
    """100·(1 − correlation) for three skull and three tooth measurements of dogs and wolves.

    A worked example from Lagutin's statistics textbook.
    """
    return Dissimilarities(_read("dogs_and_wolves"))


def dogs_and_wolves_groups() -> pd.Series:
    """Whether each trait of `dogs_and_wolves` belongs to the skull or to the teeth."""
    import pandas as pd

    return pd.Series(3 * ["skull"] + 3 * ["teeth"], index=_read("dogs_and_wolves").index, name="part")


def eurodist() -> Dissimilarities:
    """Road distances in km between 21 European cities. Five are shorter than the great circle, as published.

    From The Cambridge Encyclopaedia (1990), by way of R's datasets package (GPL).
    """
    return Dissimilarities(_read("eurodist"))


def eurodist_positions() -> pd.DataFrame:
    """Latitude and longitude of the cities in `eurodist`. From GeoNames (CC BY 4.0)."""
    return _read("eurodist_coords")[["lat", "lon"]]


def uscities() -> Dissimilarities:
    """Straight-line miles between 10 US cities. From P. Legendre, by way of R's datasets package (GPL)."""
    return Dissimilarities(_read("uscities"))


def uscities_positions() -> pd.DataFrame:
    """Latitude and longitude of the cities in `uscities`. From GeoNames (CC BY 4.0)."""
    return _read("uscities_coords")[["lat", "lon"]]


def european_cities() -> pd.DataFrame:
    """Latitude and longitude of 36 European cities. From Natural Earth (public domain)."""
    return _read("cities_europe36")


def world_cities() -> pd.DataFrame:
    """Latitude and longitude of 243 cities around the world. From Natural Earth (public domain)."""
    return _read("cities_world243")


def morse() -> Dissimilarities:
    """How seldom listeners confused 36 Morse signals: sᵢᵢ + sⱼⱼ − sᵢⱼ − sⱼᵢ, with s the percentage judged the same.

    From Rothkopf (1957), by way of GGobi's example data (Common Public License).
    """
    return Dissimilarities(_read("morse"))


def psychological_tests() -> pd.DataFrame:
    """Correlations of 24 psychological tests taken by 145 children.

    From Holzinger and Swineford, in Harman (1976), by way of R's datasets package (GPL).
    """
    return _read("harman_tests_correlation")


def dune() -> pd.DataFrame:
    """Cover classes of 30 plant species in 20 Dutch dune meadows.

    From Jongman, ter Braak and van Tongeren (1987), by way of R's vegan package (GPL-2).
    """
    return _read("dune")


def dune_environment() -> pd.DataFrame:
    """Five site variables for the meadows in `dune`, from the same source. A1 is a soil layer's thickness in cm."""
    return _read("dune_env").astype({"Management": "category", "Use": "category"})


def yanomami() -> dict[str, Dissimilarities]:
    """The ``"geographic"``, ``"genetic"`` and ``"anthropometric"`` distances among 19 Yanomami villages.

    From Spielman (1973), in Manly (1991), by way of R's ade4 package (GPL ≥ 2).
    """
    kinds = _read("yanomami_distances").groupby(level=0, sort=False)
    return {str(kind): Dissimilarities.from_pairs(pairs) for kind, pairs in kinds}


def flowers() -> pd.DataFrame:
    """Eight traits of 18 garden flowers: three binary, one nominal, two ordinal and two numeric.

    From Struyf, Hubert and Rousseeuw (1996), by way of R's cluster package (GPL ≥ 2).
    """
    import pandas as pd

    ordered = pd.CategoricalDtype(ordered=True)
    binary = dict.fromkeys(["winters", "shadow", "tubers"], "bool")
    return _read("flower").astype({**binary, "color": "category", "soil": ordered, "preference": ordered})


def industry_purchases() -> pd.DataFrame:
    """What each of 71 US industries (columns) bought of each one's product (rows), in millions of dollars.

    From the US Bureau of Economic Analysis (US government data); the totals match 2021.
    """
    return _read("us_industry_purchases")


def industry_output() -> pd.Series:
    """The total output, in millions of dollars, of each industry in `industry_purchases`, from the same source."""
    return _read("us_industry_output")["total_output"]

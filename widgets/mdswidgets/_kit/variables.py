"""Columns of outside data as arrows on a map."""

import pandas as pd

from mdscore import Map
from mdscore._internal import Floats, arrow_tips, as_floats, as_measurements

FEWEST_FOR_ARROW = 4  # any variable fits a plane perfectly at three points


def measured(variables: pd.DataFrame, fewest: int = FEWEST_FOR_ARROW) -> pd.DataFrame:
    """The columns of numbers or dates that vary and are known often enough, as floats."""
    columns = {}
    for name, column in variables.items():
        measurements = as_measurements(column)
        if measurements is not None and measurements.nunique() > 1 and measurements.count() >= fewest:
            columns[name] = as_floats(measurements)
    return pd.DataFrame(columns)


def fitted_tips(points: Floats, columns: pd.DataFrame) -> Floats:
    """Where the arrow of each of the `measured` columns ends."""
    arrows = Map(coordinates=points, labels=range(len(points))).fit_variables(columns, permutations=1)
    return arrow_tips(arrows, points, range(1, points.shape[1] + 1))

"""What `mdswidgets` needs beyond the public names. The two packages ship together, so this may change freely."""

from ._analysis.scree import METHODS, shuffled
from ._base.arrays import Floats, is_frame, pair_objects
from ._base.errors import check_choice, check_count
from ._base.labels import checked_labels, label_key, positions_of
from ._base.parallel import spans
from ._maps.neighbors import smallest, without_self
from ._maps.shepard import transform_line
from ._maps.variables import fit_variables
from ._reading.numbers import decimal_mark, parse
from ._tables.features import GreatCircle
from ._tables.matching import column_by_label, frame_by_label, rows_by_label
from ._tables.square import square_table
from .spaces._hyperbolic import recentred

__all__ = [
    "METHODS",
    "Floats",
    "GreatCircle",
    "check_choice",
    "check_count",
    "checked_labels",
    "column_by_label",
    "decimal_mark",
    "fit_variables",
    "frame_by_label",
    "is_frame",
    "label_key",
    "pair_objects",
    "parse",
    "positions_of",
    "recentred",
    "rows_by_label",
    "shuffled",
    "smallest",
    "spans",
    "square_table",
    "transform_line",
    "without_self",
]

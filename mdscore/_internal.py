"""What `mdswidgets` needs beyond the public names. The two packages ship together, so this may change freely."""

from ._analysis.geometry import added_constant
from ._analysis.scree import METHODS, shuffled
from ._base.arrays import Floats, is_frame
from ._base.errors import check_choice, check_count
from ._base.labels import checked_labels, label_key, positions_of
from ._base.parallel import spans
from ._base.summary import headline
from ._maps.neighbors import smallest, without_self
from ._maps.shepard import shepard_pairs
from ._maps.variables import fit_variables
from ._methods.classical import axis_shares
from ._reading.numbers import decimal_mark, parse
from ._tables.columns import group_codes, groups_or_scale
from ._tables.dissimilarities import as_complete
from ._tables.features import GreatCircle
from ._tables.matching import column_by_label, frame_by_label, match_labels, rows_by_label, square_by_label
from ._tables.square import square_table
from .spaces._hyperbolic import recentred
from .spaces._mesh import distances_over

__all__ = [
    "axis_shares",
    "group_codes",
    "groups_or_scale",
    "match_labels",
    "square_by_label",
    "METHODS",
    "Floats",
    "GreatCircle",
    "added_constant",
    "as_complete",
    "check_choice",
    "check_count",
    "checked_labels",
    "column_by_label",
    "decimal_mark",
    "distances_over",
    "fit_variables",
    "frame_by_label",
    "headline",
    "is_frame",
    "label_key",
    "parse",
    "positions_of",
    "recentred",
    "rows_by_label",
    "shepard_pairs",
    "shuffled",
    "smallest",
    "spans",
    "square_table",
    "without_self",
]

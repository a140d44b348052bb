"""What `mdswidgets` needs beyond the public names. The two packages ship together, so this may change freely."""

from ._analysis.cross_validation import HeldOut, held_out_maps
from ._analysis.geometry import added_constant
from ._analysis.minima import random_descents
from ._analysis.shuffles import shuffled, shuffled_maps
from ._analysis.significance.relabelling import relabellings
from ._base.arrays import Floats, Indices
from ._base.blas import one_blas_thread
from ._base.errors import check_choice, check_count
from ._base.labels import checked_labels, label_key, positions_of
from ._base.parallel import spans
from ._base.permutations import p_value
from ._base.summary import headline
from ._maps.neighbors import smallest, without_self
from ._maps.outlines import group_outlines
from ._maps.shepard import shepard_pairs
from ._maps.variables import arrow_tips
from ._methods.by_name import METHODS
from ._methods.classical import axis_shares
from ._reading.numbers import decimal_mark, parse
from ._tables.columns import as_floats, as_measurements, group_codes, groups_or_scale
from ._tables.dissimilarities import as_complete, as_dissimilarities
from ._tables.features import GreatCircle
from ._tables.matching import column_by_label, frame_by_label, match_labels, rows_by_label, square_by_label
from .spaces._hyperbolic import recentred

__all__ = [
    "METHODS",
    "Floats",
    "GreatCircle",
    "HeldOut",
    "Indices",
    "added_constant",
    "arrow_tips",
    "as_complete",
    "as_dissimilarities",
    "as_floats",
    "as_measurements",
    "axis_shares",
    "check_choice",
    "check_count",
    "checked_labels",
    "column_by_label",
    "decimal_mark",
    "frame_by_label",
    "group_codes",
    "group_outlines",
    "groups_or_scale",
    "headline",
    "held_out_maps",
    "label_key",
    "match_labels",
    "one_blas_thread",
    "p_value",
    "parse",
    "positions_of",
    "random_descents",
    "recentred",
    "relabellings",
    "rows_by_label",
    "shepard_pairs",
    "shuffled",
    "shuffled_maps",
    "smallest",
    "spans",
    "square_by_label",
    "without_self",
]

"""The two ways in which a reading fails that the reader itself acts on."""

from .._base.errors import InputError


class NoFitError(InputError):
    """These rows are no table when read in this way. Another way may do."""


class AmbiguityError(InputError):
    """Two readings fit the file. The message names the argument that settles it."""

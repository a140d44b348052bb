"""The errors and warnings of the library, and how they name objects."""

import inspect
import os
import warnings
from collections.abc import Hashable, Iterable
from numbers import Integral
from pathlib import Path

_PACKAGE_FOLDER = f"{Path(__file__).parents[1]}{os.sep}"


class InputError(ValueError):
    """Input that cannot be scaled. The message names the cause and what to do next."""


class TooLargeError(InputError):
    """More objects than a method's stated limit."""


class MDSWarning(UserWarning):
    """A result that was computed but should not be taken at face value."""


class ConvergenceWarning(MDSWarning):
    """An iteration stopped before it met its tolerance."""


class DegenerateWarning(MDSWarning):
    """A map whose axes are empty or arbitrary, or whose points have collapsed."""


def warn(message: str, category: type[MDSWarning]) -> None:
    """Warn at the caller's own line, however deep in the library the cause lies."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_code.co_filename.startswith(_PACKAGE_FOLDER):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def quoted(labels: Iterable[Hashable], most: int = 6) -> str:
    """Labels for a message, cut short when there are many."""
    names = [repr(str(label)) for label in labels]
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def check_choice(name: str, value: object, choices: Iterable[object]) -> None:
    """Refuse an option that is not one of `choices`."""
    allowed = list(choices)
    if not (isinstance(value, str | None) and value in allowed):
        raise InputError(f"{name} must be one of {', '.join(map(repr, allowed))}; got {value!r}.")


def check_count(name: str, value: object, least: int = 1, most: int | None = None, why: str = "") -> None:
    """Refuse an option that is not a whole number in the range."""
    whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not whole or value < least or (most is not None and value > most):  # type: ignore[operator]
        span = f"of at least {least}" if most is None else f"from {least} to {most}"
        raise InputError(f"{name} must be a whole number {span}{why}; got {value!r}.")


def check_dimensions(n_components: object, n: int) -> None:
    """Refuse a number of axes that n objects cannot fill."""
    check_count("n_components", n_components, 1, n - 1, f", since {n} objects span at most {n - 1} axes")

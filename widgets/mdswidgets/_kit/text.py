"""Numbers as the figures print them."""

import math

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def decimals_for(largest: float, digits: int, least: int = 0) -> int | None:
    """Decimals that show `digits` figures of the largest value; None where an exponent is better."""
    if not 1e-5 < largest < 1e11:
        return None
    return max(least, digits - 1 - math.floor(math.log10(largest)))


def fixed(value: float, decimals: int | None) -> str:
    return (f"{value:.3g}" if decimals is None else f"{value:z.{decimals}f}").replace("-", "−")


def short(value: float, digits: int = 4) -> str:
    return f"{significant(value, digits):zg}".replace("-", "−")


def significant(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def spaced(unit: str) -> str:
    """A unit, to follow a number on the same line."""
    return unit and f"\N{NO-BREAK SPACE}{unit}"


def percent(share: float) -> str:
    return f"{fixed(100 * share, 1)}\N{NO-BREAK SPACE}%"


def mu(index: int) -> str:
    """The name of the eigenvalue at this position, counted from zero."""
    return f"μ{index + 1}".translate(_SUBSCRIPTS)

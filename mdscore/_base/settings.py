"""The options that all iterative methods share."""

from dataclasses import dataclass
from typing import Any

from .._base.errors import InputError, check_choice, check_count


@dataclass(frozen=True)
class Settings:
    """Documented with `metric_mds`."""

    init: Any = "classical"
    n_init: int | None = None
    max_iter: int = 2000
    tol: float | None = None
    rng: Any = 0
    progress: bool | None = None
    algorithm: str = "lbfgs"
    keep_iterates: bool = False

    def __post_init__(self) -> None:
        check_choice("algorithm", self.algorithm, ["lbfgs", "majorization"])
        check_count("max_iter", self.max_iter)
        if isinstance(self.init, str):
            check_choice("init, given by name,", self.init, ["classical", "random"])
        if self.n_init is not None:
            check_count("n_init", self.n_init)
        if self.tol is not None and not 0 <= self.tol < 1:
            raise InputError(f"tol must be at least 0 and below 1; got {self.tol!r}.")

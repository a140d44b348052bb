"""How many objects each job accepts."""

from dataclasses import dataclass

from .errors import TooLargeError


@dataclass(frozen=True)
class Limit:
    """The most objects that a job takes, and the bytes it needs per cell of the n × n table."""

    job: str
    objects: int
    bytes_per_cell: int
    alternative: str = ""

    def check(self, n: int) -> None:
        if n > self.objects:
            raise TooLargeError(
                f"{self.job} takes at most {self.objects:,} objects; {n:,} would need about "
                f"{n * n * self.bytes_per_cell / 1e9:,.1f} GB of memory. "
                f"Use mdscore.landmark_mds, whose cost grows only in proportion to n.{self.alternative}"
            )


TABLE = Limit("A table of dissimilarities in memory", 30_000, 8)
CLASSICAL = Limit("Classical scaling in memory", 30_000, 12, " Or pass a memory-mapped file or a Dask array.")
STORED = Limit("Classical scaling of a table kept outside memory", 500_000, 8)
METRIC = Limit("Metric scaling", 30_000, 12)
TRANSFORMED = Limit("Scaling with weights or a fitted transform", 12_000, 90)
GENERALIZED = Limit("Generalized scaling", 5_000, 64)
CROSS_VALIDATION = Limit("Cross-validation", 3_000, 250)
ON_MESH = Limit("Scaling onto a mesh", 1_000, 300)
DENSE = Limit("A full decomposition", 15_000, 40)
PAIR_TESTS = Limit("ANOSIM or Mantel's test", 12_000, 48)
DENSE_PATHS = Limit("Finding shortest paths over most of the pairs, whose time grows as n³,", 10_000, 32)
TRIANGLE = Limit("The triangle constant, whose time grows as n³,", 10_000, 16)

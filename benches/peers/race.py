"""What every comparison gives, and how it is timed and printed."""

import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass


@dataclass
class Race:
    """The same work, in seconds, by twizzle and by a peer."""

    work: str
    ours: float
    peer: str
    theirs: float
    note: str = ""

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours

    def cells(self) -> list[str]:
        ratio = f"{self.ratio:.0f}" if self.ratio >= 10 else f"{self.ratio:.1f}"
        return [self.work, readable(self.ours), self.peer, readable(self.theirs), f"{ratio}×", self.note]


def median_seconds(work: Callable[[int], object], runs: int) -> float:
    """`work` is given the number of the run."""
    times = []
    for run in range(runs):
        start = time.perf_counter()
        work(run)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def readable(seconds: float) -> str:
    rounded = float(f"{seconds:.2e}")
    units = ((1.0, "s"), (1e-3, "ms"), (1e-6, "µs"))
    size, unit = next((unit for unit in units if rounded >= unit[0]), (1e-9, "ns"))
    return f"{rounded / size:.3g} {unit}"


def markdown(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [headings, ["---"] * len(headings), *rows])

"""What every comparison gives, and how it is timed and printed."""

import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

# The pause that sets a frame's pace, as in the Rust benchmarks.
BETWEEN_FRAMES = 0.004


@dataclass
class Race:
    """The same work, in seconds, by twizzle and by a peer."""

    work: str
    ours: float
    peer: str
    theirs: float
    note: str = ""
    back_to_back: float | None = None
    """For a per-frame call, whose times are taken at a frame's pace, the ratio with no pauses."""

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours

    def cells(self) -> list[str]:
        note = f"{times(self.back_to_back)} back to back" if self.back_to_back else self.note
        return [self.work, readable(self.ours), self.peer, readable(self.theirs), times(self.ratio), note]


def times(ratio: float) -> str:
    return f"{ratio:.0f}×" if ratio >= 10 else f"{ratio:.1f}×"


def median_seconds(work: Callable[[int], object], runs: int, pause: float = 0) -> float:
    """`work` is given the number of the run."""
    taken = []
    for run in range(runs):
        time.sleep(pause)
        start = time.perf_counter()
        work(run)
        taken.append(time.perf_counter() - start)
    return statistics.median(taken)


def readable(seconds: float) -> str:
    rounded = float(f"{seconds:.2e}")
    units = ((1.0, "s"), (1e-3, "ms"), (1e-6, "µs"))
    size, unit = next((unit for unit in units if rounded >= unit[0]), (1e-9, "ns"))
    return f"{rounded / size:.3g} {unit}"


def markdown(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [headings, ["---"] * len(headings), *rows])

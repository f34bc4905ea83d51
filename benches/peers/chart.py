"""Draws the races as bars."""

from pathlib import Path

from matplotlib.figure import Figure

from race import Race


def draw(races: list[Race], path: Path) -> None:
    races = sorted(races, key=lambda race: race.ratio)
    figure = Figure(figsize=(9, 0.27 * len(races) + 0.8), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(
        [f"{race.work}, beside {race.peer}" for race in races],
        [race.ratio - 1 for race in races],
        left=1,
        color=["#2a78c2" if race.ratio >= 1 else "#d9622b" for race in races],
    )
    axes.bar_label(bars, [race.cells()[4] for race in races], padding=3)
    axes.set_xscale("log")
    axes.set_xticks([0.1, 1, 2, 10, 100], ["0.1", "1", "2", "10", "100"])
    axes.set_xlim(min(races[0].ratio / 2, 0.9), races[-1].ratio * 2.5)
    axes.set_xlabel("How many times as fast twizzle is")
    axes.margins(y=0.01)
    axes.tick_params(which="both", length=0)
    axes.grid(axis="x", color="#dddddd")
    axes.set_axisbelow(True)
    axes.set_frame_on(False)
    figure.savefig(path, dpi=100)

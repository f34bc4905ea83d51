"""Prints the tables of docs/performance.md that compare, and redraws its chart."""

from pathlib import Path

import blender
import chart
import commands
import criterion
import manifold
import native
import studio
import transport
from race import markdown


def main() -> None:
    program = criterion.TARGET / "release/twizzle"
    races = [*blender.races(), *native.races(), *manifold.races(), *transport.races(program), *criterion.races()]
    races += [*blender.solid_races(), blender.transfer_race()]
    headings = ["Work", "Twizzle", "Beside", "Its time", "Ratio", "Note"]
    print(markdown(headings, (race.cells() for race in races)), flush=True)
    chart.draw(races, Path("docs/pictures/speed.png"))
    print(criterion.settings_table(), flush=True)
    print(commands.table(program), flush=True)
    print(studio.table(criterion.TARGET), flush=True)
    print(criterion.deformers_table(), flush=True)
    print(criterion.models_table())


if __name__ == "__main__":
    main()

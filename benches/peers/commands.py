"""Times each `twizzle` command from start to exit, with its peak memory."""

import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import trimesh

from race import markdown, readable

TRIANGLES = (2_000, 200_000, 2_000_000)
# Each makes what the later ones read. Clouds have half as many points as the mesh has triangles.
COMMANDS = (
    "convert a.ply a.glb",
    "convert a.ply a.obj",
    "convert a.obj a.stl",
    "convert a.stl b.glb",
    "info a.glb",
    "deform a.glb c.glb twist:90 bend:30 --keep-topology",
    "deform a.stl c.stl twist:360",
    "sample a.glb p.ply --points POINTS",
    "sample c.glb q.ply --points POINTS",
    "match p.ply q.ply r.ply",
    "bake a.glb t.glb lean=bend:20",
    "blend t.glb u.glb lean=0.5",
    "bake t.glb v.glb --split lean --mix half=lean:0.5",
    "transfer v.glb a.ply w.glb",
    "morph a.stl c.stl m.stl --time 0.5 --force",
    "render a.stl -o still.png",
    "render a.glb twist:180 --fps 8 -o twist.gif",
    "render a.glb c.glb --points POINTS --fps 4 -o morph.png",
)


def lumpy_ring(triangles: int) -> trimesh.Trimesh:
    """A closed mesh whose faces are in no order, as a scan's are."""
    side = round((triangles / 4) ** 0.5)
    ring = trimesh.creation.torus(30, 12, major_sections=2 * side, minor_sections=side)
    lumps = np.sin(ring.vertices[:, [1, 2, 0]] / 4)
    return trimesh.Trimesh(ring.vertices + lumps, np.random.default_rng(1).permutation(ring.faces), process=False)


def measure(command: list[str], folder: str) -> tuple[float, float]:
    """The best of three runs' seconds, and the peak in megabytes."""
    runs: list[tuple[float, float]] = []
    while len(runs) < 3 and sum(seconds for seconds, _ in runs) < 5:
        start = time.perf_counter()
        # A child's peak starts at its parent's size, so a small program goes in between.
        timed = ["time", "--format=%M", *command]
        done = subprocess.run(timed, cwd=folder, check=True, capture_output=True, text=True)
        runs.append((time.perf_counter() - start, int(done.stderr.split()[-1]) * 1024 / 1e6))
    return min(runs)


def table(program: Path) -> str:
    cells: dict[str, list[str]] = {command: [] for command in COMMANDS}
    for triangles in TRIANGLES:
        with tempfile.TemporaryDirectory() as folder:
            lumpy_ring(triangles).export(Path(folder, "a.ply"))
            for command in COMMANDS:
                words = command.replace("POINTS", str(triangles // 2)).split()
                seconds, megabytes = measure([str(program), *words], folder)
                cells[command].append(f"{readable(seconds)}, {megabytes:.0f} MB")
    headings = ["`twizzle …`", *(f"{count:,} triangles" for count in TRIANGLES)]
    return markdown(headings, ([f"`{command}`", *row] for command, row in cells.items()))

"""Matching beside POT. Twizzle's time is the whole command's, with its reading and writing."""

import tempfile
import time
from pathlib import Path

import numpy as np
import ot
import trimesh

import commands
from race import Race


def race(program: Path, start: str, count: int, solver: str) -> Race:
    random = np.random.default_rng(1)
    a, b = (cloud / np.linalg.norm(cloud, axis=1, keepdims=True) for cloud in random.normal(size=(2, count, 3)))
    if start == "cube":
        a = random.uniform(-1, 1, (count, 3))
    with tempfile.TemporaryDirectory() as folder:
        for name, points in (("a.ply", a), ("b.ply", b)):
            trimesh.PointCloud(points).export(Path(folder, name))
        ours, _ = commands.measure([str(program), "match", "a.ply", "b.ply", "c.ply"], folder)
        matched = trimesh.load_scene(Path(folder, "c.ply"), process=False).to_geometry().vertices

    began = time.perf_counter()
    if solver == "BSP-OT":
        order = ot.compute_bspot_bijection(a, b)[1]
    else:
        order = ot.emd([], [], ot.dist(a, b), numItermax=10**9).argmax(axis=1)
    theirs = time.perf_counter() - began
    cost = np.square(a - matched).sum() / np.square(a - b[order]).sum()
    return Race(f"Match {count:,}, {start} to sphere", ours, f"POT's {solver}", theirs, f"{cost:.3f} of its cost")


def races(program: Path) -> list[Race]:
    cases = [
        ("cube", 100_000, "BSP-OT"),
        ("sphere", 100_000, "BSP-OT"),
        ("cube", 3000, "exact solver"),
        ("cube", 3000, "BSP-OT"),
    ]
    return [race(program, *case) for case in cases]

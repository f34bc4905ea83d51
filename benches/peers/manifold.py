"""Refining and twisting a bar, beside Manifold at the longest edge length that meets the tolerance."""

import numpy as np
from manifold3d import Manifold
from numpy.typing import NDArray

import criterion
from race import Race, median_seconds

TOLERANCE = 0.0005
OUR_TRIANGLES = 548_000


def twisted(points: NDArray[np.float64]) -> NDArray[np.float64]:
    x, y, z = points.T
    sin, cos = np.sin(y / 60 * 2 * np.pi), np.cos(y / 60 * 2 * np.pi)
    return np.stack([x * cos + z * sin, y, z * cos - x * sin], axis=1)


def refined(length: float) -> Manifold:
    return Manifold.cube((20, 60, 20), center=True).refine_to_length(length)


def error(solid: Manifold) -> float:
    """At the edges' midpoints only, which is kinder than twizzle is to itself."""
    mesh = solid.to_mesh64()
    rest, corners = np.array(mesh.vert_properties), np.array(mesh.tri_verts)
    moved, starts, ends = twisted(rest), corners.ravel(), np.roll(corners, 1, axis=1).ravel()
    gaps = twisted((rest[starts] + rest[ends]) / 2) - (moved[starts] + moved[ends]) / 2
    return float(np.linalg.norm(gaps, axis=1).max())


def races() -> list[Race]:
    # The error goes with the square of the length.
    length = 1.1 * (TOLERANCE / error(refined(1.0))) ** 0.5
    while error(refined(length)) > TOLERANCE:
        length *= 0.97
    theirs = median_seconds(lambda _: refined(length).warp_batch(twisted).num_tri(), 5)
    note = f"{OUR_TRIANGLES / refined(length).num_tri():.2f} of its triangles"
    ours = criterion.seconds(f"refine/bar/{OUR_TRIANGLES}")
    return [Race("Refine and twist a bar", ours, "Manifold", theirs, note)]

"""Beside Blender, as the time that it takes to evaluate an object again after one value has changed."""

import bpy
import numpy as np

import criterion
from race import BETWEEN_FRAMES, Race, median_seconds


def cloud(size: int) -> bpy.types.Object:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    mesh = bpy.data.meshes.new("cloud")
    mesh.vertices.add(size)
    mesh.vertices.foreach_set("co", np.random.default_rng(1).uniform(-1, 1, 3 * size).astype("f4"))
    thing = bpy.data.objects.new("cloud", mesh)
    bpy.context.collection.objects.link(thing)
    return thing


def update_seconds(owner: object, name: str) -> tuple[float, float]:
    """At a frame's pace, and back to back."""

    def update(run: int) -> None:
        setattr(owner, name, 0.5 + run / 100)
        bpy.context.view_layer.update()

    return median_seconds(update, 21, BETWEEN_FRAMES), median_seconds(update, 21)


def deform(size: int, methods: list[str]) -> tuple[float, float]:
    thing = cloud(size)
    for method in methods:
        thing.modifiers.new(method, "SIMPLE_DEFORM").deform_method = method
    return update_seconds(thing.modifiers[-1], "factor")


def blend(size: int) -> tuple[float, float]:
    """As in the Rust benchmark, each of 52 targets moves 18% of the runs of 20 vertices."""
    thing, random = cloud(size), np.random.default_rng(2)
    base = np.empty(3 * size, "f4")
    thing.shape_key_add().data.foreach_get("co", base)
    for _ in range(52):
        key = thing.shape_key_add(from_mix=False)
        key.data.foreach_set("co", base + np.repeat(random.random(size // 20) < 0.18, 60) * np.float32(0.1))
        key.value = 0.5
    return update_seconds(key, "value")


def races() -> list[Race]:
    cases = [
        ("Twist", "twist", 100_000, ["TWIST"]),
        ("Twist", "twist", 1_000_000, ["TWIST"]),
        ("Bend", "bend", 100_000, ["BEND"]),
        ("Taper, twist and bend", "stack3", 100_000, ["TAPER", "TWIST", "BEND"]),
        ("Blend 52 targets on", "blend52", 100_000, []),
    ]
    return [
        criterion.frame_race(
            f"{work} {size:,}", f"{group}/{{}}/{size}", "Blender", deform(size, methods) if methods else blend(size)
        )
        for work, group, size, methods in cases
    ]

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


def along_curve(size: int) -> tuple[float, float]:
    """Through the same eight points as the Rust benchmark."""
    thing = cloud(size)
    curve = bpy.data.curves.new("curve", "CURVE")
    curve.dimensions = "3D"
    points = curve.splines.new("BEZIER").bezier_points
    points.add(7)
    for number, point in enumerate(points):
        point.co = (np.cos(number), np.sin(number), number / 4)
        point.handle_left_type = point.handle_right_type = "AUTO"
    guide = bpy.data.objects.new("curve", curve)
    bpy.context.collection.objects.link(guide)
    thing.modifiers.new("path", "CURVE").object = guide
    return update_seconds(thing.location, "x")


def noise(size: int) -> tuple[float, float]:
    modifier = cloud(size).modifiers.new("noise", "DISPLACE")
    texture = bpy.data.textures.new("noise", "CLOUDS")
    texture.noise_depth, texture.noise_basis, texture.cloud_type = 0, "IMPROVED_PERLIN", "COLOR"
    modifier.texture, modifier.direction = texture, "RGB_TO_XYZ"
    return update_seconds(modifier, "strength")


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


def distance_field_frame(resolution: int) -> float:
    """A cross-fade of a ring's and a ball's distance fields in geometry nodes, each of 10,000 triangles."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    goal = ball(1, 100)
    bpy.ops.mesh.primitive_torus_add(major_radius=0.72, minor_radius=0.28, major_segments=70, minor_segments=70)
    ring = bpy.context.object
    tree = bpy.data.node_groups.new("morph", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    other = tree.nodes.new("GeometryNodeObjectInfo")
    other.inputs["Object"].default_value = goal
    mix = tree.nodes.new("ShaderNodeMix")
    for slot, mesh in enumerate([tree.nodes.new("NodeGroupInput").outputs[0], other.outputs["Geometry"]], 2):
        field = tree.nodes.new("GeometryNodeMeshToSDFGrid")
        field.inputs["Voxel Size"].default_value = 2 / resolution
        tree.links.new(mesh, field.inputs["Mesh"])
        tree.links.new(field.outputs[0], mix.inputs[slot])
    surface = tree.nodes.new("GeometryNodeGridToMesh")
    surface.inputs["Threshold"].default_value = 0
    tree.links.new(mix.outputs[0], surface.inputs["Grid"])
    tree.links.new(surface.outputs[0], tree.nodes.new("NodeGroupOutput").inputs[0])
    ring.modifiers.new("morph", "NODES").node_group = tree

    def update(run: int) -> None:
        mix.inputs[0].default_value = 0.1 + run / 5
        ring.update_tag()
        if not ring.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices:
            raise RuntimeError("Blender made no surface")

    return median_seconds(update, 5)


def ball(radius: float, around: int) -> bpy.types.Object:
    bpy.ops.mesh.primitive_uv_sphere_add(segments=around, ring_count=around // 2, radius=radius)
    return bpy.context.object


def transfer_race() -> Race:
    """Surface Deform on the Rust benchmark's balls: one bind, and the shape that each target gives."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    head = ball(1, 286)
    base = np.empty((len(head.data.vertices), 3), "f4")
    head.shape_key_add().data.foreach_get("co", base.ravel())
    keys = [head.shape_key_add(from_mix=False) for _ in range(52)]
    for number, key in enumerate(keys):
        height = (2 * number + 1) / 52 - 1
        across = np.sqrt(1 - height**2)
        center = np.array([across * np.cos(2.4 * number), across * np.sin(2.4 * number), height], "f4")
        key.data.foreach_set("co", (base + center * np.clip(base @ center - 0.64, 0, None)[:, None] ** 2).ravel())
        key.value = 0
    shell = ball(1.02, 446)
    shape = np.empty(3 * len(shell.data.vertices), "f4")

    def transfer(run: int) -> None:
        modifier = shell.modifiers.new("follow", "SURFACE_DEFORM")
        modifier.target = head
        bpy.ops.object.surfacedeform_bind(modifier=modifier.name)
        for key in keys:
            key.value = 1
            moved = shell.evaluated_get(bpy.context.evaluated_depsgraph_get())
            moved.data.attributes["position"].data.foreach_get("vector", shape)
            key.value = 0
        if not modifier.is_bound:
            raise RuntimeError("Blender did not bind")
        shell.modifiers.remove(modifier)

    ours = criterion.seconds("transfer/twizzle/100000")
    return Race("Transfer 52 targets onto 100,000", ours, "Blender", median_seconds(transfer, 3))


def solid_races() -> list[Race]:
    frame = distance_field_frame(128)
    return [
        Race(f"Prepare a solid morph from {size:,} triangles", ours, "one frame of Blender's", frame)
        for size in (10_000, 1_000_000)
        for ours in [criterion.seconds(f"solid_prepare/twizzle/{size}")]
    ]


def races() -> list[Race]:
    cases = [
        ("Twist", "twist", 100_000, deform(100_000, ["TWIST"])),
        ("Twist", "twist", 1_000_000, deform(1_000_000, ["TWIST"])),
        ("Bend", "bend", 100_000, deform(100_000, ["BEND"])),
        ("Taper, twist and bend", "stack3", 100_000, deform(100_000, ["TAPER", "TWIST", "BEND"])),
        ("Follow a path with", "path", 100_000, along_curve(100_000)),
        ("Add noise to", "noise", 100_000, noise(100_000)),
        ("Blend 52 targets on", "blend52", 100_000, blend(100_000)),
    ]
    return [
        criterion.frame_race(f"{work} {size:,}", f"{group}/{{}}/{size}", "Blender", theirs)
        for work, group, size, theirs in cases
    ]

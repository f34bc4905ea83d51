"""Runs the Rust benchmarks, by their IDs of the form GROUP/FUNCTION/SIZE."""

import functools
import json
import os
import subprocess
from pathlib import Path

from race import Race, markdown, readable

TARGET = Path(os.environ.get("CARGO_TARGET_DIR", "target")).resolve()
ONE_THREAD = {"RAYON_NUM_THREADS": "1"}
AVX2 = {"RUSTFLAGS": "--cfg disable_dispatch_avx512", "CARGO_TARGET_DIR": str(TARGET / "avx2")}
SETTINGS = {"All threads": {}, "Inside a rayon pool": {"TWIZZLE_BENCH_IN_POOL": "1"}, "One thread": ONE_THREAD}
if "avx512" in Path("/proc/cpuinfo").read_text():
    SETTINGS |= {"AVX2": AVX2, "AVX2, one thread": AVX2 | ONE_THREAD}


def seconds(name: str, setting: dict[str, str] | None = None) -> float:
    bench = {"read": "formats", "draw": "render"}.get(name.split("_")[0], "geometry")
    environment = os.environ | {"CRITERION_HOME": str(TARGET / "criterion")} | (setting or {})
    estimates = TARGET / "criterion" / name / "new/estimates.json"
    estimates.unlink(missing_ok=True)
    command = ["cargo", "bench", "-q", "--bench", bench, "--", f"^{name}$"]
    subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
    return float(json.loads(estimates.read_text())["median"]["point_estimate"]) * 1e-9


@functools.cache
def frame_seconds(pattern: str, function: str) -> tuple[float, float]:
    """At a frame's pace, and back to back."""
    return seconds(pattern.format(f"{function}_paced")), seconds(pattern.format(function))


def frame_race(work: str, pattern: str, peer: str, theirs: tuple[float, float]) -> Race:
    paced, back_to_back = frame_seconds(pattern, "twizzle")
    return Race(work, paced, peer, theirs[0], back_to_back=theirs[1] / back_to_back)


def races() -> list[Race]:
    """Against the peers that are Rust."""
    per_frame = [
        *(
            (f"Morph {size:,} points", f"morph_step/{{}}/{size}", function, peer)
            for size in (486, 10_000, 1_000_000)
            for function, peer in (("lerp", "a flat lerp"), ("plain", "the lesson's loop"))
        ),
        ("Morph 1,000,000 points", "morph_step/{}/1000000", "copy", "copying one cloud"),
        ("Solid morph frame at 128", "solid_frame/{}/128", "surface_nets", "a lerp and fast-surface-nets"),
        ("Solid morph frame at 256", "solid_frame/{}/256", "surface_nets", "a lerp and fast-surface-nets"),
        ("Twist 100 vertices", "twist/{}/100", "plain", "a plain loop"),
        ("Twist 100,000 with normals", "twist_normals/{}/100000", "plain", "a plain loop"),
        ("Twist 100,000 interleaved", "twist_interleaved/{}/100000", "plain", "a plain loop"),
        ("Blend 52 targets on 10,000", "blend52/{}/10000", "plain", "a plain loop"),
        ("Blend 52 dense targets on 100,000", "blend52_dense/{}/100000", "plain", "a plain loop"),
    ]
    once = [
        ("Read OBJ", "read_obj/{}/1310720", "mesh_loader", "mesh-loader"),
        ("Read OBJ with UVs and normals", "read_obj_textured/{}/1310720", "mesh_loader", "mesh-loader"),
        ("Read binary STL", "read_stl/{}/1310720", "mesh_loader", "mesh-loader"),
        ("Read text STL", "read_stl_text/{}/1310720", "mesh_loader", "mesh-loader"),
        ("Read binary PLY", "read_ply/{}/1310720", "ply_rs_bw", "ply-rs-bw"),
        ("Read text PLY", "read_ply_text/{}/1310720", "ply_rs_bw", "ply-rs-bw"),
    ]
    found = [frame_race(work, name, peer, frame_seconds(name, it)) for work, name, it, peer in per_frame]
    for work, name, it, peer in once:
        found.append(Race(work, seconds(name.format("twizzle")), peer, seconds(name.format(it))))
    boxes = [seconds(f"bounds/{function}/1000") for function in ("twizzle", "plain")]
    found.append(Race("A stack's culling box", boxes[0], "deforming 1,000 vertices", boxes[1]))
    drawn = [seconds(f"draw_pixels/{method}/1000000") for method in ("compute", "gl_points")]
    return [*found, Race("Draw 1,000,000 points", drawn[0], "GL_POINTS", drawn[1])]


def settings_table() -> str:
    names = [
        "morph_step/twizzle_paced/1000000",
        "morph_fluid/twizzle_paced/100000",
        "twist/twizzle_paced/1000000",
        "twist_normals/twizzle_paced/100000",
        "stack3/twizzle_paced/100000",
        "blend52/twizzle_paced/100000",
        "match/twizzle/100000",
    ]
    rows = (
        ["`{0}/{2}`".format(*name.split("/")), *(readable(seconds(name, setting)) for setting in SETTINGS.values())]
        for name in names
    )
    return markdown(["Benchmark", *SETTINGS], rows)


def deformers_table() -> str:
    groups = ["taper", "stretch", "wave", "ripple", "twist_tilted", "twist_soft", "lattice"]
    groups += ["path", "wrap", "profile", "noise", "shear", "spherify"]
    columns = ["{}/twizzle_paced/100000", "{}_normals/twizzle_paced/100000", "{}_bounds/twizzle/1"]
    rows = ([f"`{group}`", *(readable(seconds(column.format(group))) for column in columns)] for group in groups)
    return markdown(["Benchmark", "Positions", "With normals", "`bounds`"], rows)


def models_table() -> str:
    groups = ["model_twist", "model_twist_parts", "model_twist_targets", "model_blend", "model_show", "model_sequence"]
    sizes = (1_000, 100_000, 1_000_000)
    rows = ([f"`{group}`", *(readable(seconds(f"{group}/twizzle/{size}")) for size in sizes)] for group in groups)
    return markdown(["Benchmark", *(f"{size:,}" for size in sizes)], rows)

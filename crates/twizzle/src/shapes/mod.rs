//! Generated shapes, centred on the origin with +Y up. Surfaces have normals and UVs.

mod bar;
mod grid;

use std::f32::consts::{PI, TAU};

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

pub use bar::Bar;
use grid::{Grids, Vertex};

use crate::Mesh;
use crate::error::{Result, require_at_most, require_of, require_positive};

/// A sphere of `segments` slices round Y and `rings` bands from pole to pole.
pub fn sphere(radius: f32, segments: u32, rings: u32) -> Result<Mesh> {
    require_positive("a sphere's radius", &[radius])?;
    require_of(&rings, rings >= 2, "a sphere's ring count", "at least 2")?;
    let mut grids = Grids::default();
    revolve(&mut grids, segments, rings, |ring| {
        let (sin, cos) = (PI * ring as f32 / rings as f32).sin_cos();
        let sin = if ring == rings { 0.0 } else { sin };
        ([radius * sin, radius * cos], [sin, cos])
    })?;
    grids.finish()
}

/// A torus round Y. `radius` reaches the middle of its pipe, which has `segments` lengths of
/// `sides` sides.
pub fn torus(radius: f32, pipe_radius: f32, segments: u32, sides: u32) -> Result<Mesh> {
    require_positive("a torus's radii", &[radius, pipe_radius])?;
    require_of(&sides, sides >= 3, "a torus's side count", "at least 3")?;
    let mut grids = Grids::default();
    revolve(&mut grids, segments, sides, |side| {
        let (sin, cos) = round_the_circle(side, sides);
        ([radius + pipe_radius * cos, -pipe_radius * sin], [cos, -sin])
    })?;
    grids.finish()
}

/// A closed, thick-walled tube along Y, of `segments` slices and `layers` bands.
pub fn tube(
    outer_radius: f32,
    inner_radius: f32,
    length: f32,
    segments: u32,
    layers: u32,
) -> Result<Mesh> {
    require_positive("a tube's radii and length", &[outer_radius, inner_radius, length])?;
    require_of(
        &inner_radius,
        inner_radius < outer_radius,
        "a tube's inner radius",
        "below its outer radius",
    )?;
    let outer = outer_radius;
    let inner = inner_radius;
    let top = length / 2.0;
    let walls = [
        ([outer, top], [outer, -top], [1.0, 0.0], layers),
        ([outer, -top], [inner, -top], [0.0, -1.0], 1),
        ([inner, -top], [inner, top], [-1.0, 0.0], layers),
        ([inner, top], [outer, top], [0.0, 1.0], 1),
    ];
    let mut grids = Grids::default();
    for (start, end, normal, bands) in walls {
        revolve(&mut grids, segments, bands, |band| {
            let t = band as f32 / bands as f32;
            let between =
                |i: usize| if band == bands { end[i] } else { start[i] + (end[i] - start[i]) * t };
            ([between(0), between(1)], normal)
        })?;
    }
    grids.finish()
}

/// A rectangle that faces +Y, with its `size` and `segments` along X and Z.
pub fn plane(size: [f32; 2], segments: [u32; 2]) -> Result<Mesh> {
    require_positive("a plane's size", &size)?;
    let mut grids = Grids::default();
    grids.add(segments[0], segments[1], |column, row| {
        let uv = [column as f32 / segments[0] as f32, row as f32 / segments[1] as f32];
        let position = [(uv[0] - 0.5) * size[0], 0.0, (uv[1] - 0.5) * size[1]];
        Vertex { position, normal: [0.0, 1.0, 0.0], uv }
    })?;
    grids.finish()
}

/// `count` points, uniform in `-extent..extent` on each axis. One seed always gives one cloud.
pub fn random_cloud(count: usize, extent: f32, seed: u64) -> Result<Mesh> {
    require_positive("a cloud's extent", &[extent])?;
    require_at_most("vertices", Mesh::LIMIT, count)?;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let point = |_| random.random::<[f32; 3]>().map(|unit| (2.0 * unit - 1.0) * extent);
    Mesh::cloud(Vec::from_fn(count, point))
}

/// Turns a profile round Y. `profile(row)` gives a point and its normal, each as radius and height.
fn revolve(
    grids: &mut Grids,
    segments: u32,
    rows: u32,
    profile: impl Fn(u32) -> ([f32; 2], [f32; 2]),
) -> Result<()> {
    require_of(&segments, segments >= 3, "the segment count", "at least 3")?;
    grids.add(segments, rows, |segment, row| {
        let (sin, cos) = round_the_circle(segment, segments);
        let turned = |[radius, height]: [f32; 2]| [radius * sin, height, radius * cos];
        let (point, normal) = profile(row);
        let uv = [segment as f32 / segments as f32, row as f32 / rows as f32];
        Vertex { position: turned(point), normal: turned(normal), uv }
    })
}

/// The last step repeats the first exactly, so that seams close.
fn round_the_circle(step: u32, steps: u32) -> (f32, f32) {
    (TAU * (step % steps) as f32 / steps as f32).sin_cos()
}

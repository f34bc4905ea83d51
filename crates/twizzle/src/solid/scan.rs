//! A cloud with normals, as a small triangle for each point.

use std::f32::consts::{PI, TAU};

use nalgebra::Vector3;

use super::enclosure::Coverage;
use crate::error::Result;
use crate::parallel::tabulate;
use crate::sample::Sampler;
use crate::spatial::{NEIGHBORS, Tree};
use crate::{Mesh, Model};

/// How many times the triangles cover the surface, so that they leave no gaps.
const OVERLAP: f32 = 4.0;

/// A stray point has far-off neighbours. It counts for at most this many times the usual area.
const MOST_AREA: f32 = 4.0;

/// The triangles of a model whose positions are in cells. `count` points are enough for its grid.
pub(super) fn surfels(model: Model, count: usize) -> Result<(Model, Coverage)> {
    let sampler = Sampler::new(count.min(model.vertex_count()));
    let cloud = sampler.sample(&model.into())?.parts.swap_remove(0).mesh;
    let spacing = crate::spatial::spacing(&cloud.positions).max(0.5);
    let tree = Tree::new(&cloud.positions);
    let corners = tabulate(cloud.positions.len(), |point| {
        let center = cloud.positions[point as usize];
        let reach = tree.nearest(center, point)[NEIGHBORS - 1].0;
        let area = (PI * reach / NEIGHBORS as f32).min(MOST_AREA * spacing * spacing);
        let radius = (OVERLAP * area * 4.0 / 27_f32.sqrt()).sqrt();
        let normal =
            cloud.normals.get(point as usize).map_or(Vector3::z(), |&normal| normal.into());
        let normal = normal.try_normalize(0.0).unwrap_or(Vector3::z());
        let across = normal.cross(&Vector3::ith(normal.iamin(), 1.0)).normalize();
        [0.0, 1.0, 2.0].map(|corner| {
            let (sine, cosine) = (corner * TAU / 3.0).sin_cos();
            <[f32; 3]>::from(
                Vector3::from(center) + (across * cosine + normal.cross(&across) * sine) * radius,
            )
        })
    });
    let mesh = Mesh {
        triangles: (0..corners.len() as u32)
            .map(|point| [0, 1, 2].map(|corner| 3 * point + corner))
            .collect(),
        positions: corners.into_flattened(),
        colors: cloud.colors.iter().flat_map(|&color| [color; 3]).collect(),
        ..Mesh::default()
    };
    Ok((mesh.into(), Coverage::Scattered { overlap: OVERLAP, spacing }))
}

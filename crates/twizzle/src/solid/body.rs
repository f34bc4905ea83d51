//! One shape, ready to morph.

use std::sync::Arc;

use nalgebra::Vector3;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::crossings::Crossings;
use super::enclosure::{Coverage, edge_ends, enclose};
use super::field::Field;
use super::scan::surfels;
use super::volume::{BRICK, Place};
use crate::error::{Error, Result};
use crate::{Bounds, Mesh, Model};

/// Cells round a shape in its grid: room for its thickness and its band of exact distances. The
/// half keeps a box's faces between nodes, where its edges lose the least.
const MARGIN: f32 = 6.5;

/// Points of a scan that are kept, for each cell of one face of its grid.
const SCAN_DENSITY: usize = 3;

/// Points inside each shape that are matched. The flow is blurred, so more change little.
const POINTS: usize = 16_384;

#[derive(Debug)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Body {
    /// The shape as it looks at rest, in the sequence's space.
    #[cfg_attr(feature = "worker", serde(with = "crate::worker::shared"))]
    pub model: Arc<Model>,
    pub field: Field,
    /// Evenly spread points inside, in cells from their centroid.
    #[cfg_attr(feature = "worker", serde(with = "crate::worker::block"))]
    pub points: Vec<[f32; 3]>,
    /// The box round the surface, likewise.
    pub bounds: Bounds,
    /// The centroid, in the field's grid.
    pub centroid: Vector3<f32>,
    /// In the sequence's space: the centroid, a cell's side and the volume.
    pub center: Vector3<f32>,
    pub cell: f32,
    pub volume: f64,
}

/// The error for a shape that cannot be made solid. The sequence fills in which one it is.
pub(super) fn not_solid(found: &'static str) -> Error {
    Error::NotSolid { shape: 0, found }
}

impl Body {
    /// `report` is called between the stages, with the share done.
    pub fn new(
        model: Model,
        resolution: usize,
        seed: u64,
        report: &mut dyn FnMut(f32) -> Result<()>,
    ) -> Result<Self> {
        let is_scan = model.triangle_count() == 0;
        let bounds = surface_bounds(&model).ok_or_else(|| not_solid("empty"))?;
        let cell = bounds.size().max() / resolution as f32;
        if is_scan
            && !model.meshes().any(|mesh| mesh.normals.iter().any(|&normal| normal != [0.0; 3]))
        {
            return Err(not_solid("only points or lines, with no normals"));
        } else if !(cell.is_normal() && cell.recip().is_normal()) {
            return Err(not_solid("of no size"));
        }
        let corner = bounds.min.coords.add_scalar(-MARGIN * cell);
        let bricks: Place = bounds
            .size()
            .map(|side| ((side / cell + 2.0 * MARGIN) as usize + 1).div_ceil(BRICK))
            .into();
        let mut gridded = model.clone();
        for part in &mut gridded.parts {
            for position in &mut part.mesh.positions {
                *position = (Vector3::from(*position) - bounds.min.coords)
                    .map(|at| at / cell + MARGIN)
                    .into();
            }
        }
        let (mut gridded, coverage) = if is_scan {
            surfels(gridded, SCAN_DENSITY * resolution * resolution)?
        } else {
            (gridded, Coverage::Exact)
        };
        // A sparse scan's triangles can reach past the margin.
        for position in gridded.parts.iter_mut().flat_map(|part| &mut part.mesh.positions) {
            *position =
                [0, 1, 2].map(|axis| position[axis].clamp(2.0, (bricks[axis] * BRICK - 2) as f32));
        }
        let (mut surface, mut tilts) = enclose(&gridded, coverage, bricks);
        drop(gridded);
        if surface.triangles.is_empty() {
            return Err(not_solid("invisible, or too fine for this resolution"));
        }
        report(0.5)?;

        let crossings = Crossings::new(&Vec::from_iter(surface.triangle_corners()), bricks, 0);
        drop_buried(&mut surface, &mut tilts, &crossings);
        let field = Field::new(
            &surface,
            &tilts,
            &Vec::from_iter(surface.triangle_corners()),
            &crossings,
            bricks,
        );
        report(0.9)?;

        let mut points = points_inside(&crossings, bricks, seed);
        let sum: Vector3<f64> = points.iter().map(|&point| Vector3::from(point).cast()).sum();
        let centroid = (sum / POINTS as f64).cast();
        for point in &mut points {
            *point = (Vector3::from(*point) - centroid).into();
        }
        let mut bounds = surface.bounds().unwrap_or(bounds);
        bounds.min -= centroid;
        bounds.max -= centroid;
        let volume = surface.volume() * f64::from(cell).powi(3);
        for position in &mut surface.positions {
            *position = (Vector3::from(*position) * cell + corner).into();
        }
        let model = Arc::new(if is_scan { model.with_only(surface) } else { model });
        Ok(Self {
            model,
            field,
            points,
            bounds,
            centroid,
            center: centroid * cell + corner,
            cell,
            volume,
        })
    }
}

/// The box round a model's triangles or, if it has none, its points.
pub(super) fn surface_bounds(model: &Model) -> Option<Bounds> {
    let of_mesh = |mesh: &Mesh| {
        mesh.triangle_corners().filter_map(|corners| Bounds::of(&corners)).reduce(Bounds::union)
    };
    model.meshes().filter_map(of_mesh).reduce(Bounds::union).or_else(|| model.bounds())
}

/// Drops the pieces that lie inside others, as they do where they stood in a cavity that was filled.
fn drop_buried(surface: &mut Mesh, tilts: &mut Vec<[f32; 3]>, crossings: &Crossings) {
    let is_open = |&vertex: &u32| {
        edge_ends(surface.positions[vertex as usize])
            .iter()
            .any(|&node| crossings.windings(node)[0] == 0)
    };
    let kept = Vec::from_iter((0..surface.positions.len() as u32).filter(is_open));
    if kept.len() < surface.positions.len() {
        let place = |vertex: u32| Some(kept.binary_search(&vertex).ok()? as u32);
        let triangles = surface
            .triangles
            .iter()
            .filter_map(|&[a, b, c]| Some([place(a)?, place(b)?, place(c)?]));
        *surface = Mesh { triangles: triangles.collect(), ..surface.gather(&kept) };
        *tilts = crate::model::gather(tilts, &kept);
    }
}

/// Lays the inside stretches of all grid lines end to end, and takes a point from each equal share.
fn points_inside(crossings: &Crossings, bricks: Place, seed: u64) -> Vec<[f32; 3]> {
    let mut stretches = Vec::new();
    let mut total = 0.0;
    for z in 0..bricks[2] * BRICK {
        for y in 0..bricks[1] * BRICK {
            for [from, to] in
                crossings.line([0, y, z]).array_windows().filter(|[from, _]| from.1 != 0)
            {
                total += f64::from(to.0 - from.0);
                stretches.push((total, [to.0, y as f32, z as f32]));
            }
        }
    }
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let point = |number: usize| {
        let along = (number as f64 + f64::from(random.random::<f32>())) / POINTS as f64 * total;
        let (end, [x, y, z]) = stretches
            [stretches.partition_point(|stretch| stretch.0 < along).min(stretches.len() - 1)];
        [
            x - (end - along) as f32,
            y + random.random::<f32>() - 0.5,
            z + random.random::<f32>() - 0.5,
        ]
    };
    (0..POINTS).map(point).collect()
}

use std::ops::ControlFlow;
use std::sync::Arc;

use nalgebra::Vector3;

use super::blend::Blend;
use super::body::Body;
use super::contour::{Contour, Finish};
use super::flow::{Flow, Ways};
use super::volume::{BATCH, BRICK, Place, Volume, node_of, place_of, point_of};
use crate::error::{Result, require};
use crate::matching::Matcher;
use crate::parallel::for_chunks;
use crate::{Bounds, Mesh, Model};

/// Room round both shapes in the morph's grid, as a share of their size, and at least in cells.
const MARGIN: f32 = 0.04;
const LEAST_MARGIN: f32 = 3.0;

/// The search for the surface starts in every brick that has a corner this near it. A brick's
/// middle is 7 cells from its corners, and the least piece is 1 cell deep.
const NEAR: f32 = 6.0;

/// A piece with under this share of the largest one's volume is a crumb. Toward either end the
/// share falls to zero, over the given share of the time, so that the shapes' own small pieces stay.
const CRUMB: f64 = 1.2e-3;
const CRUMB_FADE: f64 = 0.2;

/// The least and the most that an in-between is scaled by to give it its volume. Between a rod
/// and a ball, the full amount would make it far longer than either.
const SCALES: [f64; 2] = [0.75, 1.12];

/// An in-between keeps the cube root of its swelling, up to this. With none, it visibly shrinks.
const MOST_SWELLING: f64 = 1.15;

/// The fillets' width half way, as a share of the shapes' size.
const FILLET: f32 = 0.07;

/// Brick corners from which threads pay for waking.
const WORTH_THREADS: usize = 4096;

/// One solid becoming another as `t` goes from 0 to 1. A [`SolidSequence`](super::SolidSequence)
/// makes them; the [module's overview](super) has an example.
///
/// Cloning one is cheap: what it has prepared is shared.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub struct SolidMorph {
    #[cfg_attr(feature = "worker", serde(with = "crate::worker::shared_pair"))]
    bodies: [Arc<Body>; 2],
    #[cfg_attr(feature = "worker", serde(with = "crate::worker::shared"))]
    flow: Arc<Flow>,
    /// It runs from the second body to the first.
    pub(super) is_reversed: bool,
    resolution: usize,
    bricks: Place,
    /// Where the bodies' centroids are in the morph's grid.
    centroid: Vector3<f32>,
}

/// The buffers that [`SolidMorph::mesh_at`] works in. Keep one from frame to frame, so that
/// their memory is used again.
#[derive(Debug, Default)]
pub struct SolidFrame {
    mesh: Mesh,
    contour: Contour,
    ways: Ways,
    corners: Volume<f32>,
    seeds: Vec<Place>,
}

impl SolidMorph {
    pub(super) fn new(
        bodies: [Arc<Body>; 2],
        matcher: Matcher,
        resolution: usize,
        progress: &mut dyn FnMut(f32) -> ControlFlow<()>,
    ) -> Result<Self> {
        let [from, to] = &bodies;
        let bounds = from.bounds.union(to.bounds);
        let margin = (MARGIN * resolution as f32).max(LEAST_MARGIN);
        let centroid = bounds.min.coords.map(|low| margin - low);
        let bricks: Place =
            bounds.size().map(|side| ((side + 2.0 * margin) as usize + 1).div_ceil(BRICK)).into();
        let order = matcher.pair_with_progress(&from.points, &to.points, progress)?;
        let pair = |(&start, &end): (&[f32; 3], &u32)| {
            [start, to.points[end as usize]].map(|point| Vector3::from(point) + centroid)
        };
        let pairs = Vec::from_iter(from.points.iter().zip(order.indices()).map(pair));
        let flow = Flow::new(&pairs, node_of(bricks, [0; 3]), resolution as f32).into();
        Ok(Self { bodies, flow, is_reversed: false, resolution, bricks, centroid })
    }

    pub(super) fn reversed(&self) -> Self {
        Self { is_reversed: !self.is_reversed, ..self.clone() }
    }

    /// The true model that it starts from, with its textures, placed as the in-betweens are.
    pub fn start(&self) -> &Arc<Model> {
        &self.bodies[usize::from(self.is_reversed)].model
    }

    /// The true model that it ends on.
    pub fn end(&self) -> &Arc<Model> {
        &self.bodies[usize::from(!self.is_reversed)].model
    }

    /// The in-between at `t`: a closed, manifold mesh with normals, and with colours if either
    /// shape has any. At 0 and 1 it is the shape itself, made solid and as fine as the resolution.
    pub fn mesh_at<'a>(&self, t: f32, frame: &'a mut SolidFrame) -> Result<&'a Mesh> {
        require(!t.is_nan(), "t", "a number")?;
        self.trace(t, frame);
        Ok(&frame.mesh)
    }

    /// Makes the frame's mesh, and returns how its grid was placed.
    pub(super) fn trace(&self, t: f32, frame: &mut SolidFrame) -> Placement {
        let SolidFrame { mesh, contour, ways, corners, seeds } = frame;
        let blend = &self.blend(t, ways);
        self.find_seeds(blend, corners, seeds);
        contour.trace(self.bricks, seeds, &|brick, samples| blend.fill(brick, samples));

        let [from, to] = &self.bodies;
        let t = f64::from(blend.t);
        let mix = |from: f64, to: f64| from + (to - from) * t;
        let least_volume =
            contour.largest_volume() * CRUMB * (t.min(1.0 - t) / CRUMB_FADE).min(1.0);
        // Carrying one shape into another swells it, so it is scaled toward a volume between theirs.
        let cell = mix(from.cell.into(), to.cell.into());
        let swelling =
            contour.volume_over(least_volume) * cell.powi(3) / mix(from.volume, to.volume);
        let kept = swelling.cbrt().clamp(1.0, MOST_SWELLING);
        let scale = ((kept / swelling).cbrt().clamp(SCALES[0], SCALES[1]) * cell) as f32;
        let offset = from.center.lerp(&to.center, blend.t) - self.centroid * scale;
        let paint = |points: &[[f32; 3]], colors: &mut [[f32; 4]], normals: &mut [[f32; 3]]| {
            blend.paint(points, colors, normals)
        };
        let has_colors = from.field.has_colors || to.field.has_colors;
        let paint = (!from.field.is_plain() || !to.field.is_plain()).then_some(&paint as _);
        contour.write(&Finish { least_volume, scale, offset, has_colors, paint }, mesh);
        Placement { scale, offset }
    }

    pub(super) fn blend<'a>(&'a self, t: f32, ways: &'a mut Ways) -> Blend<'a> {
        let t = if self.is_reversed { 1.0 - t } else { t }.clamp(0.0, 1.0);
        self.flow.ways_at(t, ways);
        Blend {
            fields: self.bodies.each_ref().map(|body| &body.field),
            offsets: self.bodies.each_ref().map(|body| body.centroid - self.centroid),
            ways,
            density: self.flow.density,
            fillet: FILLET * self.resolution as f32 * 4.0 * t * (1.0 - t),
            t,
        }
    }

    fn find_seeds(&self, blend: &Blend<'_>, corners: &mut Volume<f32>, seeds: &mut Vec<Place>) {
        let size = self.bricks.map(|count| count + 1);
        corners.reset(size, 0.0);
        for_chunks(&mut corners.items[..], BATCH, WORTH_THREADS, |start, distances| {
            let mut points = [[0.0; 3]; BATCH];
            for (distances, first) in distances.chunks_mut(BATCH).zip((start..).step_by(BATCH)) {
                for (point, corner) in points.iter_mut().zip(first..) {
                    *point = point_of(node_of(place_of(corner, size), [0; 3]));
                }
                blend.distances(&points, distances);
            }
        });
        seeds.clear();
        let [_, row, layer] = corners.strides();
        for z in 0..self.bricks[2] {
            for y in 0..self.bricks[1] {
                for x in 0..self.bricks[0] {
                    let first = corners.index([x, y, z]);
                    let is_near = |start: usize| {
                        corners.items[first + start..][..2]
                            .iter()
                            .any(|distance| distance.abs() < NEAR)
                    };
                    if is_near(0) || is_near(row) || is_near(layer) || is_near(row + layer) {
                        seeds.push([x, y, z]);
                    }
                }
            }
        }
    }

    /// The box round both models.
    pub(super) fn bounds(&self) -> Option<Bounds> {
        self.bodies.iter().filter_map(|body| body.model.bounds()).reduce(Bounds::union)
    }
}

/// What takes a point of the morph's grid to the sequence's space: a scale, and then an offset.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub scale: f32,
    pub offset: Vector3<f32>,
}

impl SolidFrame {
    /// The in-between that was made last.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }
}

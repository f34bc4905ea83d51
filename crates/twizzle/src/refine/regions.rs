//! Flat regions: joined triangles in one plane, across which all that the vertices carry changes
//! evenly. Any triangulation of one looks the same, so its inner edges are free to flip.

use nalgebra::Vector3;

use super::surface::{HalfEdge, NONE, Source, Surface};
use super::values::{self, Value};
use crate::{Mesh, Model};

/// How far a point may be from its region's plane, in tolerances.
const FLATNESS: f32 = 0.005;

/// The least cosine between a triangle's normal and its region's: half a degree.
const SAME_FACING: f32 = 0.99996;

/// What rounding leaves of a weighted sum, as a share of its terms, and of a step's weight.
const ROUNDING: f64 = 4e-7;
const SAME_WEIGHT: f64 = 1e-5;

pub(super) struct Region {
    /// Two directions in its plane, at right angles. Their length is one over the model's size.
    pub axes: [Vector3<f32>; 2],
    pub tolerance: f32,
    /// The last round in which its border needed splitting.
    pub border_round: u32,
}

impl Region {
    /// A region for one face.
    pub fn of(surface: &Surface, face: u32, tolerance: f32) -> Self {
        let scale = surface.points.size.recip();
        let [a, b, c] = surface.points.at_rest(surface.faces[face as usize].points);
        let [first, second] = [(b - a) * scale, (c - a) * scale];
        let [long, short] = if first.norm_squared() > second.norm_squared() {
            [first, second]
        } else {
            [second, first]
        };
        let along = long.try_normalize(0.0).unwrap_or(Vector3::x());
        let normal = first.cross(&second).try_normalize(1e-6 * long.norm() * short.norm());
        let across = normal.unwrap_or_else(|| Vector3::ith(along.iamin(), 1.0)).cross(&along);
        Self { axes: [along * scale, across.normalize() * scale], tolerance, border_round: 0 }
    }

    /// A vector in its plane.
    #[inline]
    pub fn flat(&self, vector: Vector3<f32>) -> [f32; 2] {
        [self.axes[0].dot(&vector), self.axes[1].dot(&vector)]
    }
}

/// Grows regions over a model's own faces, before any is split.
pub(super) struct Flood<'a> {
    model: &'a Model,
    /// Each part's first vertex.
    starts: Vec<u32>,
    /// The values at the seed's corners, and at the vertex that is being tried.
    rows: [Vec<Value>; 4],
    /// The faces of the last region.
    pub members: Vec<u32>,
}

impl<'a> Flood<'a> {
    pub fn new(model: &'a Model) -> Self {
        let mut starts = vec![0];
        for mesh in model.meshes() {
            starts.push(starts[starts.len() - 1] + mesh.positions.len() as u32);
        }
        Self { model, starts, rows: Default::default(), members: Vec::new() }
    }

    /// Gives the region with this number to `seed`, and to all that it reaches. Each face is
    /// compared with the seed, so that a gentle curve does not pass for flat.
    pub fn grow(&mut self, surface: &mut Surface, seed: u32, number: u32, region: &Region) {
        self.members.clear();
        self.members.push(seed);
        surface.faces[seed as usize].region = number;
        let mut done = if surface.faces[seed as usize].is_segment() { 1 } else { 0 };
        self.rows[0].clear();
        while let Some(&face) = self.members.get(done) {
            done += 1;
            for side in 0..3 {
                let Some(twin) = surface.twin(HalfEdge::new(face, side)) else { continue };
                let other = surface.face(twin);
                if other.region == NONE
                    && !other.is_segment()
                    && is_level(surface, seed, twin, region)
                    && self.is_alike(surface, seed, twin.face(), region)
                {
                    surface.faces[twin.face() as usize].region = number;
                    self.members.push(twin.face());
                }
            }
        }
    }

    /// Whether a face's values are those that the seed's would have there.
    fn is_alike(&mut self, surface: &Surface, seed: u32, face: u32, region: &Region) -> bool {
        let sources = [seed, face].map(|face| surface.sources[face as usize]);
        let [seed, face] = [seed, face].map(|face| &surface.faces[face as usize]);
        let part = self.starts.partition_point(|&start| start <= seed.vertices[0]) - 1;
        let first = self.starts[part];
        let mesh = &self.model.parts[part].mesh;
        if !(first..self.starts[part + 1]).contains(&face.vertices[0])
            || !same_attributes(mesh, sources)
        {
            return false;
        }
        let read = |vertex: u32, row: &mut Vec<Value>| {
            values::read(mesh, vertex - first, FLATNESS * region.tolerance, row);
            for weights in surface.points.weights.iter().filter(|weights| !weights.is_empty()) {
                row.push(Value {
                    number: weights[surface.point_of[vertex as usize] as usize].into(),
                    allowed: SAME_WEIGHT,
                });
            }
        };
        let [corners @ .., tried] = &mut self.rows;
        if corners[0].is_empty() {
            for (row, vertex) in corners.iter_mut().zip(seed.vertices) {
                read(vertex, row);
            }
        }
        let [a, b, c] = surface.points.at_rest(seed.points);
        let cross = |p: Vector3<f32>, q: Vector3<f32>| {
            let [p, q] = [region.flat(p), region.flat(q)];
            f64::from(p[0]) * f64::from(q[1]) - f64::from(p[1]) * f64::from(q[0])
        };
        let area = cross(b - a, c - a);
        for (vertex, point) in face.vertices.into_iter().zip(surface.points.at_rest(face.points)) {
            let [u, v] = [cross(point - a, c - a) / area, cross(b - a, point - a) / area];
            read(vertex, tried);
            for (index, value) in tried.iter().enumerate() {
                let [at_a, at_b, at_c] = [0, 1, 2].map(|corner| corners[corner][index]);
                let is_even = if value.allowed == 0.0 {
                    [at_a, at_b, at_c].iter().all(|corner| corner.is_near(value.number, 0.0))
                } else {
                    let rounding = ROUNDING
                        * (1.0 + u.abs() + v.abs())
                        * (at_a.number.abs() + at_b.number.abs() + at_c.number.abs());
                    let expected = at_a.number
                        + (at_b.number - at_a.number) * u
                        + (at_c.number - at_a.number) * v;
                    value.is_near(expected, rounding.min(10.0 * value.allowed))
                };
                if !is_even {
                    return false;
                }
            }
        }
        true
    }
}

/// Whether the face beyond a half-edge lies in the seed's plane, and faces its way or has no area.
fn is_level(surface: &Surface, seed: u32, half: HalfEdge, region: &Region) -> bool {
    let points = &surface.points;
    let normal = (region.axes[0] * points.size).cross(&(region.axes[1] * points.size));
    let [a, b, apex] = points.at_rest(surface.points_of(half));
    let origin = Vector3::from(points.rest[surface.faces[seed as usize].points[0] as usize]);
    if normal.dot(&(apex - origin)).abs() > (FLATNESS * region.tolerance).max(points.shortest) {
        return false;
    }
    let [base, side] = [(b - a) / points.size, (apex - a) / points.size];
    let area = base.cross(&side);
    let noise = points.shortest / points.size * (base.norm() + side.norm());
    area.dot(&normal) >= SAME_FACING * area.norm() - noise
}

fn same_attributes(mesh: &Mesh, sources: [Source; 2]) -> bool {
    let [Source::Triangle(a), Source::Triangle(b)] = sources else { return false };
    mesh.face_attributes.iter().all(|attribute| {
        let [a, b] = [a, b].map(|triangle| {
            &attribute.values[triangle as usize * attribute.width..][..attribute.width]
        });
        a == b
    })
}

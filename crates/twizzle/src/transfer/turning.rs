//! How the surface turns at each of its points, for what stands off it.
//!
//! The turn is measured on a patch about as wide as the follower is far. On one triangle, a wrinkle
//! would fling the tip of a long hair about.

use super::Vector;
use super::surface::Surface;

/// The directions in which a patch's rim is looked for, as cosines and sines.
const DIRECTIONS: [[f32; 2]; 4] = [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]];

/// The most edges from a point to its patch's rim.
const MOST_STEPS: usize = 24;

/// Under this ratio of its area to its arms' squared lengths, a patch is too thin to tell a turn.
const THIN: f32 = 1e-3;

/// Points round a point of the surface.
#[derive(Clone, Debug, Default)]
pub(super) struct Patch {
    /// Counter-clockwise. Where the surface ends, some are the point itself.
    pub rim: [u32; 4],
    /// The way to each, along the first two axes of `rest`.
    arms: [[f32; 2]; 4],
    /// Two tangents and the normal.
    rest: [Vector; 3],
}

impl Patch {
    pub fn new(surface: &Surface, point: u32, radius: f32) -> Option<Self> {
        let fan = surface.fans.of(point);
        let first = *fan.first()?;
        let center = surface.points[point as usize];
        let normal: Vector = fan.iter().map(|&triangle| surface.normals[triangle as usize]).sum();
        let [u, v] = crate::blend::tangent_plane(
            normal.try_normalize(0.1).unwrap_or(surface.normals[first as usize]),
        );
        let wide = DIRECTIONS.map(|[cos, sin]| walk(surface, point, u * cos + v * sin, radius));
        let [a, b, c] = surface.triangles[first as usize];
        [wide, [a, b, c, c]].into_iter().find_map(|rim| {
            let ways = rim.map(|it| surface.points[it as usize] - center);
            let normal = normal_of(&ways)?;
            let [u, v] = crate::blend::tangent_plane(normal);
            let arms = ways.map(|way| [way.dot(&u), way.dot(&v)]);
            Some(Self { rim, arms, rest: [u, v, normal] })
        })
    }

    /// The columns of the rotation that best fits the rim's motion, less the identity.
    #[inline]
    pub fn turn(&self, surface: &Surface, point: usize, deltas: &[Vector]) -> Option<[Vector; 3]> {
        let mut ways = [Vector::zeros(); 4];
        let mut only_slides = true;
        for (way, &end) in ways.iter_mut().zip(&self.rim) {
            let change = deltas[end as usize] - deltas[point];
            only_slides &= change == Vector::zeros();
            *way = surface.points[end as usize] - surface.points[point] + change;
        }
        let normal = normal_of(&ways).filter(|_| !only_slides)?;
        let mut along_u = Vector::zeros();
        let mut along_v = Vector::zeros();
        for (way, [u, v]) in ways.iter().zip(self.arms) {
            along_u += way * u;
            along_v += way * v;
        }
        // Procrustes in the plane.
        let u = along_u + along_v.cross(&normal);
        let u = (u - normal * u.dot(&normal)).try_normalize(0.0)?;
        let [rest_u, rest_v, rest_normal] = &self.rest;
        let v = normal.cross(&u);
        let mut turn = [Vector::zeros(); 3];
        for (axis, column) in turn.iter_mut().enumerate() {
            *column = u * rest_u[axis] + v * rest_v[axis] + normal * rest_normal[axis];
            column[axis] -= 1.0;
        }
        Some(turn)
    }
}

#[inline]
fn normal_of([a, b, c, d]: &[Vector; 4]) -> Option<Vector> {
    let [along, across] = [c - a, d - b];
    along.cross(&across).try_normalize(THIN * (along.norm_squared() + across.norm_squared()))
}

/// The point reached by following edges in a direction for a distance, and for at least one edge.
fn walk(surface: &Surface, from: u32, direction: Vector, distance: f32) -> u32 {
    let start = surface.points[from as usize].dot(&direction);
    let mut at = from;
    let mut farthest = start;
    for _ in 0..MOST_STEPS {
        let here = at;
        for &triangle in surface.fans.of(here).iter().take(32) {
            for corner in surface.triangles[triangle as usize] {
                let along = surface.points[corner as usize].dot(&direction);
                if along > farthest {
                    farthest = along;
                    at = corner;
                }
            }
        }
        if at == here || farthest - start >= distance {
            break;
        }
    }
    at
}

//! Distances to one triangle.

use nalgebra::Vector3;

use crate::real::{Real, Vec3};

pub(crate) type Corners = [[f32; 3]; 3];

/// A triangle, set up for many queries. It may have no area, or no length either.
pub(crate) struct Triangle {
    corners: [Vector3<f32>; 3],
    /// From each corner to the next.
    edges: [Vector3<f32>; 3],
    /// Each edge over its squared length.
    gradients: [Vector3<f32>; 3],
    /// For each edge, the direction into the triangle. They are zero if it has no area.
    inward: [Vector3<f32>; 3],
    normal: Vector3<f32>,
}

impl Triangle {
    #[inline]
    pub fn new([a, b, c]: Corners) -> Self {
        /// Under this sine between its edges, a triangle's normal is mostly rounding.
        const LEAST_SINE: f32 = 1e-5;
        let corners = [Vector3::from(a), b.into(), c.into()];
        let edges = [corners[1] - corners[0], corners[2] - corners[1], corners[0] - corners[2]];
        let squares = [edges[0].norm_squared(), edges[1].norm_squared(), edges[2].norm_squared()];
        let area = edges[0].cross(&edges[1]);
        let has_area = area.norm_squared() > LEAST_SINE * LEAST_SINE * squares[0] * squares[1];
        let normal = area * if has_area { area.norm().recip() } else { 0.0 };
        let mut triangle = Self { corners, edges, gradients: edges, inward: edges, normal };
        for edge in 0..3 {
            triangle.gradients[edge] *= squares[edge].max(f32::MIN_POSITIVE).recip();
            triangle.inward[edge] = normal.cross(&edges[edge]);
        }
        triangle
    }

    #[inline(always)]
    pub fn squared_distance<T: Real>(&self, point: Vec3<T>) -> T {
        let zero = point.x.constant(0.0);
        let mut to_edges = zero.constant(f32::MAX);
        let mut depth = to_edges;
        for edge in 0..3 {
            let offset = point - Vec3::constant(zero, self.corners[edge].into());
            let along = offset.dot(Vec3::constant(zero, self.gradients[edge].into()));
            let gap = offset
                - Vec3::constant(zero, self.edges[edge].into())
                    * along.max(zero).min(zero.constant(1.0));
            to_edges = to_edges.min(gap.dot(gap));
            depth = depth.min(offset.dot(Vec3::constant(zero, self.inward[edge].into())));
        }
        let height = (point - Vec3::constant(zero, self.corners[0].into()))
            .dot(Vec3::constant(zero, self.normal.into()));
        zero.if_below(depth, height * height, to_edges)
    }

    /// The corners' weights at the triangle's closest point.
    pub fn closest_weights(&self, point: [f32; 3]) -> [f32; 3] {
        let point = Vector3::from(point);
        let offsets = [point - self.corners[0], point - self.corners[1], point - self.corners[2]];
        let area = |edge: usize| offsets[edge].dot(&self.inward[edge]);
        let areas = Vector3::new(area(1), area(2), area(0));
        if areas.iter().all(|&area| area > 0.0) {
            return (areas / areas.sum()).into();
        }
        let mut least = f32::INFINITY;
        let mut weights = [1.0, 0.0, 0.0];
        for edge in 0..3 {
            let along = offsets[edge].dot(&self.gradients[edge]).clamp(0.0, 1.0);
            let square = (offsets[edge] - self.edges[edge] * along).norm_squared();
            if square < least {
                least = square;
                weights = [0.0; 3];
                weights[edge] = 1.0 - along;
                weights[(edge + 1) % 3] = along;
            }
        }
        weights
    }
}

/// Where a segment passes through a triangle: its share of the segment, and the weights of the
/// second and third corner. Both its ends must be over `clearance` from the triangle's plane.
pub(crate) fn pierced(
    [a, b, c]: &[Vector3<f32>; 3],
    [from, to]: [Vector3<f32>; 2],
    clearance: f32,
) -> Option<(f32, [f32; 2])> {
    /// Lets a segment that passes between two triangles count for both.
    const RIM: f32 = 1e-5;
    let [along, across] = [b - a, c - a];
    let normal = along.cross(&across);
    let [start, end] = [normal.dot(&(from - a)), normal.dot(&(to - a))];
    let square = normal.norm_squared();
    if (start < 0.0) == (end < 0.0) || start.abs().min(end.abs()) <= clearance * square.sqrt() {
        return None;
    }
    let share = start / (start - end);
    let offset = from - a + (to - from) * share;
    let u = offset.cross(&across).dot(&normal) / square;
    let v = along.cross(&offset).dot(&normal) / square;
    (u >= -RIM && v >= -RIM && u + v <= 1.0 + RIM).then_some((share, [u, v]))
}

//! How a deformation curves a face, as a way to measure lengths in its plane.

use nalgebra::Vector3;

/// Flat directions count as this much of the most curved one. That keeps triangles within 32 times
/// as long as they are wide, unless longer ones need no splitting.
const LEAST_SHARE: f32 = 1e-3;

/// A symmetric matrix, by its entries xx, xy and yy. An edge's squared length is about how many
/// tolerances its middle is off by.
#[derive(Clone, Copy, Default)]
pub(super) struct Metric([f32; 3]);

impl Metric {
    pub const EUCLIDEAN: Self = Self([1.0, 0.0, 1.0]);

    /// From the sags of the edges (1, 0), (0, 1) and (1, 1). It is the root of the summed squares
    /// of the three coordinates' Hessians, so that a twist counts as much as a bend.
    #[inline]
    pub fn from_sags([along, across, diagonal]: [Vector3<f32>; 3]) -> Self {
        let mixed = (diagonal - along - across) * 0.5;
        let xx = along.norm_squared() + mixed.norm_squared();
        let xy = mixed.dot(&(along + across));
        let yy = across.norm_squared() + mixed.norm_squared();
        let area = (xx * yy - xy * xy).max(0.0).sqrt();
        let trace = (xx + yy + 2.0 * area).sqrt();
        if !trace.is_normal() {
            return Self::default();
        }
        Self([xx + area, xy, yy + area]).scaled(trace.recip()).widened(LEAST_SHARE * trace)
    }

    #[inline]
    pub fn scaled(self, factor: f32) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor, self.0[2] * factor])
    }

    /// With this much more in every direction.
    #[inline]
    pub fn widened(self, more: f32) -> Self {
        Self([self.0[0] + more, self.0[1], self.0[2] + more])
    }

    #[inline]
    pub fn dot(self, a: [f32; 2], b: [f32; 2]) -> f32 {
        let [xx, xy, yy] = self.0;
        a[0] * (xx * b[0] + xy * b[1]) + a[1] * (xy * b[0] + yy * b[1])
    }

    #[inline]
    pub fn square(self, vector: [f32; 2]) -> f32 {
        self.dot(vector, vector)
    }

    #[inline]
    pub fn squares(self, [a, b, c]: [[f32; 2]; 3]) -> [f32; 3] {
        [self.square(a), self.square(b), self.square(c)]
    }

    /// The area of the triangle with these two sides.
    #[inline]
    pub fn area(self, a: [f32; 2], b: [f32; 2]) -> f32 {
        let [xx, xy, yy] = self.0;
        0.5 * cross(a, b).abs() * (xx * yy - xy * xy).max(0.0).sqrt()
    }
}

#[inline]
pub(super) fn cross(a: [f32; 2], b: [f32; 2]) -> f32 {
    a[0] * b[1] - a[1] * b[0]
}

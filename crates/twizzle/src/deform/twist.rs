use super::{Axis, Deformer};
use crate::error::Result;
use crate::real::{TURNS_PER_RADIAN, Vec3};

crate::formula! {
    struct Twist(site) {
        let (sin, versine) = (site.amount * TURNS_PER_RADIAN * site.along).sin_versine_turns();
        let Vec3 { x, y, .. } = site.p;
        Vec3::new(-x.mul_add(versine, y * sin), x.mul_add(sin, -(y * versine)), x.constant(0.0))
    }
}

impl Deformer {
    /// Turns each cross-section about the axis, by `angle` radians over its whole range,
    /// which must be closed. A positive angle is counter-clockwise, seen from the axis's tip.
    pub fn twist(angle: f32, axis: Axis) -> Result<Self> {
        Self::spread(Twist, angle, axis)
    }

    /// Twists by `rate` radians for each unit of length. The range may be open.
    pub fn twist_rate(rate: f32, axis: Axis) -> Result<Self> {
        Self::new(Twist, rate, axis, &[])
    }
}

use super::{Axis, Deformer};
use crate::error::Result;
use crate::real::{Real, TURNS_PER_RADIAN, Vec3};

crate::formula! {
    struct Bend(site) {
        let angle = site.amount * site.along;
        let (sin, versine) = (site.amount * TURNS_PER_RADIAN * site.along).sin_versine_turns();
        let (square, small) = (angle * angle, angle.constant(0.06));
        // The centre line's offset divides by the angle, so near zero it takes a series instead.
        let inverse = angle / square.max(small);
        let aside = square.if_below(small, angle * 0.5 * series(square, 1.0 / 12.0, 1.0 / 30.0), versine * inverse);
        let back = square.if_below(small, square * (-1.0 / 6.0) * series(square, 1.0 / 20.0, 1.0 / 42.0), sin * inverse - 1.0);
        let (x, past) = (site.p.x, site.p.z - site.along);
        Vec3::new(
            site.along.mul_add(aside, past.mul_add(sin, -(x * versine))),
            x.constant(0.0),
            site.along.mul_add(back, -past.mul_add(versine, x * sin)),
        )
    }
}

/// `1 - a x (1 - b x)`.
#[inline(always)]
fn series<T: Real>(x: T, a: f32, b: f32) -> T {
    x.mul_add(x.constant(a * b), x.constant(-a)).mul_add(x, x.constant(1.0))
}

impl Deformer {
    /// Curls the axis into an arc of `angle` radians toward its `toward` side, over its whole
    /// range, which must be closed. The axis itself keeps its length.
    pub fn bend(angle: f32, axis: Axis) -> Result<Self> {
        Self::spread(Bend, angle, axis)
    }

    /// Bends by `curvature` radians for each unit of length. The range may be open.
    pub fn bend_rate(curvature: f32, axis: Axis) -> Result<Self> {
        Self::new(Bend, curvature, axis, &[])
    }
}

use std::f32::consts::TAU;

use crate::deform::bounds::{Hull, sag};
use crate::deform::inlined::kernel;
use crate::deform::steps::description::Description;
use crate::deform::steps::key::{AXIS, Form, Key, ORIGIN, RANGE, TOWARD};
use crate::deform::{Axis, Deformer, Length};
use crate::error::Result;
use crate::real::{Real, TURNS_PER_RADIAN, Vec3};

/// Taylor series of `versine / angle / turns` and `sin / angle - 1`, in turns squared.
const ASIDE: [f32; 3] = [TAU / 2.0, -TAU * TAU_2 / 24.0, TAU * TAU_2 * TAU_2 / 720.0];
const BACK: [f32; 3] = [0.0, -TAU_2 / 6.0, TAU_2 * TAU_2 / 120.0];
const TAU_2: f32 = TAU * TAU;

/// Below this square of an angle in turns, about 14°, the series are as good as an `f32`, and
/// dividing by the angle is not.
const SERIES_LIMIT: f32 = 0.0015;

crate::formula! {
    #[derive(Default)]
    pub(super) struct Bend(site) {
        let turns = site.amount * TURNS_PER_RADIAN * site.along;
        let (sin, versine) = turns.sin_versine_turns();
        let square = turns * turns;
        let small = turns.constant(SERIES_LIMIT);
        // The centre line's offset divides by the angle, so near zero it takes a series instead.
        let inverse = turns * TURNS_PER_RADIAN / square.max(small);
        let aside = square.if_below(small, turns * series(square, ASIDE), versine * inverse);
        let back = sin.mul_add(inverse, sin.constant(-1.0));
        let back = square.if_below(small, series(square, BACK), back);
        let x = site.p.x;
        let past = site.p.z - site.along;
        Vec3::new(
            site.along.mul_add(aside, past.mul_add(sin, -(x * versine))),
            x.constant(0.0),
            site.along.mul_add(back, -past.mul_add(versine, x * sin)),
        )
    }
}

/// `a + b x + c x²`.
#[inline(always)]
fn series<T: Real>(x: T, [a, b, c]: [f32; 3]) -> T {
    x.mul_add(x.constant(c), x.constant(b)).mul_add(x, x.constant(a))
}

/// The sag of a line that is `radius` outside a bent axis.
pub(super) fn arc_sag(curvature: f32, radius: f32, spacing: f32) -> f32 {
    sag(curvature.abs() * (1.0 + curvature.abs() * radius), spacing)
}

impl Deformer {
    /// Curls the axis into an arc of `angle` radians toward its `toward` side, over its whole
    /// range, which must be closed. The axis itself keeps its length.
    pub fn bend(angle: f32, axis: Axis) -> Result<Self> {
        Self::bend_rate(0.0, axis)?.spread(angle)
    }

    /// Bends by `curvature` radians for each unit of length. The range may be open.
    pub fn bend_rate(curvature: f32, axis: Axis) -> Result<Self> {
        let stray = |bend: &Self, radius, spacing| arc_sag(bend.rate(), radius, spacing);
        Ok(Self::new(Bend, curvature, axis, &[])?
            .with_hull(Hull::Turning { stray, rates: |bend| [bend.rate(), 0.0] })
            .with_kernel(kernel::<Bend, false>))
    }
}

pub(super) const STEP: Description = Description {
    name: "bend",
    amount: Key::new("DEGREES", Form::Degrees, "curl the axis").with_slider(
        -360.0,
        360.0,
        Length::Plain(60.0),
    ),
    keys: &[AXIS, TOWARD, ORIGIN, RANGE],
    example: "bend:45,axis=z,toward=x",
    shifts_along_axis: true,
    place: |step| Deformer::bend(step.amount(1.0).to_radians(), step.axis()?),
};

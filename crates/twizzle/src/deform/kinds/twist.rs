use crate::deform::bounds::{Hull, sag};
use crate::deform::inlined::kernel;
use crate::deform::steps::description::Description;
use crate::deform::steps::key::{AXIS, Form, Key, ORIGIN, RANGE};
use crate::deform::{Axis, Deformer, Length};
use crate::error::Result;
use crate::real::{TURNS_PER_RADIAN, Vec3};

crate::formula! {
    #[derive(Default)]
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
        Self::twist_rate(0.0, axis)?.spread(angle)
    }

    /// Twists by `rate` radians for each unit of length. The range may be open.
    pub fn twist_rate(rate: f32, axis: Axis) -> Result<Self> {
        Ok(Self::new(Twist, rate, axis, &[])?
            .with_hull(Hull::Turning {
                stray: |twist, radius, spacing| sag(twist.rate().powi(2) * radius, spacing),
                rates: |twist| [twist.rate(), 0.0],
            })
            .one_to_one_if(|_| true)
            .with_kernel(kernel::<Twist, true>))
    }
}

pub(super) const STEP: Description = Description {
    name: "twist",
    amount: Key::new("DEGREES", Form::Degrees, "turn about the axis").with_slider(
        -720.0,
        720.0,
        Length::Plain(180.0),
    ),
    keys: &[AXIS, ORIGIN, RANGE],
    example: "twist:90,axis=z,range=10..60",
    shifts_along_axis: false,
    place: |step| Deformer::twist(step.amount(1.0).to_radians(), step.axis()?),
};

use crate::deform::bounds::Hull;
use crate::deform::inlined::kernel;
use crate::deform::steps::description::Description;
use crate::deform::steps::key::{AXIS, Form, Key, ORIGIN, RANGE};
use crate::deform::{Axis, Deformer, Length};
use crate::error::Result;
use crate::real::Vec3;

crate::formula! {
    #[derive(Default)]
    struct Taper(site) {
        let growth = site.amount * site.along;
        Vec3::new(site.p.x * growth, site.p.y * growth, growth.constant(0.0))
    }
}

impl Deformer {
    /// Scales each cross-section, by `amount` more at the end of the range than at its start.
    /// With the origin at the start, -1 comes to a point and 1 doubles the end. The range must be closed.
    pub fn taper(amount: f32, axis: Axis) -> Result<Self> {
        Self::taper_rate(0.0, axis)?.spread(amount)
    }

    /// Tapers by `rate` for each unit of length. The range may be open.
    pub fn taper_rate(rate: f32, axis: Axis) -> Result<Self> {
        let never_pinches =
            |taper: &Self| taper.axis.range().iter().all(|end| end * taper.rate() >= -1.000_001);
        Ok(Self::new(Taper, rate, axis, &[])?
            .with_hull(Hull::STRAIGHT)
            .one_to_one_if(never_pinches)
            .with_kernel(kernel::<Taper, false>))
    }
}

pub(super) const STEP: Description = Description {
    name: "taper",
    amount: Key::new(
        "AMOUNT",
        Form::Length,
        "widen along it: -1 comes to a point, 1 doubles the end",
    )
    .with_slider(-1.0, 2.0, Length::Plain(-0.5)),
    keys: &[AXIS, ORIGIN, RANGE],
    example: "taper:-0.5,range=50%..100%",
    shifts_along_axis: false,
    place: |step| Deformer::taper(step.amount(1.0), step.axis()?),
};

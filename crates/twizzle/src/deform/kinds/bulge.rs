use crate::deform::steps::description::Description;
use crate::deform::steps::key::{AXIS, Form, Key, ORIGIN, RANGE};
use crate::deform::{Axis, Deformer, Length};
use crate::error::Result;

impl Deformer {
    /// Widens the middle of the range by `amount`, along a parabola that leaves both ends as they
    /// are. It is the simplest [`profile`](Self::profile). Below zero it makes a waist.
    pub fn bulge(amount: f32, axis: Axis) -> Result<Self> {
        Self::profile(&[1.0, 2.0, 1.0], axis)?.with_amount(amount)
    }
}

pub(super) const STEP: Description = Description {
    name: "bulge",
    amount: Key::new("AMOUNT", Form::Length, "swell the middle: 1 doubles it, -0.5 is a waist")
        .with_slider(-0.9, 2.0, Length::Plain(0.5)),
    keys: &[AXIS, ORIGIN, RANGE],
    example: "bulge:0.4",
    shifts_along_axis: false,
    place: |step| Deformer::bulge(step.amount(1.0), step.axis()?),
};

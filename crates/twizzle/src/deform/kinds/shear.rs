use crate::deform::bounds::Hull;
use crate::deform::steps::description::Description;
use crate::deform::steps::key::{AXIS, Form, Key, ORIGIN, RANGE, TOWARD};
use crate::deform::{Axis, Deformer, Length};
use crate::error::Result;
use crate::real::Vec3;

crate::formula! {
    struct Shear(site) {
        let zero = site.amount.constant(0.0);
        Vec3::new(site.amount * site.along, zero, zero)
    }
}

impl Deformer {
    /// Slides each cross-section toward the axis's `toward` side, by `distance` more at the end of
    /// the range than at its start. The range must be closed.
    pub fn shear(distance: f32, axis: Axis) -> Result<Self> {
        Self::new(Shear, 0.0, axis, &[])?
            .with_hull(Hull::STRAIGHT)
            .one_to_one_if(|_| true)
            .spread(distance)
    }
}

pub(super) const STEP: Description = Description {
    name: "shear",
    amount: Key::new("DISTANCE", Form::Length, "lean over, with the end shifted this far")
        .with_slider(-100.0, 100.0, Length::Percent(30.0)),
    keys: &[AXIS, TOWARD, ORIGIN, RANGE],
    example: "shear:25%,toward=x",
    shifts_along_axis: false,
    place: |step| {
        let line = step.line()?;
        Deformer::shear(step.amount(line.extent), line.ranged()?)
    },
};

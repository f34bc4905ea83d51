use crate::deform::bounds::{Hull, sag};
use crate::deform::deformer::RangeUse;
use crate::deform::steps::description::Description;
use crate::deform::steps::key::{AXIS, Form, Key, ORIGIN, RANGE};
use crate::deform::{Axis, Deformer, Length};
use crate::error::Result;
use crate::real::{Vec3, smoothstep};

// Lengths scale by a parabola that is 1 at both ends of the range, and widths by its inverse root,
// so the Jacobian's determinant is 1 everywhere.
crate::formula! {
    struct Stretch(site) {
        let [low, high] = site.range;
        let length = high - low;
        let share = (site.along - low) / length;
        let at_origin = -low / length;
        // Measured from the middle, the parabola has tight interval bounds.
        let from_middle = (share - 0.5).abs();
        let longer = site.amount * (from_middle * from_middle * -6.0 + 1.5);
        let root = (longer + 1.0).max(longer.constant(1e-3)).sqrt();
        let wider = -longer / root.mul_add(root, root);
        Vec3::new(site.p.x * wider, site.p.y * wider, site.amount * length * (smoothstep(share) - smoothstep(at_origin)))
    }
}

/// From the second derivatives of the length and of the width, where the middle is flattest.
fn stray(stretch: &Deformer, radius: f32, spacing: f32) -> f32 {
    let [low, high] = stretch.axis.range();
    let amount = stretch.amount.abs();
    let least = (1.0 + 1.5 * stretch.amount).min(1.0);
    let widening = (27.0 * amount * amount / least + 6.0 * amount) / (least * least.sqrt());
    sag(6.0 * amount * (high - low) + radius * widening, spacing / (high - low))
}

impl Deformer {
    /// Makes the range `1 + amount` times as long and keeps every part's volume: the middle thins
    /// as it stretches, and bulges as it squashes. The range must be closed, and `amount` at least
    /// -0.65, near where the middle would be flat.
    pub fn stretch(amount: f32, axis: Axis) -> Result<Self> {
        axis.closed_length()?;
        let mut deformer = Self::new(Stretch, 0.0, axis, &[])?
            .with_hull(Hull::Sections { stray, is_linear: false })
            .using_range(RangeUse::Closed)
            .one_to_one_if(|_| true);
        deformer.least_amount = (-0.65, "at least -0.65, or the middle would be squashed flat");
        deformer.set_amount(amount).map(|()| deformer)
    }
}

pub(super) const STEP: Description = Description {
    name: "stretch",
    amount: Key::new(
        "AMOUNT",
        Form::Length,
        "lengthen and keep the volume: 0.5 is half as long again",
    )
    .with_slider(-0.6, 2.0, Length::Plain(0.3)),
    keys: &[AXIS, ORIGIN, RANGE],
    example: "stretch:0.3",
    shifts_along_axis: true,
    place: |step| Deformer::stretch(step.amount(1.0), step.axis()?),
};

use nalgebra::Vector3;

use super::wave::sine;
use crate::Bounds;
use crate::deform::bounds::{Hull, extent, swept};
use crate::deform::deformer::RangeUse;
use crate::deform::detail::Tip;
use crate::deform::steps::description::Description;
use crate::deform::steps::key::{AXIS, Form, Key, ORIGIN, PHASE, WAVELENGTH};
use crate::deform::{Axis, Deformer, Length};
use crate::error::{Result, require_positive};
use crate::real::{Interval, Real, Vec3};

/// Two rings from the model's middle to its edge.
const USUAL_WAVELENGTH: Length = Length::Percent(25.0);

crate::formula! {
    struct Ripple(site, frequency, phase) {
        let Vec3 { x, y, .. } = site.p;
        let zero = phase.constant(0.0);
        Vec3::new(zero, zero, site.amount * sine(x.mul_add(x, y * y).sqrt(), frequency, phase))
    }
}

fn image(ripple: &Deformer, bounds: Bounds) -> Bounds {
    let axis = ripple.axis;
    let [x, y] = [axis.toward(), axis.direction().cross(&axis.toward())]
        .map(|side| extent(bounds, ripple, side).abs());
    let [frequency, phase] =
        [0, 1].map(|parameter| Interval::exactly(ripple.parameters[parameter]));
    swept(bounds, axis.direction(), sine((x * x + y * y).sqrt(), frequency, phase) * ripple.amount)
}

impl Deformer {
    /// Like [`wave`](Self::wave), but in rings that spread from the axis and swing along it, as on
    /// a pond. The range plays no part.
    pub fn ripple(amplitude: f32, wavelength: f32, phase: f32, axis: Axis) -> Result<Self> {
        require_positive("the wavelength", &[wavelength])?;
        let ripple =
            Self::new(Ripple, amplitude, axis.with_range(..)?, &[wavelength.recip(), phase])?;
        Ok(ripple
            .with_hull(Hull::Box(image))
            .using_range(RangeUse::Fixed)
            .one_to_one_if(|_| true)
            .with_detail(1.0, Tip::OnAxis))
    }
}

pub(super) const STEP: Description = Description {
    name: "ripple",
    amount: Key::new("HEIGHT", Form::Length, "a sine in rings round the axis, like a pond")
        .with_slider(0.0, 20.0, Length::Percent(3.0)),
    keys: &[AXIS, ORIGIN, WAVELENGTH.with_slider(5.0, 200.0, USUAL_WAVELENGTH), PHASE],
    example: "ripple:2%,wavelength=20%",
    shifts_along_axis: true,
    place: |step| {
        // Rings spread over a model's broad side.
        let size = step.bounds.size();
        let up = step.model.up.axis();
        let flattest = if size.min() < size[up] / 2.0 { size.imin() } else { up };
        let axis = step.line_along(Vector3::ith(flattest, 1.0).into())?.endless();
        let whole = step.longest_side();
        let wavelength = step.length(&WAVELENGTH, USUAL_WAVELENGTH, whole);
        Deformer::ripple(step.amount(whole), wavelength, step.radians(&PHASE), axis)
    },
};

use crate::deform::detail::Tip;
use crate::deform::steps::description::Description;
use crate::deform::steps::key::{Form, Key, ORIGIN, RADIUS};
use crate::deform::{Axis, Deformer, Length};
use crate::error::{Result, require_positive};

/// Within this share of the radius, space is only scaled, since the centre has no way out.
const CORE: f32 = 0.02;

const USUAL_RADIUS: Length = Length::Percent(50.0);

crate::formula! {
    struct Spherify(site, radius) {
        let [x, y, z] = [site.p.x.abs(), site.p.y.abs(), site.p.z.abs()];
        let distance = x.mul_add(x, y.mul_add(y, z * z)).sqrt().max(radius * CORE);
        site.p * (site.amount * (radius / distance - 1.0))
    }
}

impl Deformer {
    /// Moves each point a share of the way to a sphere: at 1 it lies on it. The `radius` is a
    /// [parameter](Self::set_parameter).
    pub fn spherify(amount: f32, center: impl Into<[f32; 3]>, radius: f32) -> Result<Self> {
        require_positive("the radius", &[radius])?;
        let spherify = Self::new(Spherify, amount, Axis::Z.with_origin(center)?, &[radius])?;
        Ok(spherify.with_detail(0.0, Tip::AtOrigin))
    }
}

pub(super) const STEP: Description =
    Description {
        name: "spherify",
        amount: Key::new("AMOUNT", Form::Length, "round it off: at 1 it lies on a sphere")
            .with_slider(-0.5, 1.0, Length::Plain(0.6)),
        keys: &[ORIGIN, RADIUS.with_slider(5.0, 100.0, USUAL_RADIUS)],
        example: "spherify:0.7,radius=60%",
        shifts_along_axis: true,
        place: |step| {
            let center = step.place(&ORIGIN, step.bounds.center().into());
            let radius = step.length(&RADIUS, USUAL_RADIUS, step.longest_side());
            Deformer::spherify(step.amount(1.0), center, radius)
        },
    };

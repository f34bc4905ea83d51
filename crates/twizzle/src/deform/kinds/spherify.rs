use crate::Bounds;
use crate::deform::bounds::Hull;
use crate::deform::detail::Tip;
use crate::deform::steps::description::Description;
use crate::deform::steps::key::{Form, Key, ORIGIN, RADIUS};
use crate::deform::{Axis, Deformer, Length};
use crate::error::{Result, require_positive};
use crate::real::{Interval, Real};

/// Within this share of the radius, space is only scaled, since the centre has no way out.
const CORE: f32 = 0.02;

const USUAL_RADIUS: Length = Length::Percent(50.0);

crate::formula! {
    struct Spherify(site, radius) {
        let distance = site.p.dot(site.p).sqrt().max(radius * CORE);
        site.p * (site.amount * (radius / distance - 1.0))
    }
}

/// Each point ends between where it was and a place on the sphere that is in its own direction.
fn image(spherify: &Deformer, bounds: Bounds) -> Bounds {
    let [radius, amount] = [spherify.parameters[0], spherify.amount];
    let center = spherify.axis.origin();
    let sides = [0, 1, 2].map(|axis| Interval {
        low: bounds.min[axis] - center[axis],
        high: bounds.max[axis] - center[axis],
    });
    let [x, y, z] = sides.map(Real::abs);
    let distance = (x * x + y * y + z * z).sqrt().max(Interval::exactly(radius * CORE));
    let mut image = bounds;
    for (axis, side) in sides.into_iter().enumerate() {
        let direction = (side / distance).max(Interval::exactly(-1.0)).min(Interval::exactly(1.0));
        let Interval { low, high } =
            side * (1.0 - amount) + direction * (radius * amount) + center[axis];
        image.min[axis] = low;
        image.max[axis] = high;
    }
    image
}

impl Deformer {
    /// Moves each point a share of the way to a sphere: at 1 it lies on it. The `radius` is a
    /// [parameter](Self::set_parameter).
    pub fn spherify(amount: f32, center: impl Into<[f32; 3]>, radius: f32) -> Result<Self> {
        require_positive("the radius", &[radius])?;
        let spherify = Self::new(Spherify, amount, Axis::Z.with_origin(center)?, &[radius])?;
        Ok(spherify.with_hull(Hull::Box(image)).with_detail(0.0, Tip::AtOrigin))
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

use super::{Axis, Deformer};
use crate::error::Result;
use crate::real::Vec3;

crate::formula! {
    struct Taper(site) {
        let growth = site.amount * site.along;
        Vec3::new(site.p.x * growth, site.p.y * growth, growth.constant(0.0))
    }
}

impl Deformer {
    /// Scales each cross-section, by `amount` more at the end of the range than at its start.
    /// With the origin at the start, -1 comes to a point and 1 doubles the end. The range must be closed.
    pub fn taper(amount: f32, axis: Axis) -> Result<Self> {
        Self::spread(Taper, amount, axis)
    }

    /// Tapers by `rate` for each unit of length. The range may be open.
    pub fn taper_rate(rate: f32, axis: Axis) -> Result<Self> {
        Self::new(Taper, rate, axis, &[])
    }
}

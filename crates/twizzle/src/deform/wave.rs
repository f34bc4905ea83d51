use super::{Axis, Deformer};
use crate::error::{Result, require_positive};
use crate::real::{Real, TURNS_PER_RADIAN, Vec3};

crate::formula! {
    struct Wave(site, frequency, phase) {
        let zero = phase.constant(0.0);
        Vec3::new(site.amount * sine(site.along, frequency, phase), zero, zero)
    }
}

crate::formula! {
    struct Ripple(site, frequency, phase) {
        let (Vec3 { x, y, .. }, zero) = (site.p, phase.constant(0.0));
        Vec3::new(zero, zero, site.amount * sine(x.mul_add(x, y * y).sqrt(), frequency, phase))
    }
}

#[inline(always)]
fn sine<T: Real>(distance: T, frequency: T, phase: T) -> T {
    distance.mul_add(frequency, -(phase * TURNS_PER_RADIAN)).sin_versine_turns().0
}

impl Deformer {
    /// A sine wave that runs along the axis and swings toward its `toward` side, like a flag.
    /// Raising `phase`, in radians, makes it travel. Its [parameters](Self::set_parameter) are
    /// `frequency`, which is `1 / wavelength`, and `phase`.
    pub fn wave(amplitude: f32, wavelength: f32, phase: f32, axis: Axis) -> Result<Self> {
        require_positive("the wavelength", &[wavelength])?;
        Self::new(Wave, amplitude, axis, &[wavelength.recip(), phase])
    }

    /// Like [`wave`](Self::wave), but in rings that spread from the axis and swing along it, as on
    /// a pond. The range plays no part.
    pub fn ripple(amplitude: f32, wavelength: f32, phase: f32, axis: Axis) -> Result<Self> {
        require_positive("the wavelength", &[wavelength])?;
        Self::new(Ripple, amplitude, axis.with_range(..)?, &[wavelength.recip(), phase])
    }
}

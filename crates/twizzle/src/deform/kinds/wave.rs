use crate::Bounds;
use crate::deform::bounds::{Hull, extent, swept};
use crate::deform::detail::Tip;
use crate::deform::steps::description::Description;
use crate::deform::steps::key::{AXIS, Form, Key, ORIGIN, PHASE, RANGE, TOWARD, WAVELENGTH};
use crate::deform::{Axis, Deformer, Length};
use crate::error::{Result, require_positive};
use crate::real::{Interval, Real, TURNS_PER_RADIAN, Vec3};

/// Two waves along the model.
const USUAL_WAVELENGTH: Length = Length::Percent(50.0);

crate::formula! {
    struct Wave(site, frequency, phase) {
        let zero = phase.constant(0.0);
        Vec3::new(site.amount * sine(site.along, frequency, phase), zero, zero)
    }
}

pub(super) fn sine<T: Real>(distance: T, frequency: T, phase: T) -> T {
    distance.mul_add(frequency, -(phase * TURNS_PER_RADIAN)).sin_versine_turns().0
}

fn image(wave: &Deformer, bounds: Bounds) -> Bounds {
    let [low, high] = wave.axis.range().map(Interval::exactly);
    let [frequency, phase] = [0, 1].map(|parameter| Interval::exactly(wave.parameters[parameter]));
    let along = extent(bounds, wave, wave.axis.direction()).max(low).min(high);
    swept(bounds, wave.axis.toward(), sine(along, frequency, phase) * wave.amount)
}

impl Deformer {
    /// A sine wave that runs along the axis and swings toward its `toward` side, like a flag.
    /// Raising `phase`, in radians, makes it travel. Its [parameters](Self::set_parameter) are
    /// `frequency`, which is `1 / wavelength`, and `phase`.
    pub fn wave(amplitude: f32, wavelength: f32, phase: f32, axis: Axis) -> Result<Self> {
        require_positive("the wavelength", &[wavelength])?;
        Ok(Self::new(Wave, amplitude, axis, &[wavelength.recip(), phase])?
            .with_hull(Hull::Box(image))
            .one_to_one_if(|_| true)
            .with_detail(1.0, Tip::Nowhere))
    }
}

pub(super) const STEP: Description = Description {
    name: "wave",
    amount: Key::new("HEIGHT", Form::Length, "a sine along the axis, like a flag").with_slider(
        0.0,
        20.0,
        Length::Percent(3.0),
    ),
    keys: &[
        AXIS,
        TOWARD,
        ORIGIN,
        RANGE,
        WAVELENGTH.with_slider(5.0, 200.0, USUAL_WAVELENGTH),
        PHASE,
    ],
    example: "wave:5%,wavelength=40%",
    shifts_along_axis: false,
    place: |step| {
        let line = step.line()?;
        let wavelength = step.length(&WAVELENGTH, USUAL_WAVELENGTH, line.extent);
        let axis = line.ranged()?;
        Deformer::wave(step.amount(line.extent), wavelength, step.radians(&PHASE), axis)
    },
};

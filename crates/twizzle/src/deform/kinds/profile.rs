use crate::deform::bounds::{Hull, sag};
use crate::deform::curve::monotone_cubic;
use crate::deform::deformer::RangeUse;
use crate::deform::detail::Tip;
use crate::deform::steps::description::Description;
use crate::deform::steps::key::{AXIS, Form, Key, ORIGIN, RANGE, SCALES};
use crate::deform::{Axis, Deformer, Length};
use crate::error::{Result, require_each, require_length, require_of};
use crate::real::Vec3;

const VASE: [f64; 4] = [0.8, 1.3, 0.6, 0.9];

// Each row of the table is the cubic from one scale to the next.
crate::formula! {
    struct Profile(site, spans) {
        let [low, high] = site.range;
        let place = (site.along - low) * (spans / (high - low));
        let span = place.floor().min(spans - 1.0);
        // It is never outside these limits, but intervals would not know that.
        let t = (place - span).max(span.constant(-1e-3)).min(span.constant(1.001));
        let [a, b, c, d] = site.look_up_row(span);
        let growth = (d.mul_add(t, c).mul_add(t, b).mul_add(t, a) - 1.0) * site.amount;
        Vec3::new(site.p.x * growth, site.p.y * growth, growth.constant(0.0))
    }
}

impl Deformer {
    /// Scales each cross-section smoothly through two or more values, which are evenly spaced over
    /// the range. It never overshoots them. The range must be closed, and the amount starts at 1.
    pub fn profile(scales: &[f32], axis: Axis) -> Result<Self> {
        require_of(&scales.len(), scales.len() >= 2, "the number of scales", "at least 2")?;
        let spans = scales.len() - 1;
        let waves = 0.5 * spans as f32 / axis.closed_length()?;
        let mut profile = Self::new(Profile, 1.0, axis, &[spans as f32])?
            .with_table(&vec![0.0; 4 * spans])?
            .with_hull(Hull::Sections { stray, is_linear: true })
            .using_range(RangeUse::Closed)
            .one_to_one_if(never_pinches)
            .with_detail(waves, Tip::Nowhere);
        profile.set_profile(scales).map(|()| profile)
    }

    /// Changes a [`profile`](Self::profile)'s scales, but not how many there are.
    pub fn set_profile(&mut self, scales: &[f32]) -> Result<()> {
        self.require_formula(<Profile as crate::deform::Formula>::NAME)?;
        require_length("scales", self.table.len() / 4 + 1, scales.len())?;
        require_scales(scales)?;
        for (span, row) in self.table.as_chunks_mut().0.iter_mut().enumerate() {
            *row = monotone_cubic(scales, span);
        }
        Ok(())
    }
}

fn stray(profile: &Deformer, radius: f32, spacing: f32) -> f32 {
    let rows = profile.table.as_chunks().0;
    let curviest =
        rows.iter().fold(0_f32, |most, &[_, _, c, d]| most.max(c.abs()).max((c + 3.0 * d).abs()));
    let [low, high] = profile.axis.range();
    sag(2.0 * curviest * profile.amount.abs() * radius, spacing * rows.len() as f32 / (high - low))
}

fn never_pinches(profile: &Deformer) -> bool {
    let is_wide = |scale: f32| (scale - 1.0) * profile.amount > -1.0;
    profile.table.as_chunks().0.iter().all(|&[a, b, c, d]| is_wide(a) && is_wide(a + b + c + d))
}

pub(super) fn require_scales(scales: &[f32]) -> Result<()> {
    require_each("each scale", scales, "from 0 to a million", |scale| (0.0..=1e6).contains(&scale))
}

pub(super) const STEP: Description = Description {
    name: "profile",
    amount: Key::new(
        "AMOUNT",
        Form::Length,
        "scale the cross-sections through a list, as for a vase",
    )
    .with_slider(0.0, 2.0, Length::Plain(1.0)),
    keys: &[SCALES, AXIS, ORIGIN, RANGE],
    example: "profile:1,scales=1/1.5/0.6/0.9",
    shifts_along_axis: false,
    place: |step| {
        Deformer::profile(&step.list(&SCALES, &VASE), step.axis()?)?.with_amount(step.amount(1.0))
    },
};

//! What refinement and bounds must know of a deformer, and cannot find by sampling it.

use nalgebra::Vector3;

use super::Deformer;
use super::bounds::Hull;

#[derive(Clone, Copy, Default)]
pub(crate) struct Detail {
    /// The finest waves in a unit of length or, if it has a `frequency`, in one wavelength.
    pub(super) waves: f32,
    pub(super) tip: Tip,
    pub(super) hull: Option<Hull>,
    /// Whether the formula, with the deformer's numbers, surely takes no two points to one place.
    pub(super) is_one_to_one: Option<fn(&Deformer) -> bool>,
}

/// Where a formula comes to a point.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Tip {
    #[default]
    Nowhere,
    OnAxis,
    AtOrigin,
}

/// A point or a line at which a step can have a feature smaller than any grid of probes.
pub(crate) struct Focus {
    pub center: Vector3<f32>,
    /// The direction of the line that it is, or zero if it is a point.
    pub direction: Vector3<f32>,
}

impl Deformer {
    pub(super) fn with_detail(mut self, waves: f32, tip: Tip) -> Self {
        self.detail = Detail { waves, tip, ..self.detail };
        self
    }

    pub(super) fn with_hull(mut self, hull: Hull) -> Self {
        self.detail.hull = Some(hull);
        self
    }

    /// The amount that its formula is given.
    pub(super) fn rate(&self) -> f32 {
        self.amount * self.amount_scale
    }

    pub(super) fn one_to_one_if(mut self, holds: fn(&Self) -> bool) -> Self {
        self.detail.is_one_to_one = Some(holds);
        self
    }

    /// Whether it surely takes no two points to one place, but for an end that comes to a point.
    pub(crate) fn is_one_to_one(&self) -> bool {
        let is_plain = self.falloff.is_none() && self.weights.is_none() && !self.is_beside_previous;
        self.amount == 0.0
            || (is_plain && self.detail.is_one_to_one.is_some_and(|holds| holds(self)))
    }

    /// The length of its finest wave, which is infinite if it has none.
    pub(crate) fn wavelength(&self) -> f32 {
        (self.detail.waves * self.parameter("frequency").unwrap_or(1.0)).abs().recip()
    }

    /// A falloff's centre, and the formula's tip.
    pub(crate) fn foci(&self) -> [Option<Focus>; 2] {
        let zero = Vector3::zeros();
        let tip = self.detail.tip;
        let direction = if tip == Tip::OnAxis { self.axis.direction() } else { zero };
        [
            self.falloff.map(|falloff| Focus { center: falloff.center.into(), direction: zero }),
            (tip != Tip::Nowhere).then_some(Focus { center: self.axis.origin().coords, direction }),
        ]
    }

    /// The same deformer in coordinates whose zero is at `origin`.
    pub(crate) fn seen_from(&self, origin: Vector3<f32>) -> Self {
        let mut moved = self.clone();
        moved.axis = self.axis.with_origin(self.axis.origin() - origin).unwrap_or(self.axis);
        if let Some(falloff) = &mut moved.falloff {
            falloff.center = (Vector3::from(falloff.center) - origin).into();
        }
        moved.update_header();
        moved
    }
}

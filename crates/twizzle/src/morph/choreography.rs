use std::time::Duration;

use super::Motion;
use crate::error::{Result, require, require_finite, require_of};
use crate::matching::Quality;

/// How a [`Sequence`](super::Sequence) of point morphs, or a `SolidSequence`, is made and timed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub struct Choreography {
    /// How many points every shape of a point morph becomes. Default: 100,000.
    pub points: usize,
    /// Cells along the longest side of every shape of a solid morph, from 16 to 512. Default: 160.
    pub resolution: usize,
    /// How far to turn each shape about its up axis, in radians, anticlockwise from above. Among
    /// fitted shapes, a model that is given none takes the quarter turn that clearly suits the
    /// shape before it, if there is one. Default: none given.
    pub turns: Vec<Option<f32>>,
    /// The seed for sampling and matching. Default: 0.
    pub seed: u64,
    /// How well to match, or `None` to pair a point morph's points at random. Default: balanced.
    pub matching: Option<Quality>,
    /// Whether to bring every shape upright into the sphere of radius 1. Default: yes.
    pub fit: bool,
    /// Whether fitted shapes take the first one's size instead, if that is a model. Default: no.
    pub keep_size: bool,
    /// Whether to give each shape that has no colours a gradient of its own. Default: yes.
    pub paint: bool,
    /// How the points travel. A solid morph takes only its easing. Default: [`Motion::FLUID`].
    pub motion: Motion,
    /// How long each morph takes. Default: 2 seconds.
    pub travel: Duration,
    /// How long each shape rests. Default: 1 second.
    pub hold: Duration,
    /// Whether the last shape morphs back into the first. Default: yes.
    pub looping: bool,
}

impl Default for Choreography {
    fn default() -> Self {
        Self {
            points: 100_000,
            resolution: 160,
            turns: Vec::new(),
            seed: 0,
            matching: Some(Quality::Balanced),
            fit: true,
            keep_size: false,
            paint: true,
            motion: Motion::FLUID,
            travel: Duration::from_secs(2),
            hold: Duration::from_secs(1),
            looping: true,
        }
    }
}

impl Choreography {
    /// Sets [`points`](Self::points).
    #[must_use]
    pub fn with_points(self, points: usize) -> Self {
        Self { points, ..self }
    }

    /// Sets [`resolution`](Self::resolution).
    #[must_use]
    pub fn with_resolution(self, resolution: usize) -> Self {
        Self { resolution, ..self }
    }

    /// Sets [`turns`](Self::turns).
    #[must_use]
    pub fn with_turns(self, turns: impl Into<Vec<Option<f32>>>) -> Self {
        Self { turns: turns.into(), ..self }
    }

    /// Sets [`seed`](Self::seed).
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets [`matching`](Self::matching).
    #[must_use]
    pub fn with_matching(self, matching: Option<Quality>) -> Self {
        Self { matching, ..self }
    }

    /// Sets [`fit`](Self::fit).
    #[must_use]
    pub fn with_fit(self, fit: bool) -> Self {
        Self { fit, ..self }
    }

    /// Sets [`paint`](Self::paint).
    #[must_use]
    pub fn with_paint(self, paint: bool) -> Self {
        Self { paint, ..self }
    }

    /// Sets [`looping`](Self::looping).
    #[must_use]
    pub fn with_looping(self, looping: bool) -> Self {
        Self { looping, ..self }
    }

    /// Sets [`motion`](Self::motion).
    #[must_use]
    pub fn with_motion(self, motion: Motion) -> Self {
        Self { motion, ..self }
    }

    /// Sets [`travel`](Self::travel) and [`hold`](Self::hold).
    #[must_use]
    pub fn with_timing(self, travel: Duration, hold: Duration) -> Self {
        Self { travel, hold, ..self }
    }

    /// Checks it for a sequence of this many shapes.
    pub(crate) fn check(&self, shapes: usize) -> Result<()> {
        require_of(&shapes, shapes >= 2, "the number of shapes", "at least 2")?;
        require(!self.travel.is_zero(), "a morph's duration", "above zero")?;
        let whole = self
            .travel
            .checked_add(self.hold)
            .and_then(|each| each.checked_mul(shapes.try_into().ok()?));
        require(whole.is_some(), "the sequence's duration", "finite")?;
        require_of(
            &self.turns.len(),
            self.turns.len() <= shapes,
            "the number of turns",
            "at most that of the shapes",
        )?;
        require_finite("a turn", &Vec::from_iter(self.turns.iter().flatten().copied()))?;
        self.motion.check()
    }

    /// From one shape's arrival to the next one's.
    pub(crate) fn period(&self) -> Duration {
        self.hold + self.travel
    }

    /// How long this many morphs take, with their rests.
    pub(crate) fn duration(&self, morphs: usize) -> Duration {
        self.period() * morphs as u32 + if self.looping { Duration::ZERO } else { self.hold }
    }

    /// Which of this many morphs is playing at `time`, and the share of its time that has passed.
    pub(crate) fn moment(&self, time: Duration, morphs: usize) -> (usize, f32) {
        let turn = time.as_nanos() / self.period().as_nanos();
        if turn >= morphs as u128 && !self.looping {
            return (morphs - 1, 1.0);
        }
        let travelled =
            (time.as_nanos() % self.period().as_nanos()).saturating_sub(self.hold.as_nanos());
        (
            (turn % morphs as u128) as usize,
            (travelled as f64 / self.travel.as_nanos() as f64) as f32,
        )
    }

    /// The time at a share of the duration. Only the share's fraction counts.
    pub(crate) fn time_of(&self, phase: f64, morphs: usize) -> Duration {
        let seconds = self.duration(morphs).as_secs_f64() * phase.rem_euclid(1.0);
        Duration::try_from_secs_f64(seconds).unwrap_or_default()
    }
}

use std::time::Duration;

use super::Motion;
use crate::matching::Quality;

/// How a [`Sequence`](super::Sequence) is made and timed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choreography {
    /// How many points every shape becomes. Default: 100,000.
    pub points: usize,
    /// The seed for sampling and matching. Default: 0.
    pub seed: u64,
    /// How well to match, or `None` to pair points at random. Default: balanced.
    pub matching: Option<Quality>,
    /// Whether to bring every shape upright into the sphere of radius 1. Default: yes.
    pub fit: bool,
    /// Whether to give each shape that has no colours a gradient of its own. Default: yes.
    pub paint: bool,
    /// How the points travel. Default: [`Motion::FLUID`].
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
            seed: 0,
            matching: Some(Quality::Balanced),
            fit: true,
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
}

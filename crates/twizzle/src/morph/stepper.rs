use std::time::Duration;

use super::Morph;
use crate::error::{Result, require};

/// Plays a [`Morph`] in equal steps, by elapsed time, or both.
///
/// It counts whole steps and nanoseconds and works `t` out afresh, so it never overshoots.
///
/// ```
/// use twizzle::{Mesh, Morph, Stepper};
///
/// let morph = Morph::new(Mesh::cloud(vec![[0.0; 3]])?, Mesh::cloud(vec![[4.0, 0.0, 0.0]])?)?;
/// let mut stepper = Stepper::new(morph, 4)?;
/// let mut positions = [[0.0; 3]];
/// stepper.step();
/// stepper.positions(&mut positions)?;
/// assert_eq!(positions, [[1.0, 0.0, 0.0]]);
/// # Ok::<(), twizzle::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Stepper {
    morph: Morph,
    steps: u32,
    duration: Duration,
    steps_taken: u32,
    elapsed: Duration,
}

impl Stepper {
    /// Starts a morph of `steps` steps. By the clock, a step takes a sixtieth of a second.
    pub fn new(morph: Morph, steps: u32) -> Result<Self> {
        require(steps > 0, "the step count", "at least 1")?;
        let duration = Duration::from_secs(steps.into()) / 60;
        Ok(Self { morph, steps, duration, steps_taken: 0, elapsed: Duration::ZERO })
    }

    /// Sets how long the whole morph takes by the clock.
    pub fn with_duration(self, duration: Duration) -> Result<Self> {
        require(!duration.is_zero(), "the duration", "above zero")?;
        Ok(Self { duration, ..self })
    }

    /// The morph being played.
    pub fn morph(&self) -> &Morph {
        &self.morph
    }

    /// Moves on by one step.
    pub fn step(&mut self) {
        self.steps_taken = self.steps_taken.saturating_add(1);
    }

    /// Moves on by some time.
    pub fn advance(&mut self, elapsed: Duration) {
        self.elapsed = self.elapsed.saturating_add(elapsed);
    }

    /// Goes back to the start.
    pub fn restart(&mut self) {
        (self.steps_taken, self.elapsed) = (0, Duration::ZERO);
    }

    /// Whether the points have arrived.
    pub fn is_done(&self) -> bool {
        self.progress(0) >= 1.0
    }

    /// How far along the morph is, from 0 to 1.
    pub fn t(&self) -> f32 {
        self.t_ahead(0)
    }

    /// What [`t`](Self::t) will be after this many more steps or, if negative, what it was.
    pub fn t_ahead(&self, steps: i32) -> f32 {
        self.progress(steps).clamp(0.0, 1.0) as f32
    }

    /// Writes where every point is now.
    pub fn positions(&self, out: &mut [[f32; 3]]) -> Result<()> {
        self.trail_positions(0, out)
    }

    /// Writes where every point is at [`t_ahead(steps)`](Self::t_ahead). The classic trail is
    /// two and four steps ahead.
    pub fn trail_positions(&self, steps: i32, out: &mut [[f32; 3]]) -> Result<()> {
        self.morph.positions_at(self.t_ahead(steps), out)
    }

    fn progress(&self, steps_ahead: i32) -> f64 {
        let steps = f64::from(self.steps_taken) + f64::from(steps_ahead);
        steps / f64::from(self.steps) + self.elapsed.div_duration_f64(self.duration)
    }
}

use std::time::Duration;

use super::{Morph, Sequence};
use crate::error::{Result, require_of};

/// Plays a [`Sequence`] by the clock, and lets a new shape be chosen at any moment.
#[derive(Clone, Debug)]
pub struct Player {
    sequence: Sequence,
    /// In the sequence or, during a detour, in that.
    time: Duration,
    /// A morph off the sequence's own way, and the shape that it leads to.
    detour: Option<(Morph, usize)>,
    cycling: bool,
}

impl Player {
    /// Starts at the beginning, and goes on by itself.
    pub fn new(sequence: Sequence) -> Self {
        Self { sequence, time: Duration::ZERO, detour: None, cycling: true }
    }

    /// What is being played.
    pub fn sequence(&self) -> &Sequence {
        &self.sequence
    }

    /// Whether to leave each shape after its rest. If not, a morph under way still ends.
    pub fn set_cycling(&mut self, cycling: bool) {
        self.cycling = cycling;
    }

    /// Lets time pass.
    pub fn advance(&mut self, mut elapsed: Duration) {
        let (travel, period) = (self.sequence.plan.travel, self.sequence.period());
        if let Some((_, shape)) = self.detour {
            let left = travel - self.time;
            if elapsed < left {
                return self.time += elapsed;
            }
            (self.time, self.detour, elapsed) = (period * shape as u32, None, elapsed - left);
        }
        if !self.cycling {
            let t = self.now().1;
            let left = if t > 0.0 {
                period.as_nanos() - self.time.as_nanos() % period.as_nanos()
            } else {
                0
            };
            elapsed = elapsed.min(Duration::from_nanos(left.try_into().unwrap_or(u64::MAX)));
        }
        self.time = self.time.saturating_add(elapsed);
    }

    /// Heads for the shape with this number. No point jumps, and none changes speed abruptly.
    pub fn go_to(&mut self, shape: usize) -> Result<()> {
        let goal = self.sequence.shapes().nth(shape);
        require_of(&shape, goal.is_some(), "the shape's number", "below the number of shapes")?;
        let (morph, t) = self.now();
        let heading = if t > 0.0 || self.detour.is_some() { morph.end() } else { morph.start() };
        if let Some(goal) = goal.filter(|goal| !std::sync::Arc::ptr_eq(goal, heading)) {
            (self.detour, self.time) =
                (Some((morph.redirect(t, goal.clone(), 1.0)?, shape)), Duration::ZERO);
        }
        Ok(())
    }

    /// The morph that is playing, and its `t`.
    pub fn now(&self) -> (&Morph, f32) {
        match &self.detour {
            Some((morph, _)) => (morph, self.time.div_duration_f32(self.sequence.plan.travel)),
            None => self.sequence.at(self.time),
        }
    }
}

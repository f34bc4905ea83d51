use std::time::Duration;

use super::{Morph, Sequence};
use crate::error::{Result, require_of};

/// Plays a [`Sequence`] by the clock, and lets a new shape be chosen at any moment.
///
/// ```
/// use std::time::Duration;
/// use twizzle::{Choreography, Sequence, morph::Player, shapes};
///
/// let shapes = [shapes::sphere(1.0, 16, 8)?.into(), shapes::torus(3.0, 1.0, 16, 8)?.into()];
/// let mut player = Player::new(Sequence::new(&shapes, &Choreography::default().with_points(200))?);
/// player.go_to(1)?; // when a key is pressed
/// player.advance(Duration::from_millis(16)); // every frame
/// let (morph, t) = player.now();
/// assert_eq!(morph.cloud_at(t)?.positions().len(), 200);
/// # Ok::<(), twizzle::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Player {
    sequence: Sequence,
    /// The time in the sequence or, while a detour plays, in the detour.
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
        let travel = self.sequence.plan.travel;
        let period = self.sequence.plan.period();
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

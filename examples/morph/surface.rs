//! Any shapes as one surface, prepared while the window stays alive.

use std::time::Duration;

use twizzle::Choreography;
use twizzle::sample::Shape;
use twizzle::solid::SolidSequence;
use twizzle_examples::{Background, Gl, Result};
use twizzle_gl::{MorphRenderer, SolidRenderer, View};

use crate::Performance;

pub struct Surface {
    preparing: Background<SolidSequence>,
    sequence: Option<SolidSequence>,
    renderer: SolidRenderer,
    time: Duration,
    /// From one shape's arrival to the next one's.
    period: Duration,
    /// When to stop, once a shape has been chosen.
    until: Option<Duration>,
}

impl Surface {
    /// With `wait`, this returns only when the sequence is ready.
    pub fn new(gl: &Gl, shapes: Vec<Shape>, plan: Choreography, wait: bool) -> Result<Self> {
        let period = plan.hold + plan.travel;
        let preparing = Background::start(move |progress| {
            Ok(SolidSequence::with_progress(&shapes, &plan, progress)?)
        });
        let renderer = SolidRenderer::new(gl)?;
        let mut surface =
            Self { preparing, sequence: None, renderer, time: Duration::ZERO, period, until: None };
        surface.sequence = surface.preparing.take(wait).transpose()?;
        Ok(surface)
    }

    /// The number of the first arrival, counted over all loops, that has not been left yet.
    fn next_arrival(&self) -> u32 {
        let is_moving =
            self.sequence.as_ref().is_some_and(|sequence| sequence.at(self.time).1 > 0.0);
        self.time.div_duration_f64(self.period) as u32 + u32::from(is_moving)
    }
}

impl Performance for Surface {
    fn advance(&mut self, elapsed: Duration) -> Result {
        if self.sequence.is_none() {
            self.sequence = self.preparing.take(false).transpose()?;
        } else {
            self.time = (self.time + elapsed).min(self.until.unwrap_or(Duration::MAX));
        }
        Ok(())
    }

    /// Only neighbours are matched, so the way to a shape leads through those before it.
    fn choose(&mut self, shape: usize) -> Result {
        let count = self.sequence.as_ref().map_or(0, |sequence| sequence.morphs().len());
        if shape < count {
            let next = self.next_arrival();
            let further = (shape + count - next as usize % count) % count;
            self.until = Some(self.time.max(self.period * (next + further as u32)));
        }
        Ok(())
    }

    fn stop_cycling(&mut self) {
        self.until = self.until.or(Some(self.time.max(self.period * self.next_arrival())));
    }

    fn draw(&mut self, _: &mut MorphRenderer, view: &View) -> Result {
        if let Some((morph, t)) = self.sequence.as_ref().map(|sequence| sequence.at(self.time)) {
            self.renderer.draw(view, morph, t)?;
        }
        Ok(())
    }

    fn status(&self) -> Option<String> {
        self.sequence.is_none().then(|| crate::preparing(self.preparing.progress()))
    }

    fn loop_length(&self) -> Duration {
        self.sequence.as_ref().map_or(Duration::ZERO, SolidSequence::duration)
    }
}

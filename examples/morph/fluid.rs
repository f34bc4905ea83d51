//! Any shapes as points, sampled and matched while the window stays alive.

use std::time::Duration;

use twizzle::morph::{Choreography, Player, Sequence};
use twizzle::sample::Shape;
use twizzle::{Morph, shapes};
use twizzle_examples::{Background, Result};
use twizzle_gl::{MorphRenderer, Style, View};

use crate::Performance;

pub struct Fluid {
    preparing: Background<Sequence>,
    player: Option<Player>,
    /// Drawn meanwhile.
    placeholder: Morph,
    pub style: Style,
}

impl Fluid {
    /// With `wait`, this returns only when the sequence is ready.
    pub fn new(shapes: Vec<Shape>, plan: Choreography, style: Style, wait: bool) -> Result<Self> {
        let preparing = Background::start(move |progress| {
            Ok(Sequence::with_progress(&shapes, &plan, progress)?)
        });
        let placeholder =
            Morph::new(shapes::random_cloud(2000, 1.0, 1)?, shapes::random_cloud(2000, 0.2, 1)?)?;
        let mut fluid = Self { preparing, player: None, placeholder, style };
        fluid.collect(wait).map(|()| fluid)
    }

    fn collect(&mut self, wait: bool) -> Result {
        if let Some(sequence) = self.preparing.take(wait) {
            self.player = Some(Player::new(sequence?));
        }
        Ok(())
    }
}

impl Performance for Fluid {
    fn advance(&mut self, elapsed: Duration) -> Result {
        if let Some(player) = &mut self.player {
            player.advance(elapsed);
        }
        self.collect(false)
    }

    fn choose(&mut self, shape: usize) -> Result {
        let player =
            self.player.as_mut().filter(|player| shape < player.sequence().shapes().count());
        Ok(player.map_or(Ok(()), |player| player.go_to(shape))?)
    }

    fn stop_cycling(&mut self) {
        if let Some(player) = &mut self.player {
            player.set_cycling(false);
        }
    }

    fn switch_look(&mut self) {
        self.style = if self.style == Style::Glow { Style::Solid } else { Style::Glow };
    }

    fn draw(&mut self, renderer: &mut MorphRenderer, view: &View) -> Result {
        Ok(match self.player.as_ref().map(Player::now) {
            Some((morph, t)) => renderer.draw(view, morph, t, self.style),
            None => renderer.draw(view, &self.placeholder, self.preparing.progress(), Style::Glow),
        }?)
    }

    fn status(&self) -> Option<String> {
        self.player.is_none().then(|| crate::preparing(self.preparing.progress()))
    }

    fn loop_length(&self) -> Duration {
        self.player.as_ref().map_or(Duration::ZERO, |player| player.sequence().duration())
    }
}

//! The lesson's morph: shapes of equal size, paired in file order.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use twizzle::formats::{Format, NoCompanions};
use twizzle::{Mesh, Morph, Stepper, shapes};
use twizzle_examples::Result;
use twizzle_gl::{Layer, Look, MorphRenderer, View};

use crate::Performance;

const STEPS: u32 = 200;
const TRAVEL: Duration = Duration::from_nanos(STEPS as u64 * 1_000_000_000 / 60);
const REST: Duration = Duration::from_secs(1);

const OWN_FILES: [&[u8]; 3] = [
    include_bytes!("../../testdata/sphere.txt"),
    include_bytes!("../../testdata/torus.txt"),
    include_bytes!("../../testdata/tube.txt"),
];

/// The files' points, or our own three shapes, and then a random cloud.
pub fn shapes(files: &[PathBuf]) -> Result<Vec<Arc<Mesh>>> {
    let mut shapes: Vec<Arc<Mesh>> = Vec::new();
    for path in files {
        let shape = twizzle_examples::open_model(path)?.to_cloud();
        if let Some(first) = shapes.first() {
            Morph::new(first.clone(), shape.clone())
                .map_err(|_| {
                let count = shape.positions().len();
let wanted = first.positions().len();
                format!("{path:?} has {count} points and the first file has {wanted}: only --classic needs equal counts")
            })?;
        }
        shapes.push(shape.into());
    }
    for bytes in OWN_FILES.iter().filter(|_| files.is_empty()) {
        shapes.push(Format::Txt.read(bytes, &mut NoCompanions)?.model.to_cloud().into());
    }
    shapes.push(shapes::random_cloud(shapes[0].positions().len(), 7.0, 25)?.into());
    Ok(shapes)
}

pub struct Lesson {
    shapes: Vec<Arc<Mesh>>,
    /// The shape that the points are at, or on their way to.
    current: usize,
    stepper: Stepper,
    /// How long until it moves on by itself, if it does.
    next_in: Option<Duration>,
}

impl Lesson {
    pub fn new(shapes: Vec<Arc<Mesh>>, cycle: bool) -> Result<Self> {
        let mut stepper = Stepper::new(Morph::new(shapes[0].clone(), shapes[0].clone())?, 1)?;
        stepper.step();
        Ok(Self { shapes, current: 0, stepper, next_in: cycle.then_some(REST) })
    }
}

impl Performance for Lesson {
    fn stop_cycling(&mut self) {
        self.next_in = None;
    }

    fn draw(&mut self, renderer: &mut MorphRenderer, view: &View) -> Result {
        let trail = [(0, [0.0, 1.0, 1.0]), (2, [0.0, 0.5, 1.0]), (4, [0.0, 0.0, 1.0])];
        let layers = trail.map(|(ahead, tint)| Layer { t: self.stepper.t_ahead(ahead), tint });
        let look = Look::Flat { size: (view.size[0].min(view.size[1]) / 480).max(1) as f32 };
        Ok(renderer.draw_layers(
            view,
            self.stepper.morph(),
            &layers[..if self.stepper.is_done() { 1 } else { 3 }],
            look,
        )?)
    }

    /// Ignored for the current shape, and during a morph.
    fn choose(&mut self, shape: usize) -> Result {
        if shape != self.current && shape < self.shapes.len() && self.stepper.is_done() {
            self.stepper = Stepper::new(
                Morph::new(self.shapes[self.current].clone(), self.shapes[shape].clone())?,
                STEPS,
            )?;
            self.current = shape;
        }
        Ok(())
    }

    fn advance(&mut self, mut elapsed: Duration) -> Result {
        if self.next_in.is_some() && elapsed > self.loop_length() {
            elapsed = self.loop_length()
                + Duration::from_nanos((elapsed.as_nanos() % self.loop_length().as_nanos()) as u64);
        }
        while let Some(wait) = self.next_in.filter(|&wait| wait <= elapsed) {
            self.stepper.advance(wait);
            self.choose((self.current + 1) % self.shapes.len())?;
            (self.next_in, elapsed) = (Some(TRAVEL + REST), elapsed - wait);
        }
        self.next_in = self.next_in.map(|wait| wait - elapsed);
        self.stepper.advance(elapsed);
        Ok(())
    }

    fn loop_length(&self) -> Duration {
        (TRAVEL + REST) * self.shapes.len() as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_ignored_for_the_current_shape_and_during_a_morph() {
        let mut lesson = Lesson::new(shapes(&[]).unwrap(), false).unwrap();
        lesson.choose(0).unwrap();
        assert!(lesson.stepper.is_done());
        lesson.choose(2).unwrap();
        lesson.advance(TRAVEL / 2).unwrap();
        lesson.choose(1).unwrap();
        assert_eq!((lesson.current, lesson.stepper.t()), (2, 0.5));
        lesson.advance(TRAVEL).unwrap();
        assert_eq!(
            lesson.stepper.morph().cloud_at(lesson.stepper.t()).unwrap().positions(),
            lesson.shapes[2].positions()
        );
    }

    #[test]
    fn cycling_does_not_depend_on_the_frame_rate() {
        let after_a_minute = |frames| {
            let mut lesson = Lesson::new(shapes(&[]).unwrap(), true).unwrap();
            for _ in 0..frames {
                lesson.advance(Duration::from_secs(60) / frames).unwrap();
            }
            (lesson.current, lesson.stepper.t())
        };
        assert_eq!(after_a_minute(1), after_a_minute(6000));
    }
}

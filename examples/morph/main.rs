//! Point clouds that morph into each other.

mod lesson;
mod pose;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use lesson::Lesson;
use pose::Pose;
use twizzle_examples::{Demo, KeyCode, Launch, Output, Result};
use twizzle_gl::{Backdrop, Layer, Look, MorphRenderer, View};

/// Point clouds that morph into each other.
#[derive(Parser)]
#[command(name = "morph")]
struct Options {
    /// Point files with equal counts. A random cloud follows them
    files: Vec<PathBuf>,
    /// NeHe's lesson 25: plain points that wait for a key
    #[arg(long)]
    classic: bool,
    #[command(flatten)]
    output: Output,
}

const KEYS: &str = "\
1 to 9           morph to that shape
Down / Up        spin about X
Right / Left     spin about Y
PageUp/PageDown  spin about Z
D / A, W / S     move right and left, up and down
Z / Q            move nearer and away
";

const DIGITS: [KeyCode; 9] = {
    use KeyCode::*;
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9]
};

struct Show {
    classic: bool,
    lesson: Lesson,
    pose: Pose,
    backdrop: Backdrop,
    renderer: MorphRenderer,
}

impl Demo for Show {
    fn advance(&mut self, elapsed: Duration) -> Result {
        self.pose.advance(elapsed);
        self.lesson.advance(elapsed)
    }

    fn draw(&mut self, size: [u32; 2]) -> Result {
        let (stepper, scale) = (&self.lesson.stepper, size[0].min(size[1]) as f32 / 480.0);
        let trail = [(0, [0.0, 1.0, 1.0]), (2, [0.0, 0.5, 1.0]), (4, [0.0, 0.0, 1.0])];
        let layers = trail.map(|(ahead, tint)| Layer { t: stepper.t_ahead(ahead), tint });
        let look = if self.classic {
            Look::Flat { size: scale.round().max(1.0) }
        } else {
            Look::Glow { size: 14.0 * scale }
        };
        self.backdrop.draw(size, [0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 0.0, 1.0]);
        let view = View { camera: self.pose.camera(), size };
        Ok(self.renderer.draw(
            &view,
            stepper.morph(),
            &layers[..if stepper.is_done() { 1 } else { 3 }],
            look,
        )?)
    }

    fn key(&mut self, key: KeyCode, pressed: bool) -> Result {
        self.pose.key(key, pressed);
        if pressed {
            self.lesson.next_in = None;
            DIGITS
                .iter()
                .position(|&digit| digit == key)
                .map_or(Ok(()), |shape| self.lesson.choose(shape))?;
        }
        Ok(())
    }

    fn loop_length(&self) -> Duration {
        self.lesson.loop_length()
    }
}

fn run(Options { files, classic, output }: Options) -> Result {
    let shapes = lesson::shapes(&files)?;
    Launch { name: "morph", size: [640, 480], multisample: false, keys: KEYS, output }.run(
        |gl, interactive| {
            let lesson = Lesson::new(shapes, !(classic && interactive))?;
            Ok(Show {
                classic,
                lesson,
                pose: Pose::new(15.0),
                backdrop: Backdrop::new(gl)?,
                renderer: MorphRenderer::new(gl)?,
            })
        },
    )
}

fn main() -> ExitCode {
    twizzle_examples::exit(run(Options::parse()))
}

//! Any shapes that morph into each other, as a surface or as points.

mod fluid;
mod lesson;
mod pose;
mod surface;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use fluid::Fluid;
use lesson::Lesson;
use pose::Pose;
use surface::Surface;
use twizzle::Up;
use twizzle::morph::Choreography;
use twizzle::sample::Shape;
use twizzle_examples::{Demo, KeyCode, Launch, Output, Result, gallery};
use twizzle_gl::{Backdrop, MorphRenderer, Style, View};

/// Any shapes that morph into each other, as a surface or as points.
#[derive(Parser)]
#[command(name = "morph")]
struct Options {
    /// Models, point lists and pictures, in any mix
    files: Vec<PathBuf>,
    /// Morph as a surface [default: unless a file is a picture or a cloud]
    #[arg(long, conflicts_with_all = ["classic", "points", "solid"])]
    surface: bool,
    /// Morph as this many points
    #[arg(long, value_name = "N", conflicts_with = "classic")]
    points: Option<usize>,
    /// Morph as points, and draw lit discs instead of glowing particles
    #[arg(long, conflicts_with = "classic")]
    solid: bool,
    /// Take +Y as up in every file, also in STLs and point lists
    #[arg(long, conflicts_with = "classic")]
    y_up: bool,
    /// NeHe's lesson 25: files of equal size, paired in order, then a random cloud
    #[arg(long)]
    classic: bool,
    #[command(flatten)]
    output: Output,
}

const KEYS: &str = "\
1 to 9           morph to that shape
L                switch points between glowing and solid
Down / Up        spin about X
Right / Left     spin about Y
PageUp/PageDown  spin about Z
D / A, W / S     move right and left, up and down
Z / Q            move nearer and away
Esc              quit
";

const DIGITS: [KeyCode; 9] = {
    use KeyCode::*;
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9]
};

/// What differs between the lesson and the default.
trait Performance {
    fn advance(&mut self, elapsed: Duration) -> Result;
    fn choose(&mut self, shape: usize) -> Result;
    fn stop_cycling(&mut self);
    fn draw(&mut self, renderer: &mut MorphRenderer, view: &View) -> Result;
    fn loop_length(&self) -> Duration;
    fn switch_look(&mut self) {}
    fn status(&self) -> Option<String> {
        None
    }
}

struct Show {
    performance: Box<dyn Performance>,
    pose: Pose,
    /// The shapes' size beside the lesson's.
    scale: f64,
    background: [[f32; 4]; 2],
    backdrop: Backdrop,
    renderer: MorphRenderer,
}

impl Demo for Show {
    fn advance(&mut self, elapsed: Duration) -> Result {
        self.pose.advance(elapsed);
        self.performance.advance(elapsed)
    }

    fn draw(&mut self, size: [u32; 2]) -> Result {
        self.backdrop.draw(size, self.background[0], self.background[1]);
        self.performance.draw(&mut self.renderer, &View::new(self.pose.camera(self.scale), size))
    }

    fn key(&mut self, key: KeyCode, pressed: bool) -> Result {
        self.pose.key(key, pressed);
        match key {
            _ if !pressed => {}
            KeyCode::KeyL => self.performance.switch_look(),
            _ => {
                self.performance.stop_cycling();
                DIGITS
                    .iter()
                    .position(|&digit| digit == key)
                    .map_or(Ok(()), |shape| self.performance.choose(shape))?;
            }
        }
        Ok(())
    }

    fn status(&self) -> Option<String> {
        self.performance.status()
    }

    fn loop_length(&self) -> Duration {
        self.performance.loop_length()
    }
}

fn preparing(share: f32) -> String {
    format!("preparing, {:.0}%", 100.0 * share)
}

/// One file alone needs a partner.
fn shapes(files: &[PathBuf], up: Option<Up>) -> Result<Vec<Shape>> {
    let mut shapes: Vec<Shape> =
        files.iter().map(|path| twizzle_examples::open_shape(path, up)).collect::<Result<_>>()?;
    match files.len() {
        0 => shapes = gallery::morph_shapes()?,
        1 => shapes.push(gallery::ball()?.into()),
        _ => {}
    }
    Ok(shapes)
}

fn run(Options { files, surface, points, solid, y_up, classic, output }: Options) -> Result {
    let size = if classic { [640, 480] } else { [800, 600] };
    let starts_late = output.time.is_some();
    let shapes = if classic { Vec::new() } else { shapes(&files, y_up.then_some(Up::Y))? };
    let suits_surface = files.is_empty() || shapes.iter().all(Shape::is_mesh);
    let surface = surface || (suits_surface && points.is_none() && !solid && !classic);
    Launch { name: "morph", size, multisample: surface, keys: KEYS, output }.run(
        |gl, interactive| {
            let mut pose = Pose::new(15.0);
            let (performance, scale, background): (Box<dyn Performance>, _, _) = if classic {
                (
                    Box::new(Lesson::new(lesson::shapes(&files)?, !interactive)?),
                    1.0,
                    [[0.0, 0.0, 0.0, 1.0]; 2],
                )
            } else {
                pose.angles = [15.0, -25.0, 0.0].into();
                let plan = Choreography::default()
                    .with_points(points.unwrap_or(twizzle::show::Show::POINTS));
                let wait = starts_late || !interactive;
                let performance: Box<dyn Performance> = if surface {
                    Box::new(Surface::new(gl, shapes, plan, wait)?)
                } else {
                    let style = if solid { Style::Solid } else { Style::Glow };
                    Box::new(Fluid::new(shapes, plan, style, wait)?)
                };
                (performance, 0.2, [[0.05, 0.06, 0.13, 1.0], [0.0, 0.0, 0.02, 1.0]])
            };
            Ok(Show {
                performance,
                pose,
                scale,
                background,
                backdrop: Backdrop::new(gl)?,
                renderer: MorphRenderer::new(gl)?,
            })
        },
    )
}

fn main() -> ExitCode {
    twizzle_examples::exit(run(Options::parse()))
}

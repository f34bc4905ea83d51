//! Morph targets, blended on the GPU.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use twizzle::blend::{Blend, Weights};
use twizzle::show::{Act, Show};
use twizzle::view::{Camera, Orbit};
use twizzle_examples::{Demo, KeyCode, Launch, Output, Result, gallery};
use twizzle_gl::{Backdrop, MeshRenderer, Shot, View};

/// Plays a model's weight clips in turn or, if it has none, each of its morph targets.
#[derive(Parser)]
#[command(name = "blend")]
struct Options {
    /// A glTF with morph targets
    file: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

/// In seconds.
const TARGET_TIME: f64 = 1.5;
const CROSS_FADE: f64 = 0.3;

struct Player {
    blend: Blend,
    /// How long each clip or target plays.
    lengths: Vec<f64>,
    seconds: f64,
    camera: Camera,
    backdrop: Backdrop,
    renderer: MeshRenderer,
}

impl Player {
    /// What is playing, and for how long it has been.
    fn now(&self) -> (usize, f64) {
        let mut turn = 0;
        let mut into = self.seconds % self.lengths.iter().sum::<f64>();
        while turn + 1 < self.lengths.len() && into >= self.lengths[turn] {
            (turn, into) = (turn + 1, into - self.lengths[turn]);
        }
        (turn, into)
    }

    fn weights(&self, turn: usize, into: f64) -> Result<Weights> {
        let mut weights = self.blend.weights();
        match (self.blend.clips().get(turn), self.blend.targets().nth(turn)) {
            (Some(clip), _) => clip.sample(into as f32, &mut weights)?,
            (_, Some(target)) => weights
                .set(target, (std::f64::consts::PI * into / TARGET_TIME).sin().powi(2) as f32)?,
            _ => {}
        }
        Ok(weights)
    }
}

impl Demo for Player {
    fn advance(&mut self, elapsed: Duration) -> Result {
        self.seconds += elapsed.as_secs_f64();
        Ok(())
    }

    fn draw(&mut self, size: [u32; 2]) -> Result {
        let (turn, into) = self.now();
        let before = turn.checked_sub(1).unwrap_or(self.lengths.len() - 1);
        let mut weights = self.weights(before, self.lengths[before])?;
        weights.fade_to(&self.weights(turn, into)?, (into / CROSS_FADE).min(1.0) as f32)?;
        self.renderer.set_weights(&weights)?;
        self.backdrop.draw(size, Shot::BACKGROUND[0], Shot::BACKGROUND[1]);
        Ok(self.renderer.draw(&View::new(self.camera, size), &[])?)
    }

    fn key(&mut self, key: KeyCode, pressed: bool) -> Result {
        if key == KeyCode::Space && pressed {
            self.seconds = self.lengths[..=self.now().0].iter().sum();
        }
        Ok(())
    }

    fn status(&self) -> Option<String> {
        let turn = self.now().0;
        Some(
            self.blend
                .clips()
                .get(turn)
                .map_or_else(|| self.blend.names()[turn].as_str(), |clip| clip.name())
                .to_owned(),
        )
    }

    fn loop_length(&self) -> Duration {
        Duration::from_secs_f64(self.lengths.iter().sum::<f64>().min(600.0))
    }
}

fn run(Options { file, output }: Options) -> Result {
    let mut act = Act::new(
        file.as_deref().map_or_else(|| Ok(gallery::face()?), twizzle_examples::open_model)?,
        Vec::new(),
    )?;
    let blend = act.blend().clone();
    let lengths: Vec<f64> = match (blend.clips(), blend.names().len()) {
        (_, 0) => return Err("the model has no morph targets; `twizzle bake` can add some".into()),
        ([], targets) => vec![TARGET_TIME; targets],
        (clips, _) => clips.iter().map(|clip| f64::from(clip.duration()).max(0.5)).collect(),
    };
    act.clip = Some(0);
    let camera =
        Orbit { yaw: 0.3, pitch: 0.15, zoom: 0.85, ..Show::from(act.clone()).framing()? }.camera();
    let keys = "Space            next clip\nEsc              quit\n";
    Launch { name: "blend", size: [800, 600], multisample: true, keys, output }.run(|gl, _| {
        Ok(Player {
            blend,
            lengths,
            seconds: 0.0,
            camera,
            backdrop: Backdrop::new(gl)?,
            renderer: MeshRenderer::new(gl, act.model())?,
        })
    })
}

fn main() -> ExitCode {
    twizzle_examples::exit(run(Options::parse()))
}

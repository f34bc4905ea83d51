use std::path::PathBuf;
use std::time::Duration;

use twizzle_io::{Timing, frame_path};

use crate::files::Files;
use crate::morphing::MorphOptions;
use crate::values::{finite, seconds};
use crate::{Result, jobs};

/// Morph any shapes into each other, and save an in-between, every frame or an animation
///
/// Meshes morph as a closed surface that a slicer takes. With a picture or a cloud among them they
/// morph as points, unless you give --surface.
#[derive(clap::Args)]
#[command(after_help = "\
Outputs:
  out.stl --time T   one in-between, in any format, at the first input's size
  frame-###.ply      a numbered file for each frame, likewise
  out.glb, out.gltf  an animation that starts and ends on the real models

Examples:
  twizzle morph cow.obj teapot.stl cowpot.stl --time 0.4
  twizzle morph fox.glb duck.glb morph.glb --duration 5
  twizzle morph ball.glb logo.png frame-###.ply --surface --fps 12")]
pub struct Morph {
    /// Two or more models or pictures, and then the file to write
    #[arg(required = true, num_args = 1.., value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Save one in-between, with no easing: 0 is the first shape, 1 the second, 2 any third
    #[arg(long, value_name = "T", allow_negative_numbers = true, value_parser = finite, conflicts_with_all = ["duration", "looping", "hold", "easing", "fps"])]
    time: Option<f32>,
    /// How long the whole takes [default: 2 for each morph, and the holds]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    duration: Option<Duration>,
    /// Numbered files a second
    #[arg(long, default_value_t = Timing::RATE, value_parser = clap::value_parser!(u16).range(1..=1000))]
    fps: u16,
    /// Morph the last shape back into the first
    #[arg(long = "loop")]
    looping: bool,
    #[command(flatten)]
    morph: MorphOptions,
}

impl Morph {
    pub fn run(mut self, files: &mut Files) -> Result {
        if self.files.len() < 3 {
            return Err("expected two or more shapes, and then the file to write".into());
        }
        let output = self.files.pop().unwrap_or_default();
        let mut project = self.morph.project(self.files)?;
        project.morph.looping = self.looping;
        project.shot.duration = self.duration.map(|duration| duration.as_secs_f64());
        project.shot.fps = self.fps;
        project.export.between = self.time;
        project.check_model_path(&output, &crate::terminal::Terminal::new(files))?;
        if frame_path(&output, 0).is_none() {
            files.check_morph_output(&output)?;
        }
        jobs::save_model(project, &output, files)
    }
}

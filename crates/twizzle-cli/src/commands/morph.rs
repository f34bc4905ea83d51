use std::path::{Path, PathBuf};
use std::time::Duration;

use twizzle::formats::Format;
use twizzle::morph::{Choreography, Easing};
use twizzle::sample::Shape;
use twizzle::show::Show;
use twizzle::solid::SolidFrame;
use twizzle::{Model, Up};
use twizzle_io::{Timing, frame_path};

use crate::Result;
use crate::files::Files;
use crate::morphing::MorphOptions;
use crate::terminal::{name, note_leftovers, say, with_progress};
use crate::values::{finite, seconds};

/// Points of a morph that is saved as an animation: each takes up to 216 bytes for each shape.
const ANIMATED_POINTS: usize = 20_000;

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
        let format = twizzle_io::format_of(&output)?;
        let is_numbered = frame_path(&output, 0).is_some();
        let is_animation = self.time.is_none() && !is_numbered;
        if is_animation && !format.holds_flipbooks() {
            return Err(format!(
                "{}: only .glb and .gltf hold an animation; give --time for one in-between, or ### in the name for numbered frames",
                name(&output)
            ).into());
        }
        if !is_numbered {
            files.check_morph_output(&output)?;
        } else if self.time.is_some() {
            return Err(format!(
                "{}: --time saves one file, and this name is for numbered frames",
                name(&output)
            )
            .into());
        }
        let last = self.files.len() - 1;
        if let Some(time) = self.time.filter(|time| !(0.0..=last as f32).contains(time)) {
            return Err(format!("--time must be from 0 to {last}; it is {time}").into());
        }
        let shapes: Vec<Shape> =
            self.files.iter().map(|path| files.open_shape(path)).collect::<Result<_>>()?;
        files.check_output(&output)?;

        let mut plan = Choreography::default().with_looping(self.looping).with_paint(false);
        plan.points = if is_animation { ANIMATED_POINTS } else { plan.points };
        plan = self.morph.plan(plan, shapes.len(), self.duration)?;
        if self.time.is_some() {
            plan.motion.easing = Easing::Linear;
        }
        plan.keep_size = true;
        let own_up = if let Shape::Model(first) = &shapes[0] { first.up } else { Up::Y };
        let up = plan.fit.then_some(match format {
            Format::Stl => Up::Z,
            _ if format.holds_flipbooks() => Up::Y,
            _ => own_up,
        });
        let is_surface = self.morph.is_surface(&shapes, false);
        if format == Format::Stl && !is_surface {
            return Err(
                "an STL cannot hold a morph of points; save a .ply, or give --surface to make the shapes solid"
                    .into(),
            );
        }
        let paths = Vec::from_iter(self.files.iter().map(PathBuf::as_path));
        let show = self.morph.prepare(shapes, &paths, &plan, is_surface)?;
        match self.time {
            Some(time) => {
                let morph = (time as usize).min(last - 1);
                let model =
                    show.in_between(morph, time - morph as f32, &mut SolidFrame::default())?;
                let model = stood(model, up)?;
                if let Some(size) = model.bounds().map(|bounds| bounds.size()) {
                    say(format_args!(
                        "the in-between is {:.3} x {:.3} x {:.3}",
                        size.x, size.y, size.z
                    ));
                }
                files.save(&model, &output)
            }
            None if is_numbered => self.save_frames(&show, up, &output, files),
            None => {
                let book = with_progress("simplifying", |progress| show.flipbook(progress))?;
                files.save_flipbook(&book, &output)
            }
        }
    }

    fn save_frames(&self, show: &Show, up: Option<Up>, output: &Path, files: &Files) -> Result {
        let timing = Timing::new(show.loop_length(), self.fps)?;
        let paths =
            Vec::from_iter(timing.range.clone().filter_map(|frame| frame_path(output, frame)));
        paths.iter().try_for_each(|path| files.check_output(path))?;
        // Unless it loops, the last frame is the end itself.
        let intervals = (timing.frames - u32::from(!self.looping)).max(1);
        let mut buffers = SolidFrame::default();
        with_progress("saving", |progress| -> Result {
            for (path, frame) in paths.iter().zip(0..) {
                let share = f64::from(frame) / f64::from(intervals);
                _ = progress(share as f32);
                let model = show.in_between_at(show.loop_length().mul_f64(share), &mut buffers)?;
                let saved = twizzle_io::save(&stood(model, up)?, path)?;
                if frame == 0 {
                    crate::files::note(output, &saved.notices);
                }
            }
            Ok(())
        })?;
        say(format_args!("wrote {}: {} frames", name(output), timing.frames));
        note_leftovers(output, &timing);
        Ok(())
    }
}

/// Fitted shapes have left their files' coordinates, so they are stood as the output's readers expect.
fn stood(mut model: Model, up: Option<Up>) -> Result<Model> {
    model.convert(up.unwrap_or(model.up), 1.0)?;
    Ok(model)
}

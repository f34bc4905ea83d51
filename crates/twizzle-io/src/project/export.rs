//! From a project to models.

use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use twizzle::formats::Format;
use twizzle::matching::Quality;
use twizzle::model::Flipbook;
use twizzle::morph::{Choreography, Easing};
use twizzle::sample::Shape;
use twizzle::show::Show;
use twizzle::solid::SolidFrame;
use twizzle::{Model, Up};

use super::shot::seconds;
use super::watcher::{Watcher, carry_on, name};
use super::{Project, Result};
use crate::{Timing, format_of, frame_path, leftover_frames};

/// Points of a morph that is saved as an animation: each takes up to 216 bytes for each shape.
const ANIMATED_POINTS: usize = 20_000;

/// How a [`Project`] is saved as a model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Export {
    /// The most that a deformed surface may be off the true shape. Default: fitted to the model.
    pub tolerance: Option<f32>,
    /// The most triangles to add.
    pub budget: Option<usize>,
    /// Only move the vertices.
    pub keep_topology: bool,
    /// Keep the morph targets, in place of the pose, where the format can.
    pub keep_targets: bool,
    /// Turn the result so that this axis is up.
    pub up: Option<Up>,
    /// Multiply its coordinates by this.
    pub scale: Option<f64>,
    /// Turn it into this many evenly spread points.
    pub points: Option<usize>,
    /// Stand those along Y, centred in the sphere of radius 1.
    pub fit: bool,
    /// Picks other points, and another pairing.
    pub seed: u64,
    /// In place of a morph of two shapes, save the second's points in the order that pairs them with
    /// the first's.
    #[serde(rename = "match")]
    pub matching: Option<Quality>,
    /// Save one in-between with no easing: 0 is the first shape, 1 the second, and so on.
    pub between: Option<f32>,
}

/// What a project gives to be saved.
#[derive(Clone, Copy)]
pub enum Product<'a> {
    /// A model.
    Model(&'a Model),
    /// One of several numbered models, with its number.
    Frame(&'a Model, u32),
    /// A morph as a glTF animation.
    Flipbook(&'a Flipbook),
}

type Save<'a> = &'a mut dyn FnMut(&Path, Product<'_>) -> Result;

impl Project {
    /// Makes what a model's path calls for, from the shapes that [`open_inputs`](Self::open_inputs)
    /// gave, and hands it to `save`.
    pub fn export(
        &self,
        mut shapes: Vec<Shape>,
        path: &Path,
        watcher: &mut dyn Watcher,
        save: Save<'_>,
    ) -> Result {
        let format = format_of(path)?;
        let model = match (self.is_morph(), self.export.matching) {
            (true, None) => return self.export_morph(shapes, path, watcher, save),
            (true, Some(quality)) => {
                self.converted(self.matched(shapes, quality, watcher)?, None)?
            }
            (false, _) => {
                let mut model = std::mem::take(self.first_model(&mut shapes)?);
                self.deform(&mut model, format.holds_targets(), watcher)?;
                self.finished(model, None, watcher)?
            }
        };
        carry_on(watcher, "saving", 0.0)?;
        save(path, Product::Model(&model))
    }

    /// Refuses a path that cannot hold what the project makes, before any work is done.
    pub fn check_model_path(&self, path: &Path, watcher: &dyn Watcher) -> Result {
        let time = watcher.setting("time");
        let format = format_of(path)?;
        let is_moment =
            self.export.between.is_some() || self.shot.time.is_some() || self.shot.still;
        let last = self.inputs.len().saturating_sub(1);
        let fault = match (is_moment, frame_path(path, 0).is_some()) {
            _ if !self.is_morph() || self.export.matching.is_some() => return Ok(()),
            (false, false) if !format.holds_flipbooks() => {
                format!(
                    "only .glb and .gltf hold an animation; give {time} for one in-between, or ### in the name for numbered frames"
                )
            }
            (true, true) => format!("{time} saves one file, and this name is for numbered frames"),
            _ => match self.export.between.filter(|between| !(0.0..=last as f32).contains(between))
            {
                Some(between) => {
                    return Err(format!("{time} must be from 0 to {last}; it is {between}").into());
                }
                None => return Ok(()),
            },
        };
        Err(format!("{}: {fault}", name(path)).into())
    }

    fn export_morph(
        &self,
        shapes: Vec<Shape>,
        path: &Path,
        watcher: &mut dyn Watcher,
        save: Save<'_>,
    ) -> Result {
        self.check_model_path(path, watcher)?;
        let format = format_of(path)?;
        let time =
            seconds("the time", self.shot.time)?.or(self.shot.still.then_some(Duration::ZERO));
        let is_numbered = frame_path(path, 0).is_some();
        let is_animation = !is_numbered && time.is_none() && self.export.between.is_none();
        let usual_points =
            if is_animation { ANIMATED_POINTS } else { Choreography::default().points };
        let mut plan = self.plan(usual_points)?.with_paint(false);
        plan.keep_size = true;
        if self.export.between.is_some() {
            plan.motion.easing = Easing::Linear;
        }
        // Fitted shapes have left their files' coordinates, so they are stood as the output's readers expect.
        let up = plan.fit.then_some(match (format, shapes.first()) {
            (Format::Stl, _) => Up::Z,
            (_, Some(Shape::Model(first))) if !format.holds_flipbooks() => first.up,
            _ => Up::Y,
        });
        if format == Format::Stl && !self.morph.is_surface(&shapes) {
            return Err(
                format!("an STL cannot hold a morph of points; save a .ply, or give {} to make the shapes solid", watcher.setting("surface")).into()
            );
        }
        let show = self.morph_show(shapes, &plan, watcher)?;
        let frame = &mut SolidFrame::default();
        let model = match (self.export.between, time) {
            (Some(between), _) => {
                let morph = (between as usize).min(self.inputs.len() - 2);
                show.in_between(morph, between - morph as f32, frame)?
            }
            (_, Some(time)) => show.in_between_at(time, frame)?,
            _ if is_numbered => return self.export_frames(&show, up, path, watcher, save),
            _ => {
                let book = show.flipbook(&mut |share| watcher.progress("simplifying", share))?;
                return save(path, Product::Flipbook(&book));
            }
        };
        let model = self.finished(model, up, watcher)?;
        if let Some(size) = model.bounds().map(|bounds| bounds.size()) {
            watcher.say(format!("the in-between is {:.3} x {:.3} x {:.3}", size.x, size.y, size.z));
        }
        save(path, Product::Model(&model))
    }

    fn export_frames(
        &self,
        show: &Show,
        up: Option<Up>,
        pattern: &Path,
        watcher: &mut dyn Watcher,
        save: Save<'_>,
    ) -> Result {
        let timing = Timing::new(show.loop_length(), self.shot.fps)?;
        let paths =
            Vec::from_iter(timing.range.clone().filter_map(|frame| frame_path(pattern, frame)));
        paths.iter().try_for_each(|path| watcher.check_output(path))?;
        // Unless it loops, the last frame is the end itself.
        let intervals = (timing.frames - u32::from(!self.morph.looping)).max(1);
        let mut buffers = SolidFrame::default();
        for (path, frame) in paths.iter().zip(0..) {
            let share = f64::from(frame) / f64::from(intervals);
            carry_on(watcher, "saving", share as f32)?;
            let model = show.in_between_at(show.loop_length().mul_f64(share), &mut buffers)?;
            save(path, Product::Frame(&self.finished(model, up, &mut super::Quiet)?, frame))?;
        }
        watcher.say(format!("wrote {}: {} frames", name(pattern), timing.frames));
        Self::note_leftovers(pattern, &timing, watcher);
        Ok(())
    }

    /// Names the numbered frames that a longer animation has left beside this one's.
    pub fn note_leftovers(pattern: &Path, timing: &Timing, watcher: &mut dyn Watcher) {
        let leftovers = leftover_frames(pattern, timing);
        if let (Some(first), Some(last)) = (leftovers.first(), leftovers.last()) {
            let rest =
                if first == last { " is".to_owned() } else { format!(" to {} are", name(last)) };
            watcher.say(format!(
                "note: {}{rest} left from a longer animation, and no part of this one",
                name(first)
            ));
        }
    }

    fn finished(&self, model: Model, up: Option<Up>, watcher: &mut dyn Watcher) -> Result<Model> {
        self.converted(self.sampled(model.into(), watcher)?, up)
    }

    fn converted(&self, mut model: Model, up: Option<Up>) -> Result<Model> {
        model
            .convert(self.export.up.or(up).unwrap_or(model.up), self.export.scale.unwrap_or(1.0))?;
        Ok(model)
    }
}

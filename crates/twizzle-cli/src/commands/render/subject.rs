//! From the inputs to what is shown.

use twizzle::deform::{Extent, Step};
use twizzle::morph::Choreography;
use twizzle::sample::Shape;
use twizzle::show::{Act, Show};

use super::{Look, Render};
use crate::files::Files;
use crate::terminal::say;
use crate::{Result, steps};

impl Render {
    pub(super) fn show(&self, files: &mut Files) -> Result<Show> {
        let mut shapes = Vec::new();
        let mut paths = Vec::new();
        let mut steps = Vec::<Step>::new();
        let mut weights = Vec::new();
        for input in &self.inputs {
            let text = input.to_string_lossy();
            // A step may end in the name of its curve's file.
            let is_step = !input.exists() && text.parse::<Step>().is_ok();
            let is_file = input.exists()
                || twizzle_io::is_picture(input)
                || twizzle_io::format_of(input).is_ok();
            match text
                .find([':', '='])
                .map(|mark| &text[mark..=mark])
                .filter(|_| is_step || !is_file)
            {
                Some(":") => steps.push(text.parse()?),
                Some(_) => weights.push(crate::commands::blend::weight(&text)?),
                None => {
                    shapes.push(files.open_shape(input)?);
                    paths.push(input.as_path());
                }
            }
        }
        if shapes.len() > 1 {
            if !steps.is_empty() || !weights.is_empty() || self.clip.is_some() {
                return Err(
                    "steps, weights and clips are for one model, and several inputs make a morph"
                        .into(),
                );
            }
            let is_glow = self.look == Look::Glow;
            let is_surface = self.morph.is_surface(&shapes, is_glow);
            if is_surface && is_glow {
                return Err("only points glow, and this is a surface".into());
            }
            let plan = self.morph.plan(
                Choreography::default().with_points(Show::POINTS),
                shapes.len(),
                self.duration,
            )?;
            return self.morph.prepare(shapes, &paths, &plan, is_surface);
        }
        let Some(Shape::Model(model)) = shapes.pop() else {
            return Err("expected a model, or two or more shapes to morph between".into());
        };
        let stack = steps::place(&files.with_curves(&steps)?, &model, Extent::Surface)?;
        let mut act = Act::new(model, stack)?;
        if act.is_coarse() {
            say("warning: the steps need more triangles than a picture gets, so it is rough");
        }
        for (name, weight) in &weights {
            let target = act.blend().target(name)?;
            act.weights.set(target, *weight)?;
        }
        let first = (steps.is_empty() && weights.is_empty() && !act.blend().clips().is_empty())
            .then_some(0);
        act.clip =
            self.clip.as_ref().map(|clip| act.blend().clip_index(clip)).transpose()?.or(first);
        Ok(act.into())
    }
}

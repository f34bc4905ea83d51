use std::sync::Arc;

use twizzle::solid::{SolidFrame, SolidMorph};
use twizzle::{Deformer, Model};

use crate::error::Result;
use crate::{MeshRenderer, View};

const NO_STEPS: &[Deformer] = &[];

/// Draws a [`SolidMorph`]: the true models at its ends, and in between a mesh that is made on the
/// CPU and uploaded whenever `t` changes.
pub struct SolidRenderer {
    gl: Arc<glow::Context>,
    between: MeshRenderer,
    frame: SolidFrame,
    /// The morph and the `t` that `between` holds.
    uploaded: Option<(SolidMorph, f32)>,
    /// The models that have been drawn.
    ends: Vec<(Arc<Model>, MeshRenderer)>,
}

impl SolidRenderer {
    /// A renderer for any morphs.
    pub fn new(gl: &Arc<glow::Context>) -> Result<Self> {
        let between = MeshRenderer::new(gl, &Model::default())?;
        Ok(Self {
            gl: gl.clone(),
            between,
            frame: SolidFrame::default(),
            uploaded: None,
            ends: Vec::new(),
        })
    }

    /// Draws a morph at `t`, from 0 to 1.
    pub fn draw(&mut self, view: &View, morph: &SolidMorph, t: f32) -> Result<()> {
        if t <= 0.0 || t >= 1.0 {
            return self.draw_end(view, if t <= 0.0 { morph.start() } else { morph.end() });
        }
        let is_same = |(known, at): &(SolidMorph, f32)| {
            *at == t
                && Arc::ptr_eq(known.start(), morph.start())
                && Arc::ptr_eq(known.end(), morph.end())
        };
        if !self.uploaded.as_ref().is_some_and(is_same) {
            self.between.replace(morph.mesh_at(t, &mut self.frame)?)?;
            self.uploaded = Some((morph.clone(), t));
        }
        self.between.draw(view, NO_STEPS)
    }

    fn draw_end(&mut self, view: &View, model: &Arc<Model>) -> Result<()> {
        self.ends.retain(|(known, _)| Arc::strong_count(known) > 1);
        let place = self.ends.iter().position(|(known, _)| Arc::ptr_eq(known, model));
        let place = place.unwrap_or(self.ends.len());
        if place == self.ends.len() {
            self.ends.push((model.clone(), MeshRenderer::new(&self.gl, model)?));
        }
        self.ends[place].1.draw(view, NO_STEPS)
    }
}

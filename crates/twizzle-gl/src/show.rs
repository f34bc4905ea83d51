use std::sync::Arc;

use twizzle::show::Show;

use crate::error::Result;
use crate::{MeshRenderer, MorphRenderer, Style, View};

/// Draws a [`Show`] with whichever renderer it needs.
pub enum ShowRenderer {
    /// For a model.
    Mesh(Box<MeshRenderer>),
    /// For a morph.
    Points(Box<MorphRenderer>),
}

impl ShowRenderer {
    /// Uploads what the show needs.
    pub fn new(gl: &Arc<glow::Context>, show: &Show) -> Result<Self> {
        Ok(match show {
            Show::Model(act) => Self::Mesh(Box::new(MeshRenderer::new(gl, act.model())?)),
            Show::Morph(_) => Self::Points(Box::new(MorphRenderer::new(gl)?)),
        })
    }

    /// Draws the show that this was made for, at a phase of its loop. `style` is for morphs.
    pub fn draw(&mut self, view: &View, show: &Show, phase: f64, style: Style) -> Result<()> {
        match (self, show) {
            (Self::Mesh(renderer), Show::Model(act)) => {
                renderer.set_weights(&act.weights_at(phase)?)?;
                renderer.draw(view, &act.stack_at(phase)?)
            }
            (Self::Points(renderer), Show::Morph(sequence)) => {
                let (morph, t) =
                    sequence.at(sequence.duration().mul_f64(phase.rem_euclid(1.0).max(0.0)));
                renderer.draw(view, morph, t, style)
            }
            _ => Err(twizzle::Error::Parameter {
                name: "the show",
                expected: "the one that the renderer was made for",
            }
            .into()),
        }
    }
}

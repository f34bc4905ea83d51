use twizzle::Morph;

use super::look::{Layer, Look, WIDEST};
use super::uploads::GpuMorph;
use crate::error::Result;
use crate::objects::{Bound, Gl};
use crate::state::{Mix, State, shader_language};
use crate::view::View;

/// One call's worth of drawing, as both methods see it.
pub(super) struct Pass<'a> {
    pub gpu: &'a GpuMorph,
    pub view: &'a View,
    pub morph: &'a Morph,
    pub layers: &'a [Layer],
    pub look: Look,
}

impl Pass<'_> {
    /// The macro that the shaders know the look by.
    pub fn kind(&self) -> &'static str {
        match self.look {
            Look::Flat { .. } => "FLAT",
            Look::Glow { size: ..=1.0 } => "PIXEL",
            Look::Glow { .. } => "GLOW",
            Look::Discs { .. } => "DISCS",
        }
    }

    pub fn state(&self) -> State {
        if matches!(self.look, Look::Glow { .. }) {
            State { writes_depth: true, depth: false, mix: Mix::Add, cull: None }
        } else {
            State::SOLID
        }
    }

    pub fn covering_code(&self) -> String {
        format!("#define {}\n#define WIDEST {WIDEST:?}\n{}", self.kind(), include_str!("spot.glsl"))
    }

    pub fn placing_code(&self, gl: &Gl) -> String {
        let morph = twizzle::morph::shader(shader_language(gl));
        [&self.covering_code(), include_str!("../light.glsl"), &morph, include_str!("place.glsl")]
            .join("\n")
    }

    /// Calls `draw` with the uniforms set for each layer.
    pub fn for_each_layer(&self, program: &Bound<'_>, draw: impl Fn()) -> Result<()> {
        program.camera(self.view);
        let size = match self.look {
            Look::Flat { size } | Look::Glow { size } => WIDEST.min(size.max(1.0)),
            Look::Discs { radius } => (radius * self.view.scale()).max(0.0),
        };
        program.floats("size", &[size]);
        for layer in self.layers {
            program.floats("moment[0]", self.morph.shader_parameters(layer.t)?.as_flattened());
            program.floats("tint", &layer.tint);
            draw();
        }
        Ok(())
    }
}

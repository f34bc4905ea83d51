//! Morph targets on the GPU. GL 3.3 and ES 3.0 have no storage buffers, so the lists go into textures.

use twizzle::ShaderOptions;
use twizzle::blend::{Blend, Weights};

use crate::error::Result;
use crate::objects::{Bound, Gl, Texture};
use crate::state::shader_language;

const WEIGHTS: (u32, u32, u32) = (glow::R32F, glow::RED, glow::FLOAT);
const DELTAS: (u32, u32, u32) = (glow::RGBA32UI, glow::RGBA_INTEGER, glow::UNSIGNED_INT);

pub(super) struct GpuBlend {
    /// It defines `twizzle_blend`.
    pub code: String,
    deltas: Texture,
    weights: Texture,
    weights_size: [u32; 2],
    /// Filled out to whole rows.
    padded_weights: Vec<f32>,
    slot_count: usize,
}

impl GpuBlend {
    pub fn new(gl: &Gl, blend: &Blend) -> Result<Self> {
        let shader = blend.shader(&ShaderOptions::new(shader_language(gl)));
        let slot_count = blend.weights().slots().len();
        let side = slot_count.isqrt() + 1;
        let padded_weights = vec![0.0; side * side];
        let weights_size = [side as u32; 2];
        Ok(Self {
            code: format!("#define BLENDED\n{}", shader.code),
            deltas: Texture::new(gl, shader.size, DELTAS, bytemuck::cast_slice(&shader.deltas))?,
            weights: Texture::new(
                gl,
                weights_size,
                WEIGHTS,
                bytemuck::cast_slice(&padded_weights),
            )?,
            weights_size,
            padded_weights,
            slot_count,
        })
    }

    pub fn set_weights(&mut self, weights: &Weights) -> Result<()> {
        let expected = self.slot_count;
        let found = weights.slots().len();
        if expected != found {
            return Err(twizzle::Error::Length { what: "weights", expected, found }.into());
        }
        self.padded_weights[..found].copy_from_slice(weights.slots());
        self.weights.fill(self.weights_size, WEIGHTS, bytemuck::cast_slice(&self.padded_weights));
        Ok(())
    }

    /// Unit 0 is the material's.
    pub fn bind(&self, program: &Bound<'_>) {
        for (unit, name, texture) in
            [(1_u8, "twizzle_deltas", &self.deltas), (2, "twizzle_weights", &self.weights)]
        {
            texture.bind(unit.into());
            program.integer(name, unit);
        }
    }
}

use std::sync::Arc;

use twizzle::model::Alpha;
use twizzle::{Deform, Deformer, Model};

use super::part::{GpuPart, Textures};
use crate::error::Result;
use crate::objects::{Buffer, Gl, Program, Programs, VertexArray};
use crate::state::{Mix, State, View, require_within, shader_language};

/// How surfaces take light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shading {
    /// Colours as they are.
    Unlit,
    /// Studio lights that move with the camera.
    Lit {
        /// From 0, matt, to 1, like glass.
        gloss: f32,
    },
}

impl Default for Shading {
    fn default() -> Self {
        Self::Lit { gloss: 0.35 }
    }
}

/// A model on the GPU, drawn through any stack of deformers.
pub struct MeshRenderer {
    /// How surfaces take light.
    pub shading: Shading,
    gl: Gl,
    parts: Vec<GpuPart>,
    vertex_array: VertexArray,
    /// By the stack's shader key.
    programs: Programs<u64>,
    parameters: Vec<[f32; 4]>,
    parameter_buffer: Buffer,
}

impl MeshRenderer {
    /// Uploads a model. Parts with no triangles are drawn as points.
    pub fn new(gl: &Arc<glow::Context>, model: &Model) -> Result<Self> {
        let mut textures = Textures::default();
        Ok(Self {
            shading: Shading::default(),
            gl: gl.clone(),
            parts: model
                .parts
                .iter()
                .map(|part| GpuPart::new(gl, part, &mut textures))
                .collect::<Result<_>>()?,
            vertex_array: VertexArray::new(gl)?,
            programs: Programs::default(),
            parameters: Vec::new(),
            parameter_buffer: Buffer::new(gl, glow::UNIFORM_BUFFER, &[0.0_f32; 4])?,
        })
    }

    /// Draws the model as `stack` deforms it. A shader is compiled the first time that a
    /// sequence of kinds is seen, and never because a value changed.
    pub fn draw(&mut self, view: &View, stack: &[Deformer]) -> Result<()> {
        let gl = &self.gl;
        stack.shader_parameters(&mut self.parameters);
        let program = self.programs.get(stack.shader_key(), || {
            let bytes = size_of_val(self.parameters.as_slice());
            require_within(
                gl,
                "the stack's parameter block, in bytes,",
                bytes,
                glow::MAX_UNIFORM_BLOCK_SIZE,
            )?;
            let (light, deform) =
                (include_str!("../light.glsl"), stack.shader(shader_language(gl)).to_string());
            Program::new(
                gl,
                &[light, &deform, include_str!("mesh.vert")],
                &[light, include_str!("mesh.frag")],
            )
        })?;
        let program = program.bind();
        self.parameter_buffer.send_uniforms(&self.parameters);
        program.camera(view);
        program.floats("point_size", &[(view.size[0].min(view.size[1]) as f32 / 240.0).max(1.0)]);
        program.integer("lit", self.shading != Shading::Unlit);
        if let Shading::Lit { gloss } = self.shading {
            program.floats("gloss", &[gloss]);
        }

        // The far side of a translucent part must be there before its near side covers it.
        let through = |cull| State { depth: true, mix: Mix::Over, cull: Some(cull) };
        for (state, translucent) in
            [(State::SOLID, false), (through(glow::FRONT), true), (through(glow::BACK), true)]
        {
            state.set(gl, view.size);
            for part in self.parts.iter().filter(|part| (part.alpha == Alpha::Blend) == translucent)
            {
                part.draw(gl, &program, &self.vertex_array);
            }
        }
        Ok(())
    }
}

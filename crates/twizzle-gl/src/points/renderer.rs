use std::sync::Arc;

use glow::HasContext;
use twizzle::Morph;

use super::shapes::Shapes;
use crate::error::Result;
use crate::objects::{Gl, Layout, Program, VertexArray};
use crate::state::{Mix, State, View, shader_language};

/// One drawing of all the points. Several at nearby times make a trail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layer {
    /// The morph's time, from 0 to 1.
    pub t: f32,
    /// The points' sRGB colour.
    pub tint: [f32; 3],
}

/// How points are drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Look {
    /// Plain, depth-tested squares, as in the lesson.
    Flat {
        /// Their width in pixels.
        size: f32,
    },
    /// Soft lights that add up.
    Glow {
        /// Their width in pixels.
        size: f32,
    },
}

/// Draws morphs. A shape is uploaded when it is first drawn, and freed once no morph holds it.
pub struct MorphRenderer {
    gl: Gl,
    program: Program,
    vertex_array: VertexArray,
    shapes: Shapes,
}

impl MorphRenderer {
    /// Compiles the shaders.
    pub fn new(gl: &Arc<glow::Context>) -> Result<Self> {
        let morph = twizzle::morph::shader(shader_language(gl));
        let program = Program::new(
            gl,
            &[&morph, include_str!("points.vert")],
            &[include_str!("points.frag")],
        )?;
        Ok(Self {
            gl: gl.clone(),
            program,
            vertex_array: VertexArray::new(gl)?,
            shapes: Shapes::default(),
        })
    }

    /// Draws the morph once for each layer, in order.
    pub fn draw(&mut self, view: &View, morph: &Morph, layers: &[Layer], look: Look) -> Result<()> {
        let gl = &self.gl;
        let ends = [self.shapes.get(gl, morph.start())?, self.shapes.get(gl, morph.end())?];
        let (state, size) = match look {
            Look::Flat { size } => (State::SOLID, size),
            Look::Glow { size } => (State { depth: false, mix: Mix::Add, cull: None }, size),
        };
        state.set(gl, view.size);
        let program = self.program.bind();
        program.camera(view);
        program.floats("size", &[size]);
        program.integer("glow", matches!(look, Look::Glow { .. }));
        self.vertex_array.bind(ends.iter().map(|shape| (Some(&shape.positions), Layout::VECTOR)));
        for layer in layers {
            program.floats("t", &[layer.t.clamp(0.0, 1.0)]);
            program.floats("tint", &layer.tint);
            unsafe { gl.draw_arrays(glow::POINTS, 0, morph.point_count() as i32) };
        }
        Ok(())
    }
}

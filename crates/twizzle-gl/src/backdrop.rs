use std::sync::Arc;

use glow::{Context, HasContext};

use crate::error::Result;
use crate::objects::{Gl, Program, VertexArray};
use crate::state::State;

/// Starts a frame: clears its depth and paints its background.
pub struct Backdrop {
    gl: Gl,
    program: Program,
    vertex_array: VertexArray,
}

impl Backdrop {
    /// Compiles the shader.
    pub fn new(gl: &Arc<Context>) -> Result<Self> {
        let gl = &Gl::new(gl)?;
        let program =
            Program::new(gl, &[include_str!("fullscreen.vert")], &[include_str!("backdrop.frag")])?;
        Ok(Self { gl: gl.clone(), program, vertex_array: VertexArray::new(gl)? })
    }

    /// Paints a soft pool of one sRGB colour fading to another. Give the same twice for a plain fill.
    pub fn draw(&self, size: [u32; 2], middle: [f32; 4], edge: [f32; 4]) {
        self.draw_at([0; 2], size, middle, edge);
    }

    /// Likewise, in a viewport with this lower left corner.
    pub fn draw_at(&self, corner: [i32; 2], size: [u32; 2], middle: [f32; 4], edge: [f32; 4]) {
        State { depth: false, ..State::SOLID }.set(&self.gl, corner, size);
        let [red, green, blue, alpha] = edge;
        unsafe {
            self.gl.clear_color(red * alpha, green * alpha, blue * alpha, alpha);
            self.gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
        }
        if middle != edge {
            let program = self.program.bind();
            program.floats("middle", &middle);
            program.floats("edge", &edge);
            self.vertex_array.bind([]);
            unsafe { self.gl.draw_arrays(glow::TRIANGLES, 0, 3) };
        }
    }
}

//! Drawing with `GL_POINTS`, which every context can.

use glow::HasContext;

use super::pass::Pass;
use crate::error::Result;
use crate::objects::{Gl, Layout, Program, Programs, VertexArray};

pub(super) struct Raster {
    programs: Programs<&'static str>,
    vertex_array: VertexArray,
}

impl Raster {
    pub fn new(gl: &Gl) -> Result<Self> {
        Ok(Self { programs: Programs::default(), vertex_array: VertexArray::new(gl)? })
    }

    pub fn draw(&mut self, gl: &Gl, pass: &Pass<'_>) -> Result<()> {
        let program = self.programs.get(pass.kind(), || {
            Program::new(
                gl,
                &[&pass.placing_code(gl), include_str!("points.vert")],
                &[&pass.covering_code(), include_str!("points.frag")],
            )
        })?;
        pass.state().set(gl, pass.view.corner, pass.view.size);
        let program = program.bind();
        let [start, end] = &pass.gpu.ends;
        self.vertex_array.bind([
            (Some(&start.positions), Layout::VECTOR),
            (Some(&end.positions), Layout::VECTOR),
            (start.paint.as_ref(), Layout::PAINT_COLOR),
            (end.paint.as_ref(), Layout::PAINT_COLOR),
            (start.paint.as_ref(), Layout::PAINT_NORMAL),
            (end.paint.as_ref(), Layout::PAINT_NORMAL),
            (pass.gpu.delays.as_deref(), Layout::FLOAT),
            (pass.gpu.launches.as_deref(), Layout::VECTOR),
        ]);
        pass.for_each_layer(&program, || unsafe {
            gl.draw_arrays(glow::POINTS, 0, pass.gpu.count as i32)
        })
    }
}

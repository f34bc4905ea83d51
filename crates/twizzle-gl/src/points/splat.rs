//! Drawing with compute shaders: points go into a pixel buffer by atomics, and one triangle then
//! puts that on the framebuffer. Rasterisers are slow at primitives the size of a pixel.

use glow::HasContext;

use super::pass::Pass;
use crate::error::Result;
use crate::objects::{Buffer, Gl, Program, Programs, VertexArray};
use crate::state::is_at_least;

const GROUP: usize = 256;
/// The most groups that every driver takes in one dispatch.
const GROUPS: usize = 65_535;
const OPTIONAL_LISTS: [&str; 4] = ["START_PAINT", "END_PAINT", "DELAYS", "LAUNCHES"];

pub(super) struct Splatter {
    /// Compiled programs, by the kind of look and which of the optional lists there are.
    splat: Programs<(&'static str, [bool; 4])>,
    resolve: Programs<&'static str>,
    vertex_array: VertexArray,
    /// The pixel buffer, zeros to clear it with, and their size in bytes.
    pixels: Option<(Buffer, Buffer, usize)>,
    largest_buffer: usize,
}

impl Splatter {
    /// `None` if the context cannot do this.
    pub fn new(gl: &Gl) -> Result<Option<Self>> {
        let limit = |name| unsafe { gl.get_parameter_i32(name) };
        let able = is_at_least(gl, (4, 3), (3, 1))
            && limit(glow::MAX_COMPUTE_SHADER_STORAGE_BLOCKS)
                .min(limit(glow::MAX_SHADER_STORAGE_BUFFER_BINDINGS))
                >= 7
            && limit(glow::MAX_FRAGMENT_SHADER_STORAGE_BLOCKS) >= 1
            && limit(glow::MAX_COMPUTE_WORK_GROUP_INVOCATIONS) >= GROUP as i32;
        if !able {
            return Ok(None);
        }
        let largest_buffer = limit(glow::MAX_SHADER_STORAGE_BLOCK_SIZE).max(0) as usize;
        Ok(Some(Self {
            splat: Programs::default(),
            resolve: Programs::default(),
            vertex_array: VertexArray::new(gl)?,
            pixels: None,
            largest_buffer,
        }))
    }

    pub fn fits(&self, pass: &Pass<'_>) -> bool {
        pixel_bytes(pass).max(pass.gpu.count.saturating_mul(size_of::<[f32; 3]>()))
            <= self.largest_buffer
    }

    pub fn draw(&mut self, gl: &Gl, pass: &Pass<'_>) -> Result<()> {
        let bytes = pixel_bytes(pass);
        let (pixels, zeros, _) = match self.pixels.take().filter(|known| known.2 >= bytes) {
            Some(known) => self.pixels.insert(known),
            None => {
                let zeros = || Buffer::new(gl, glow::SHADER_STORAGE_BUFFER, &vec![0_u8; bytes]);
                self.pixels.insert((zeros()?, zeros()?, bytes))
            }
        };
        zeros.bind(glow::COPY_READ_BUFFER);
        pixels.bind(glow::COPY_WRITE_BUFFER);
        unsafe {
            gl.copy_buffer_sub_data(
                glow::COPY_READ_BUFFER,
                glow::COPY_WRITE_BUFFER,
                0,
                0,
                bytes as i32,
            )
        };

        let [start, end] = &pass.gpu.ends;
        let optional = [
            start.paint.as_ref(),
            end.paint.as_ref(),
            pass.gpu.delays.as_deref(),
            pass.gpu.launches.as_deref(),
        ];
        for (binding, buffer) in (0..).zip(
            [Some(&*pixels), Some(&start.positions), Some(&end.positions)]
                .into_iter()
                .chain(optional),
        ) {
            buffer.unwrap_or(zeros).bind_storage(binding);
        }
        let present = optional.map(|list| list.is_some());
        let program = self.splat.get((pass.kind(), present), || {
            let defines: String = OPTIONAL_LISTS
                .iter()
                .zip(present)
                .filter(|list| list.1)
                .map(|list| format!("#define {}\n", list.0))
                .collect();
            Program::with_storage(
                gl,
                &[(
                    glow::COMPUTE_SHADER,
                    &[&defines, &pass.placing_code(gl), include_str!("splat.comp")],
                )],
            )
        })?;
        let program = program.bind();
        program.integer("count", pass.gpu.count as i32);
        for &coloring in if pass.state().depth { &[false, true][..] } else { &[true] } {
            program.integer("coloring", coloring);
            pass.for_each_layer(&program, || {
                for first in (0..pass.gpu.count).step_by(GROUP * GROUPS) {
                    program.integer("first", first as i32);
                    unsafe {
                        gl.dispatch_compute(
                            (pass.gpu.count - first).div_ceil(GROUP).min(GROUPS) as u32,
                            1,
                            1,
                        )
                    };
                }
            })?;
            unsafe {
                gl.memory_barrier(
                    glow::SHADER_STORAGE_BARRIER_BIT | glow::BUFFER_UPDATE_BARRIER_BIT,
                )
            };
        }
        drop(program);

        let program = self.resolve.get(pass.kind(), || {
            let fragment = [&pass.covering_code(), include_str!("resolve.frag")];
            Program::with_storage(
                gl,
                &[
                    (glow::VERTEX_SHADER, &[include_str!("../fullscreen.vert")]),
                    (glow::FRAGMENT_SHADER, &fragment),
                ],
            )
        })?;
        pass.state().set(gl, pass.view.corner, pass.view.size);
        let program = program.bind();
        program.camera(pass.view);
        self.vertex_array.bind([]);
        unsafe { gl.draw_arrays(glow::TRIANGLES, 0, 3) };
        Ok(())
    }
}

/// A colour for each pixel, and a depth if the look has one.
fn pixel_bytes(pass: &Pass<'_>) -> usize {
    (pass.view.size[0] as usize)
        .saturating_mul(pass.view.size[1] as usize)
        .saturating_mul(if pass.state().depth { 8 } else { 4 })
}

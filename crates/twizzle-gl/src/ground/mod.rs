//! A soft shadow on the ground: the share of the sky that the subject hides from each spot.

use std::sync::Arc;

use glow::{Context, HasContext};
use twizzle::nalgebra::{Matrix4, Vector3};
use twizzle::{Bounds, Up};

use crate::error::Result;
use crate::objects::{Gl, Owned, Program, Texture, VertexArray};
use crate::state::{Mix, State};
use crate::view::View;

/// Pixels along each side of the picture from below, and of the shadow.
const HEIGHTS: u32 = 160;
const SHADES: u32 = 96;

/// The ground's half width, beside the subject's.
const SPREAD: f32 = 1.7;

/// Draws a soft shadow under whatever you draw. The ground itself is not seen.
pub struct Ground {
    gl: Gl,
    heights: Target,
    /// The shadow, and the same blurred.
    shades: [Target; 2],
    passes: [Program; 2],
    drawing: Program,
    vertex_array: VertexArray,
}

struct Target {
    framebuffer: Owned<glow::Framebuffer>,
    texture: Texture,
}

impl Ground {
    /// Compiles its shaders. The bound framebuffer stays bound.
    pub fn new(gl: &Arc<Context>) -> Result<Self> {
        let gl = &Gl::new(gl)?;
        let _restore = Restore::new(gl);
        let target = |side, format, attachment| -> Result<_> {
            let framebuffer = Owned::new(
                gl,
                |gl| unsafe { gl.create_framebuffer() },
                Context::delete_framebuffer,
            )?;
            unsafe { gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer.name)) };
            Ok(Target { framebuffer, texture: Texture::target(gl, side, format, attachment)? })
        };
        let heights = target(
            HEIGHTS,
            (glow::DEPTH_COMPONENT24, glow::DEPTH_COMPONENT, glow::UNSIGNED_INT),
            glow::DEPTH_ATTACHMENT,
        )?;
        unsafe {
            gl.draw_buffers(&[glow::NONE]);
            gl.read_buffer(glow::NONE);
        }
        let shade = || {
            target(SHADES, (glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE), glow::COLOR_ATTACHMENT0)
        };
        let pass = |code| Program::new(gl, &[include_str!("../fullscreen.vert")], &[code]);
        Ok(Self {
            gl: gl.clone(),
            heights,
            shades: [shade()?, shade()?],
            passes: [pass(include_str!("shade.frag"))?, pass(include_str!("blur.frag"))?],
            drawing: Program::new(
                gl,
                &[include_str!("ground.vert")],
                &[include_str!("ground.frag")],
            )?,
            vertex_array: VertexArray::new(gl)?,
        })
    }

    /// Draws the shadow of a subject that stays within `bounds`, at the bottom of those. Call it
    /// before you draw the subject. It calls `draw_subject` with a view from below.
    pub fn draw(
        &self,
        view: &View,
        bounds: Bounds,
        up: Up,
        draw_subject: impl FnOnce(&View) -> Result<()>,
    ) -> Result<()> {
        let gl = &self.gl;
        let upward = Vector3::ith(if up == Up::Y { 1 } else { 2 }, 1.0);
        let height = bounds.size().dot(&upward);
        let half = SPREAD * (0.5 * (bounds.size() - upward * height).norm()).max(0.3 * height);
        if !half.is_normal() {
            return Ok(());
        }
        // In its own space the ground runs from -1 to 1 on X and Y, and the subject stands towards -Z.
        let sides = [Vector3::x(), Vector3::x().cross(&upward), -upward];
        let floor = bounds.center() - upward * (0.5 * height + 0.004 * half);
        let [x, y, z] = sides.map(|side| (side * half).push(0.0));
        let placement = Matrix4::from_columns(&[x, y, z, floor.to_homogeneous()]);
        let Some(from_below) = placement.try_inverse() else { return Ok(()) };
        // Depth is then half of the height.
        let flatten = Matrix4::<f32>::new_translation(&Vector3::new(0.0, 0.0, -1.0))
            * Matrix4::new_nonuniform_scaling(&Vector3::new(1.0, 1.0, -1.0));

        let restore = Restore::new(gl);
        unsafe {
            gl.disable(glow::SCISSOR_TEST);
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.heights.framebuffer.name));
            gl.depth_mask(true);
            gl.clear(glow::DEPTH_BUFFER_BIT);
        }
        draw_subject(&View::from_matrices(from_below, flatten, [HEIGHTS; 2]))?;
        State { depth: false, ..State::SOLID }.set(gl, [0; 2], [SHADES; 2]);
        let mut source = &self.heights;
        for (pass, target) in self.passes.iter().zip(&self.shades) {
            unsafe { gl.bind_framebuffer(glow::FRAMEBUFFER, Some(target.framebuffer.name)) };
            self.paint(pass, source, ("top", &[height / half]), 3);
            source = target;
        }
        drop(restore);

        let cull = Some(if view.is_mirrored() { glow::BACK } else { glow::FRONT });
        State { depth: true, writes_depth: false, mix: Mix::Over, cull }.set(
            gl,
            view.corner,
            view.size,
        );
        self.paint(
            &self.drawing,
            source,
            ("to_clip", (view.projection * view.model_view * placement).as_slice()),
            4,
        );
        State::SOLID.set(gl, view.corner, view.size);
        Ok(())
    }

    fn paint(
        &self,
        program: &Program,
        source: &Target,
        (name, values): (&str, &[f32]),
        corners: i32,
    ) {
        let program = program.bind();
        program.floats(name, values);
        source.texture.bind(0);
        self.vertex_array.bind([]);
        unsafe {
            self.gl.draw_arrays(glow::TRIANGLE_STRIP, 0, corners);
            // WebGL refuses to draw into a texture that is still bound.
            self.gl.bind_texture(glow::TEXTURE_2D, None);
        }
    }
}

/// Puts the caller's framebuffer and scissor test back.
struct Restore<'a> {
    gl: &'a Gl,
    framebuffer: Option<glow::Framebuffer>,
    has_scissor: bool,
}

impl<'a> Restore<'a> {
    fn new(gl: &'a Gl) -> Self {
        // In a browser, glow panics if it is asked for the canvas's own framebuffer.
        let is_own = unsafe { gl.get_parameter_i32(glow::DRAW_BUFFER0) } == glow::BACK as i32;
        let framebuffer = (!is_own)
            .then(|| unsafe { gl.get_parameter_framebuffer(glow::DRAW_FRAMEBUFFER_BINDING) })
            .flatten();
        Self { gl, framebuffer, has_scissor: unsafe { gl.is_enabled(glow::SCISSOR_TEST) } }
    }
}

impl Drop for Restore<'_> {
    fn drop(&mut self) {
        unsafe {
            self.gl.bind_framebuffer(glow::FRAMEBUFFER, self.framebuffer);
            if self.has_scissor {
                self.gl.enable(glow::SCISSOR_TEST);
            }
        }
    }
}

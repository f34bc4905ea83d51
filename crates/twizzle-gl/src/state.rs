//! The context's abilities, and the state that draw calls set.

use glow::{Context, HasContext};
use twizzle::Language;

use crate::error::{Error, Result};

/// The shading language to ask twizzle for, for use in this context.
pub fn shader_language(gl: &Context) -> Language {
    if gl.version().is_embedded { Language::GlslEs300 } else { Language::Glsl330 }
}

/// Whether the context is at least this version of desktop GL, or that version of ES.
pub(crate) fn is_at_least(gl: &Context, desktop: (u32, u32), embedded: (u32, u32)) -> bool {
    let version = gl.version();
    (version.major, version.minor) >= if version.is_embedded { embedded } else { desktop }
}

pub(crate) fn require_within(
    gl: &Context,
    what: &'static str,
    size: usize,
    limit: u32,
) -> Result<()> {
    let limit = unsafe { gl.get_parameter_i32(limit) }.max(0) as usize;
    if size <= limit { Ok(()) } else { Err(Error::Limit { what, size, limit }) }
}

#[derive(Clone, Copy)]
pub(crate) enum Mix {
    Replace,
    Over,
    Add,
}

#[derive(Clone, Copy)]
pub(crate) struct State {
    pub depth: bool,
    pub writes_depth: bool,
    pub mix: Mix,
    /// `glow::FRONT` or `glow::BACK`.
    pub cull: Option<u32>,
}

impl State {
    pub const SOLID: Self = Self { depth: true, writes_depth: true, mix: Mix::Replace, cull: None };

    pub fn set(self, gl: &Context, [left, bottom]: [i32; 2], size: [u32; 2]) {
        let switch = |capability, on| unsafe {
            if on { gl.enable(capability) } else { gl.disable(capability) }
        };
        switch(glow::DEPTH_TEST, self.depth);
        switch(glow::BLEND, !matches!(self.mix, Mix::Replace));
        switch(glow::CULL_FACE, self.cull.is_some());
        if !gl.version().is_embedded {
            switch(glow::PROGRAM_POINT_SIZE, true);
        }
        let [width, height] = size.map(|side| side.min(i32::MAX as u32) as i32);
        unsafe {
            gl.viewport(left, bottom, width, height);
            gl.depth_func(glow::LESS);
            gl.depth_mask(self.writes_depth);
            gl.front_face(glow::CCW);
            gl.cull_face(self.cull.unwrap_or(glow::BACK));
            gl.blend_equation(glow::FUNC_ADD);
            gl.blend_func(
                glow::ONE,
                if matches!(self.mix, Mix::Add) { glow::ONE } else { glow::ONE_MINUS_SRC_ALPHA },
            );
        }
    }
}

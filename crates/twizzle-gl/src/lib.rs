//! Draws twizzle's deformed meshes and morphing points with OpenGL 3.3 core or OpenGL ES 3.0.
//!
//! Geometry is uploaded once and moved in the shader, so a frame uploads only uniforms.
//!
//! # Your context
//!
//! Everything here shares your [`glow::Context`], which must be current whenever you call or drop
//! it. Objects are freed on drop. Drawing goes to the bound framebuffer, which should not convert
//! to sRGB, since the shaders write sRGB with premultiplied alpha.
//!
//! A draw call sets the viewport, the depth test, function and mask, blending, face culling and
//! (on desktop GL) program point size. It uses uniform-buffer binding 0 and the lowest texture
//! units, and leaves no program or vertex array bound.

#![allow(unsafe_code, reason = "every GL call is unsafe")]
#![allow(
    clippy::undocumented_unsafe_blocks,
    reason = "they all rest on the current context, as documented above"
)]

mod backdrop;
mod error;
mod film;
#[cfg(feature = "headless")]
mod headless;
mod mesh;
mod objects;
mod offscreen;
mod points;
mod show;
mod state;

pub use backdrop::Backdrop;
pub use error::Error;
pub use film::{Film, Shot};
pub use glow;
#[cfg(feature = "headless")]
pub use headless::{Api, Headless};
pub use mesh::{MeshRenderer, Shading};
pub use offscreen::Offscreen;
pub use points::{Layer, Look, Method, MorphRenderer, Style};
pub use show::ShowRenderer;
pub use state::{View, shader_language};

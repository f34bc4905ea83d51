//! Points, morphed in the shader, and drawn either as `GL_POINTS` or by compute shaders.

mod look;
mod pass;
mod raster;
mod renderer;
mod splat;
mod uploads;

pub use look::{Layer, Look, Style};
pub use renderer::{Method, MorphRenderer};

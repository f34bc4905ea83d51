//! Points, morphed in the shader.

mod renderer;
mod shapes;

pub use renderer::{Layer, Look, MorphRenderer};

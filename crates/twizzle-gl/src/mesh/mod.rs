//! Models, deformed in the vertex shader.

mod part;
mod renderer;

pub use renderer::{MeshRenderer, Shading};

//! Models, blended and deformed in the vertex shader.

mod blend;
mod part;
mod renderer;

pub use renderer::{MeshRenderer, Shading};

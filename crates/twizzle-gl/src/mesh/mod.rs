//! Models, blended and deformed in the vertex shader.

mod blend;
mod part;
mod renderer;
mod sorting;

pub use renderer::{MeshRenderer, Shading};

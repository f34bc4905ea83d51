//! Swaying grass, a road on a path and a blended face, drawn by wgpu with twizzle's shaders.

pub mod gpu;
pub mod renderer;
pub mod scene;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

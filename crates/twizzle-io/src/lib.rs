//! Opens and saves twizzle's models and pictures by path.
//!
//! ```no_run
//! let mut model = twizzle_io::open("vase.glb")?.model;
//! model.convert(twizzle::Up::Z, 1000.0)?;
//! twizzle_io::save(&model, "vase.stl")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Saving is atomic: until it has succeeded, any old file stays whole.

mod error;
mod file;
pub mod gallery;
mod inputs;
mod listing;
mod memory;
mod model;
mod picture;
pub mod project;

pub use error::{Cause, Error, printable};
pub use inputs::Inputs;
pub use listing::shader_listing;
pub use memory::Memory;
pub use model::{Opened, Saved, format_of, open, open_with_assets, save, save_flipbook};
pub use picture::{
    AnimationFormat, Timing, frame_path, is_picture, leftover_frames, open_image, save_animation,
    save_image,
};

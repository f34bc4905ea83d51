//! Opens and saves twizzle's models and pictures by path.
//!
//! Saving is atomic: until it has succeeded, any old file stays whole.

mod error;
mod file;
mod model;
mod picture;

pub use error::{Cause, Error, printable};
pub use model::{open, save};
pub use picture::{AnimationWriter, open_image, save_image};

//! Laying an axis along a curve.

mod formula;
mod frames;
#[expect(clippy::module_inception, reason = "a file is named for its type")]
mod path;
mod step;

pub use path::{Fit, Path};
pub(super) use step::STEP;

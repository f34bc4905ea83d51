//! Deformers: functions that move every point of space.
//!
//! A [`Deformer`] is a formula placed on an [`Axis`]. A slice, array or `Vec` of them is a stack,
//! and the [`Deform`] trait runs either.

mod axis;
mod deformer;
mod formula;
mod frame;
mod kernel;
mod shader;
mod stack;
mod step;
mod twist;

pub use axis::Axis;
pub use deformer::Deformer;
pub use formula::{Formula, Site};
pub use stack::Deform;

//! Deformers: functions that move every point of space.
//!
//! A [`Deformer`] is a formula placed on an [`Axis`]. A slice, array or `Vec` of them is a stack,
//! and the [`Deform`] trait runs either, on slices, on whole models or as a shader.
//!
//! ```
//! use twizzle::{Axis, Deform, Deformer};
//!
//! let axis = Axis::Y.with_range(0.0..2.0)?;
//! let stack = [Deformer::taper(-0.5, axis)?, Deformer::twist(3.0, axis)?, Deformer::bend(1.0, axis)?];
//! let mut moved = [[0.0; 3]; 2];
//! stack.apply(&[[0.5, 0.0, 0.5], [0.5, 2.0, 0.5]], &mut moved)?;
//! assert_eq!(moved[0], [0.5, 0.0, 0.5]);
//! # Ok::<(), twizzle::Error>(())
//! ```

mod axis;
mod bend;
mod bounds;
mod deformer;
mod falloff;
mod field;
mod fit;
mod formula;
mod frame;
mod jacobian;
mod kernel;
mod lattice;
mod models;
mod run;
mod shader;
mod sideways;
mod stack;
mod stage;
mod stretch;
mod taper;
mod text;
mod twist;
mod wave;

pub use axis::Axis;
pub use deformer::Deformer;
pub use falloff::Falloff;
pub(crate) use field::Field;
pub use formula::{Formula, Site};
pub use lattice::Lattice;
pub(crate) use models::check_weights;
pub(crate) use run::{Job, run};
pub use shader::Shader;
pub use stack::{Deform, Vertices, VerticesMut};
pub use text::{Extent, Kind, Length, Step, StepError};

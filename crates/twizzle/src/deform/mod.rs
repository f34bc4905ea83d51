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

// What a deformer is.
mod axis;
mod curve;
mod deformer;
mod detail;
mod falloff;
mod fit;
mod formula;
mod kinds;
#[cfg(feature = "serde")]
mod saved;
mod sideways;
mod steps;

// How a formula becomes code.
mod frame;
mod recording;
mod shader;
mod stage;

// How a stack runs.
mod bounds;
mod field;
mod inlined;
mod interleaved;
mod interpreted;
mod intervals;
mod inverse;
mod jacobian;
mod models;
mod repeats;
mod run;
mod stack;
mod tile;

pub use axis::Axis;
pub use deformer::Deformer;
pub use falloff::Falloff;
pub use formula::{Formula, Site};
pub use kinds::{Fit, Kind, Lattice, Noise, Path};
pub use shader::{Member, Shader};
pub use stack::{Deform, Vertices, VerticesMut};
pub use steps::{Extent, Form, Key, Length, Slider, Step, StepError, Value};
pub(crate) use {
    field::Field, jacobian::at as jacobian_at, models::check_weights, repeats::repeated, run::Job,
    run::run,
};

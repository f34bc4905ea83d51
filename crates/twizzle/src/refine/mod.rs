//! Subdivides a model only where, and only in the directions that, a stack needs.
//!
//! Each round probes the new triangles against the true deformation. One that is too far off cuts
//! an edge, and every triangle on that edge is split there, so the surface never opens. Inside a
//! flat region, edges are then flipped to suit the way that the deformation curves it.
//!
//! ```
//! use twizzle::{Axis, Deformer, Model, refine::Refiner, shapes::Bar};
//!
//! let mut model = Model::from(Bar::new([20.0, 60.0, 20.0]).mesh()?);
//! let twist = Deformer::twist(std::f32::consts::TAU, Axis::fit(&model)?)?;
//! let report = Refiner::new(0.05)?.deform(&twist, &mut model)?;
//! assert!(report.error <= 0.05 && model.triangle_count() > 1000);
//! # Ok::<(), twizzle::Error>(())
//! ```

mod refiner;
mod report;
mod rounds;

// The mesh that is worked on, and the way back to a model.
mod carry;
mod points;
mod regions;
mod surface;
mod values;

// Where it needs more triangles, and which.
mod cut;
mod flips;
mod metric;
mod probe;
mod thickness;

// Keeping a solid solid.
#[cfg(feature = "solid")]
mod crossings;
mod ends;
mod folds;
mod welds;

#[cfg(feature = "solid")]
pub use crossings::crossings;
pub use folds::folds;
pub use refiner::Refiner;
pub use report::{Report, warnings};

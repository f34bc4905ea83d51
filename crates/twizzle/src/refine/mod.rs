//! Subdivides a model only where, and only in the directions that, a stack needs.
//!
//! Each round probes the new triangles against the true deformation. One that is too far off picks
//! the edge across which the surface curves most, and every triangle on that edge is split there,
//! so the surface never opens.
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

mod carry;
mod folds;
mod points;
mod probe;
mod refiner;
mod surface;

pub use folds::folds;
pub use refiner::{Refiner, Report};

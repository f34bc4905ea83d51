//! Point morphs: each point of one shape travels to its partner in another.
//!
//! A [`Morph`] is a pure function of time, so nothing drifts. A [`Stepper`] is a small clock on top.
//!
//! ```
//! use twizzle::{Morph, Stepper, shapes::random_cloud};
//!
//! let (from, to) = (random_cloud(486, 1.0, 1)?, random_cloud(486, 7.0, 2)?);
//! let mut stepper = Stepper::new(Morph::new(from, to.clone())?, 200)?;
//! let mut positions = vec![[0.0; 3]; 486];
//! while !stepper.is_done() {
//!     stepper.step();
//!     stepper.positions(&mut positions)?;
//! }
//! assert_eq!(positions, to.positions());
//! # Ok::<(), twizzle::Error>(())
//! ```

mod formula;
mod kernel;
mod pair;
mod stepper;

pub use formula::shader;
pub use pair::Morph;
pub use stepper::Stepper;

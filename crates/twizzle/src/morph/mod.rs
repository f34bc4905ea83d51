//! Point morphs: each point of one shape travels to its partner in another.
//!
//! A [`Morph`] is a pure function of time, so nothing drifts, and a [`Stepper`] is a small clock on
//! top. A [`Sequence`] takes any shapes to matched morphs in one call, and a [`Player`] can turn
//! one aside in mid-flight.
//!
//! ```
//! use std::time::Duration;
//! use twizzle::{morph::{Choreography, Sequence}, shapes};
//!
//! let shapes = [shapes::sphere(1.0, 32, 16)?.into(), shapes::torus(9.0, 2.0, 32, 16)?.into()];
//! let sequence = Sequence::new(&shapes, &Choreography::default().with_points(5000))?;
//! let (morph, t) = sequence.at(Duration::from_secs(2));
//! let mut positions = vec![[0.0; 3]; 5000];
//! morph.positions_at(t, &mut positions)?;
//! # Ok::<(), twizzle::Error>(())
//! ```

mod choreography;
mod formula;
mod kernel;
mod motion;
mod pair;
mod player;
mod sequence;
mod shader;
mod stepper;

pub use choreography::Choreography;
pub use motion::{Easing, Motion};
pub use pair::Morph;
pub use player::Player;
pub use sequence::Sequence;
pub use shader::shader;
pub use stepper::Stepper;

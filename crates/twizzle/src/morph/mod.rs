//! Point morphs: each point of one shape travels to its partner in another.
//!
//! A [`Morph`] is a pure function of time, so nothing drifts, and a [`Stepper`] is a small clock on
//! top. A [`Sequence`] takes any shapes to matched morphs in one call, and a [`Player`] can turn
//! one aside in mid-flight.
//! The [crate's overview](crate) has an example.

mod choreography;
mod formula;
mod kernel;
mod motion;
mod pair;
mod player;
mod sequence;
mod shader;
mod stepper;
mod stream;

pub use choreography::Choreography;
pub use motion::{Easing, Motion};
pub use pair::Morph;
pub use player::Player;
pub use sequence::Sequence;
pub use shader::shader;
pub use stepper::Stepper;

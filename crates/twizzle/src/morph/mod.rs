//! Point morphs: each point of one shape travels to its partner in another.
//!
//! A [`Morph`] is a pure function of time, so nothing drifts, and a [`Stepper`] is a small clock on
//! top. A [`Sequence`] takes any shapes to matched morphs in one call, and a [`Player`] can turn
//! one aside in mid-flight.
//! The [crate's overview](crate) has an example.

#[cfg(all(feature = "matching", feature = "sample"))]
mod choreography;
#[cfg(all(feature = "matching", feature = "sample"))]
mod facing;
#[cfg(all(feature = "matching", feature = "sample", feature = "gltf"))]
pub(crate) mod flipbook;
mod formula;
#[cfg(all(feature = "matching", feature = "sample"))]
mod gradient;
mod kernel;
mod mix;
#[expect(clippy::module_inception, reason = "a file is named for its type")]
mod morph;
mod motion;
#[cfg(all(feature = "matching", feature = "sample"))]
mod player;
#[cfg(all(feature = "matching", feature = "sample"))]
mod sequence;
mod shader;
#[cfg(all(feature = "matching", feature = "sample"))]
pub(crate) mod stage;
mod stepper;
mod stream;

pub use mix::{mix, mix_interleaved};
pub use morph::Morph;
pub use motion::{Easing, Motion};
pub use shader::shader;
pub use stepper::Stepper;
#[cfg(all(feature = "matching", feature = "sample"))]
pub use {choreography::Choreography, player::Player, sequence::Sequence};

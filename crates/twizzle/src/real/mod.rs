//! The number that formulas are written over.
//!
//! A formula is written once, without branches, over [`Real`]. It is run once, on numbers that only
//! remember how they were made, and that record is its *tape*. From the tape come SIMD code,
//! derivatives, bounds and shader text. You only need this module to write a deformer of your own.

mod dual;
mod interval;
mod lanes;
#[expect(clippy::module_inception, reason = "a file is named for its type")]
mod real;
mod shuffle;
mod sparse;
pub(crate) mod tape;
mod vec3;

pub(crate) use dual::Dual;
pub(crate) use interval::Interval;
pub(crate) use lanes::{BLOCK, Lanes, TWO_TO_23, padded, simd_level, streaming_level, with_simd};
pub use real::Real;
pub(crate) use real::{TURNS_PER_RADIAN, lerp, mix, smoothstep};
pub(crate) use shuffle::Shuffle;
pub(crate) use sparse::Sparse;
pub use tape::Language;
pub use vec3::Vec3;
pub(crate) use vec3::each;

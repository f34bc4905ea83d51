//! Who travels where: pairs two clouds so that the summed squared distance is least.
//!
//! Small clouds are solved exactly. Large ones go from coarse to fine: paired clusters are halved,
//! their pairing is improved by solving small neighbourhoods exactly, and so on down to points.
//!
//! ```
//! let (a, b) = ([[0.0, 0.0, 0.0], [5.0, 0.0, 0.0]], [[6.0, 1.0, 0.0], [1.0, 1.0, 0.0]]);
//! let order = twizzle::matching::Matcher::new().pair(&a, &b)?;
//! assert_eq!(order.apply(&b)?, [b[1], b[0]]);
//! assert_eq!(order.apply(&["far", "near"])?, ["near", "far"]);
//! # Ok::<(), twizzle::Error>(())
//! ```

mod assignment;
mod auction;
mod clusters;
mod exact;
mod matcher;
mod permutation;
mod quality;
mod schedule;
mod sweep;

pub use matcher::Matcher;
pub use permutation::Permutation;
pub use quality::Quality;

//! Carries morph targets onto another mesh that lies on or near theirs, whatever its topology.
//!
//! Each vertex is tied to a point on the surface that has the targets. It moves as that point
//! does, and what stands off the surface turns with it. See [`Transfer`].

mod anchors;
mod bristles;
mod closest;
mod drivers;
mod follower;
mod options;
mod placement;
mod surface;
#[expect(clippy::module_inception, reason = "a file is named for its type")]
mod transfer;
mod turning;

pub use options::Options;
pub use transfer::Transfer;

type Vector = nalgebra::Vector3<f32>;

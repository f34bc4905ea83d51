//! Any shape as exactly so many evenly spread points.
//!
//! Each kind of shape offers several times as many candidates as are wanted. Those are cut into
//! equal, compact cells, and each cell keeps the one nearest its middle.
//!
//! ```
//! use twizzle::{Model, sample::Sampler, shapes};
//!
//! let ring = Model::from(shapes::torus(2.0, 0.5, 32, 16)?);
//! let cloud = Sampler::new(5000).sample(&ring.into())?;
//! assert_eq!(cloud.to_cloud().positions().len(), 5000);
//! # Ok::<(), twizzle::Error>(())
//! ```

mod cloud;
mod job;
mod picture;
mod rng;
mod sampler;
mod shares;
mod surface;
mod thin;

pub use crate::spatial::spacing;
pub(crate) use cloud::with_normals;
pub use sampler::{Sampler, Shape};
pub(crate) use {picture::figure_weights, sampler::fit_to_sphere, surface::Between};

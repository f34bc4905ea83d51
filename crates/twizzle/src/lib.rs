//! Twist, bend and morph 3D geometry, with the same result on the CPU and in a shader.
//!
//! Twist a mesh:
//!
//! ```
//! use twizzle::{Axis, Deform, Deformer, Model, shapes::Bar};
//!
//! let mut model = Model::from(Bar::new([1.0, 4.0, 1.0]).with_layers(64).mesh()?);
//! let twist = Deformer::twist(180_f32.to_radians(), Axis::Y.with_range(-2.0..2.0)?)?;
//! twist.deform(&mut model)?;
//! # Ok::<(), twizzle::Error>(())
//! ```
//!
//! Morph any shape into any other, as points or, with the `solid` feature, as a surface:
//!
//! ```
//! use twizzle::{Choreography, Sequence, shapes};
//!
//! let shapes = [shapes::sphere(1.0, 32, 16)?.into(), shapes::torus(9.0, 2.0, 32, 16)?.into()];
//! let sequence = Sequence::new(&shapes, &Choreography::default().with_points(5000))?;
//! let mut positions = vec![[0.0; 3]; 5000];
//! let (morph, t) = sequence.at(std::time::Duration::from_secs(2)); // every frame
//! morph.positions_at(t, &mut positions)?;
//! # Ok::<(), twizzle::Error>(())
//! ```
//!
//! Drive a face by its morph targets:
//!
//! ```
//! # let mut face = twizzle::Model::from(twizzle::shapes::sphere(1.0, 32, 16)?);
//! # face.bake_target("smile", &twizzle::Deformer::bend_rate(0.5, twizzle::Axis::X)?)?;
//! let blend = twizzle::Blend::new(&face);
//! let (smile, mut weights) = (blend.target("smile")?, blend.weights());
//! let mut positions = vec![[0.0; 3]; blend.vertex_count()];
//! weights.set(smile, 0.8)?; // every frame
//! blend.apply(&weights, &mut positions)?;
//! # Ok::<(), twizzle::Error>(())
//! ```
//!
//! Bulk data is `&[[f32; 3]]` in and your buffer out, so it can come from any maths library.
//! Checks run at construction. After its first frame, a per-frame call allocates only if it is
//! large enough to share among threads. Coordinates are right-handed and angles are radians.
//!
//! This crate touches no files, GL or clocks: `twizzle-io` opens paths and `twizzle-gl` draws.

// Helpers that only the optional modules call are checked with those on.
#![cfg_attr(
    not(all(feature = "gltf", feature = "serde", feature = "show", feature = "transfer")),
    allow(dead_code, unused_imports)
)]

pub mod blend;
pub mod deform;
mod error;
#[cfg(feature = "formats")]
pub mod formats;
mod interleaved;
#[cfg(feature = "matching")]
pub mod matching;
#[cfg(feature = "mint")]
pub mod mint;
pub mod model;
pub mod morph;
mod names;
mod parallel;
pub mod real;
#[cfg(feature = "refine")]
pub mod refine;
#[cfg(feature = "sample")]
pub mod sample;
mod shader_options;
pub mod shapes;
#[cfg(feature = "show")]
pub mod show;
#[cfg(feature = "solid")]
pub mod solid;
mod sorting;
mod spatial;
#[cfg(feature = "transfer")]
pub mod transfer;
pub mod view;
#[cfg(feature = "worker")]
pub mod worker;

pub use blend::Blend;
pub use deform::{Axis, Deform, Deformer};
pub use error::Error;
pub use interleaved::{Interleaved, InterleavedMut, Layout};
pub use model::{Bounds, Image, Material, Mesh, Model, Part, Up};
#[cfg(all(feature = "matching", feature = "sample"))]
pub use morph::{Choreography, Sequence};
pub use morph::{Morph, Stepper};
pub use nalgebra;
pub use real::Language;
#[cfg(feature = "refine")]
pub use refine::Refiner;
pub use shader_options::ShaderOptions;

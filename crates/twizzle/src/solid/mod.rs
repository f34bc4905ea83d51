//! Solid morphs: any mesh into any other, as a closed surface all the way.
//!
//! Each shape becomes a signed distance field, and points inside the two are matched. At any time
//! both fields are carried along that matching and blended, and the surface is where the blend is
//! zero. So holes can open and pieces can split, and limbs travel instead of melting.
//!
//! ```
//! use twizzle::solid::{SolidFrame, SolidSequence};
//! use twizzle::{Choreography, shapes};
//!
//! let shapes = [shapes::sphere(1.0, 32, 16)?.into(), shapes::torus(3.0, 1.0, 32, 16)?.into()];
//! let sequence = SolidSequence::new(&shapes, &Choreography::default().with_resolution(32))?;
//! let mut frame = SolidFrame::default();
//! let (morph, t) = sequence.at(std::time::Duration::from_secs(2)); // every frame
//! let mesh = morph.mesh_at(t, &mut frame)?;
//! assert!(mesh.triangles().len() > 1000);
//! # Ok::<(), twizzle::Error>(())
//! ```

// From any shape to a closed surface.
mod band;
mod crossings;
mod enclosure;
mod scan;
mod slab;

// From that surface to a field, and from two fields to their in-betweens.
mod blend;
mod body;
mod field;
mod flow;
mod morph;
mod sequence;

// What both use.
mod contour;
mod volume;

// Out to other programs.
#[cfg(feature = "gltf")]
mod flipbook;
#[cfg(feature = "gltf")]
mod simplify;

pub use morph::{SolidFrame, SolidMorph};
pub use sequence::SolidSequence;

//! Bytes to models and back: OBJ, PLY, STL, point lists and glTF.
//!
//! Nothing here touches a disk. `twizzle-io` opens and saves paths, with their textures.
//!
//! ```
//! use twizzle::formats::{NoCompanions, Format};
//!
//! let model = Format::Obj.read(b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3", &mut NoCompanions)?.model;
//! let mut stl = Vec::new();
//! Format::Stl.write(&model, &mut stl, &mut NoCompanions)?;
//! assert_eq!(stl.len(), 84 + 50);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assemble;
mod binary;
mod color;
mod companions;
mod error;
mod format;
mod gaps;
#[cfg(feature = "gltf")]
mod gltf;
mod losses;
mod notices;
mod obj;
mod origin;
mod ply;
mod points;
mod polygon;
mod stl;
mod text;

pub use companions::{Attachments, Companions, NoCompanions, Role};
pub use error::{Place, ReadError};
pub use format::{Format, Loaded};
#[doc(hidden)] // for twizzle-io, which adds notices of its own
pub use notices::condense_notices;

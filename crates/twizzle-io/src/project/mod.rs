//! The project file, and the jobs that the command line and the studio both run from it.
//!
//! ```
//! use twizzle_io::project::{Product, Project, Quiet};
//!
//! let text = "version = 1\nsteps = ['twist:90']\n[[input]]\nshape = 'box'";
//! let mut project: Project = text.parse()?;
//! let shapes = project.open_inputs(&mut Default::default(), &mut Quiet)?;
//! let mut triangles = 0;
//! project.export(shapes, "twisted.stl".as_ref(), &mut Quiet, &mut |_, product| {
//!     if let Product::Model(model) = product {
//!         triangles = model.triangle_count(); // or `twizzle_io::save` it
//!     }
//!     Ok(())
//! })?;
//! assert!(triangles > 100);
//! # Ok::<(), twizzle_io::project::Failure>(())
//! ```

mod deforming;
mod edit;
mod export;
mod morphing;
mod points;
#[expect(clippy::module_inception, reason = "a file is named for its type")]
mod project;
mod shot;
mod text;
mod watcher;

pub use edit::Edit;
pub use export::{Export, Product};
pub use morphing::Morphing;
pub use project::{Input, Mode, Project};
pub use shot::{Aim, Color, Filming, Shot};
pub use watcher::{Quiet, Watcher};

/// Why a job stopped, in words for a person. It downcasts to the typed error, where there is one.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

type Result<T = (), E = Failure> = std::result::Result<T, E>;

//! Models by path.

mod attachments;
mod companions;
mod open;
mod save;

use std::path::Path;

pub(crate) use attachments::plain_stem;
pub(crate) use open::open_as;
pub use open::{Opened, open, open_with_assets};
pub use save::{Saved, save, save_flipbook};
use twizzle::formats::Format;

use crate::error::{Cause, Result, at};
use crate::file::extension;

/// The format that a path's extension names.
pub fn format_of(path: impl AsRef<Path>) -> Result<Format> {
    let known = || {
        Format::ALL
            .iter()
            .map(|(_, extension)| format!(".{extension}"))
            .collect::<Vec<_>>()
            .join(", ")
    };
    at(path.as_ref(), || {
        Format::from_extension(&extension(path.as_ref())).ok_or_else(|| Cause::Extension(known()))
    })
}

use std::path::{Path, PathBuf};

use twizzle::Model;

use super::attachments::Beside;
use crate::error::{Result, at};
use crate::file::Draft;

/// What a person should know about how a model was saved.
#[derive(Clone, Debug)]
pub struct Saved {
    /// What the format could not hold, a sentence each.
    pub notices: Vec<String>,
    /// The materials, buffers and textures that go with the file.
    pub companions: Vec<PathBuf>,
}

/// Writes a model in the format of the path's extension.
///
/// The named file is replaced in one step, and nothing else ever is: a companion whose name is
/// taken by other contents gets a numbered one. A failure leaves everything as it was.
pub fn save(model: &Model, path: impl AsRef<Path>) -> Result<Saved> {
    let path = path.as_ref();
    let format = super::format_of(path)?;
    at(path, || {
        let (mut draft, mut beside) = (Draft::new(path)?, Beside::new(path));
        let mut notices = format.write(model, &mut draft, &mut beside)?;
        draft.commit()?;
        let companions = beside.keep();
        if path.is_symlink() && !companions.is_empty() {
            notices.push("this is a link, and its companions are beside it, not its target".into());
        }
        Ok(Saved { notices, companions })
    })
}

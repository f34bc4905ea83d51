use std::path::{Path, PathBuf};

use twizzle::Model;
use twizzle::formats::Format;
use twizzle::model::Flipbook;

use super::attachments::Beside;
use crate::error::{Result, at};
use crate::file::{Draft, follow_links};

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
/// A read-only file is refused. Through a symbolic link, all goes where the link leads.
pub fn save(model: &Model, path: impl AsRef<Path>) -> Result<Saved> {
    save_with(path.as_ref(), &|format, draft, beside| format.write(model, draft, beside))
}

/// Writes an animation to a `.glb` or a `.gltf`, as [`save`] writes a model.
pub fn save_flipbook(book: &Flipbook, path: impl AsRef<Path>) -> Result<Saved> {
    save_with(path.as_ref(), &|format, draft, beside| format.write_flipbook(book, draft, beside))
}

type Write<'a> = &'a dyn Fn(Format, &mut Draft, &mut Beside) -> std::io::Result<Vec<String>>;

fn save_with(path: &Path, write: Write<'_>) -> Result<Saved> {
    let format = super::format_of(path)?;
    at(path, || {
        let target = follow_links(path)?;
        let mut draft = Draft::new(&target)?;
        let mut beside = Beside::new(&target);
        let mut notices = write(format, &mut draft, &mut beside)?;
        draft.commit()?;
        let companions = beside.keep();
        if !companions.is_empty() && target.parent() != path.parent() {
            notices.push(
                "this is a link, and the companions are beside the file that it leads to".into(),
            );
        }
        Ok(Saved { notices, companions })
    })
}

use std::path::{Path, PathBuf};

use twizzle::Model;
use twizzle::formats::{Loaded, condense_notices};

use super::companions::Folder;
use crate::error::{Result, at};

/// A model, and what a person should know about how it was opened.
#[derive(Clone, Debug)]
pub struct Opened {
    /// The model.
    pub model: Model,
    /// What was left out or had to be assumed, a sentence each.
    pub notices: Vec<String>,
    /// Every file that was read, the model's own first.
    pub files: Vec<PathBuf>,
}

/// Reads a model in the format of its extension, with its materials, buffers and textures.
///
/// Those must lie in the model's folder or below it, so that a file from a stranger cannot have
/// files from elsewhere copied into what you save. Nothing is fetched from a network.
pub fn open(path: impl AsRef<Path>) -> Result<Opened> {
    open_with_assets(path, None)
}

/// Like [`open`], but companions may also lie in the folder `assets` or below it.
pub fn open_with_assets(path: impl AsRef<Path>, assets: Option<&Path>) -> Result<Opened> {
    open_as(path.as_ref(), assets, true)
}

pub(crate) fn open_as(path: &Path, assets: Option<&Path>, wants_maps: bool) -> Result<Opened> {
    let format = super::format_of(path)?;
    let assets = assets.map(|assets| at(assets, || Ok(assets.canonicalize()?))).transpose()?;
    at(path, || {
        let bytes = crate::file::read(path)?;
        let mut folder = Folder::of(path, assets, wants_maps)?;
        let Loaded { model, mut notices } = format.read(&bytes, &mut folder)?;
        notices.extend(folder.notices);
        Ok(Opened { model, notices: condense_notices(notices), files: folder.files })
    })
}

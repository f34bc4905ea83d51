use std::path::Path;

use twizzle::Model;
use twizzle::formats::{Loaded, points};

use crate::error::{Result, at};
use crate::file::Draft;

/// Reads a point list.
pub fn open(path: impl AsRef<Path>) -> Result<Loaded> {
    at(path.as_ref(), || Ok(points::read(&std::fs::read(&path)?)?))
}

/// Writes a model's vertices in the `Vertices: N` format.
pub fn save(model: &Model, path: impl AsRef<Path>) -> Result<()> {
    at(path.as_ref(), || {
        let mut draft = Draft::new(path.as_ref())?;
        points::write(model, points::Style::Lesson, &mut draft)?;
        Ok(draft.commit()?)
    })
}

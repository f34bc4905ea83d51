//! Opening the files named on an example's command line.

use std::path::Path;

use twizzle::sample::Shape;
use twizzle::{Model, Up};

use crate::Result;

/// Opens a model, and prints any notices.
pub fn open_model(path: &Path) -> Result<Model> {
    let opened = twizzle_io::open(path)?;
    opened.notices.iter().for_each(|notice| eprintln!("note: {path:?}: {notice}"));
    Ok(opened.model)
}

/// Opens a model or a picture. `up` overrides a model's own.
pub fn open_shape(path: &Path, up: Option<Up>) -> Result<Shape> {
    if twizzle_io::is_picture(path) {
        return Ok(twizzle_io::open_image(path)?.into());
    }
    let mut model = open_model(path)?;
    model.up = up.unwrap_or(model.up);
    Ok(model.into())
}

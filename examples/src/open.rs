//! Opening the files named on an example's command line.

use std::path::Path;

use twizzle::sample::Shape;
use twizzle::{Model, Up};

use twizzle_io::Inputs;

use crate::Result;

/// Opens a model, and prints any notices.
pub fn open_model(path: &Path) -> Result<Model> {
    Ok(noted(path, Inputs::default().open_model(path)?))
}

/// Likewise for a model or a picture. `up` overrides a model's own.
pub fn open_shape(path: &Path, up: Option<Up>) -> Result<Shape> {
    let mut inputs = Inputs::default();
    inputs.up = up;
    Ok(noted(path, inputs.open_shape(path)?))
}

fn noted<T>(path: &Path, (opened, notices): (T, Vec<String>)) -> T {
    for notice in notices {
        eprintln!("note: {path:?}: {notice}");
    }
    opened
}

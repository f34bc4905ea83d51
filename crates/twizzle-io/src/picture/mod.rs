//! PNG and JPEG in; PNG and animations out.

mod animation;
mod decode;
mod encode;

use std::io::Write;
use std::path::Path;

pub use animation::AnimationWriter;
use twizzle::Image;

use crate::error::{Cause, Result, at};
use crate::file::{Draft, extension};

/// Reads any kind of PNG or JPEG, by its contents, as 8-bit RGBA.
pub fn open_image(path: impl AsRef<Path>) -> Result<Image> {
    at(path.as_ref(), || decode::decode(&std::fs::read(&path)?).map_err(Cause::Picture))
}

/// Writes a PNG.
pub fn save_image(image: &Image, path: impl AsRef<Path>) -> Result<()> {
    let path = path.as_ref();
    at(path, || {
        if extension(path) != "png" {
            return Err(Cause::Extension(".png"));
        }
        let mut draft = Draft::new(path)?;
        draft.write_all(&encode::png(image)?)?;
        Ok(draft.commit()?)
    })
}

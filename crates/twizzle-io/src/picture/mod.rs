//! PNG and JPEG in; PNG and animations out.

mod animation;
mod decode;
mod encode;
mod gif;

use std::io::Write;
use std::path::Path;

pub use animation::{AnimationFormat, Timing, frame_path, save_animation};
pub(crate) use decode::decode;
pub(crate) use encode::png;
use twizzle::Image;

use crate::error::{Cause, Result, at};
use crate::file::{Draft, extension};

/// Whether a path's extension is that of a picture that [`open_image`] reads.
pub fn is_picture(path: impl AsRef<Path>) -> bool {
    matches!(extension(path.as_ref()).as_str(), "png" | "jpg" | "jpeg")
}

/// Reads any kind of PNG or JPEG, by its contents, as 8-bit RGBA.
pub fn open_image(path: impl AsRef<Path>) -> Result<Image> {
    at(path.as_ref(), || decode(&crate::file::read(path.as_ref())?).map_err(Cause::Picture))
}

/// Writes a PNG.
pub fn save_image(image: &Image, path: impl AsRef<Path>) -> Result<()> {
    let path = path.as_ref();
    at(path, || {
        if extension(path) != "png" {
            return Err(Cause::Extension(".png".to_owned()));
        }
        let mut draft = Draft::new(path)?;
        draft.write_all(&png(image)?)?;
        Ok(draft.commit()?)
    })
}

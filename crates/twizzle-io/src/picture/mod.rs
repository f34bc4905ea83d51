//! PNG, JPEG and WebP in; PNG and animations out.

mod animation;
mod decode;
mod encode;
mod gif;
mod orientation;
mod timing;

use std::io::Write;
use std::path::Path;

pub(crate) use animation::encode_animation;
pub use animation::{AnimationFormat, frame_path, leftover_frames, save_animation};
pub(crate) use decode::decode;
pub(crate) use encode::png;
pub use timing::Timing;
use twizzle::Image;

use crate::error::{Cause, Result, at};
use crate::file::{Draft, extension};

/// Whether a path's extension is that of a picture that [`open_image`] reads.
pub fn is_picture(path: impl AsRef<Path>) -> bool {
    matches!(extension(path.as_ref()).as_str(), "png" | "jpg" | "jpeg" | "webp")
}

/// Reads any kind of PNG, JPEG or WebP, by its contents, as 8-bit RGBA. A photo is turned upright.
pub fn open_image(path: impl AsRef<Path>) -> Result<Image> {
    at(path.as_ref(), || read_image(&crate::file::read(path.as_ref())?))
}

pub(crate) fn read_image(file: &[u8]) -> Result<Image, Cause> {
    Ok(orientation::upright(decode(file).map_err(Cause::Picture)?, file))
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

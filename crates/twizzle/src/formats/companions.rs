//! The files that travel with a model: materials, buffers and pictures.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use super::text::quoted;
use crate::Image;

/// What a model wants a companion file for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// An OBJ's material library.
    Materials,
    /// A glTF's buffer.
    Buffer,
    /// A texture.
    Picture,
}

/// Supplies the files that a model names, while it is read. Errors are sentences for a person.
pub trait Companions {
    /// The bytes at `path`, which comes from the model and so cannot be trusted: it may lead
    /// anywhere, or to one large buffer again and again.
    fn read(&mut self, path: &str, role: Role) -> Result<Vec<u8>, String>;

    /// The pixels of a PNG, JPEG or WebP.
    fn decode(&mut self, bytes: &[u8]) -> Result<Image, String>;

    /// Whether to decode the maps of a [`Finish`](crate::model::Finish). A job that draws nothing
    /// can spare the time, and a glTF that is saved again still has them.
    fn wants_maps(&self) -> bool {
        true
    }
}

/// Stores the files that a model needs beside it, while it is written.
pub trait Attachments {
    /// Stores a file with this extension, made of these pieces, and returns its relative path.
    fn attach(&mut self, extension: &str, pieces: &[&[u8]]) -> io::Result<String>;

    /// A picture as a PNG.
    fn encode(&mut self, image: &Image) -> io::Result<Vec<u8>>;
}

/// No companions and no picture codecs. Reading then leaves out materials and textures with a
/// notice, and writing anything that needs them fails.
#[derive(Clone, Copy, Debug)]
pub struct NoCompanions;

const NEEDS_IO: &str = "companion files and picture codecs come with twizzle-io";

impl Companions for NoCompanions {
    fn wants_maps(&self) -> bool {
        false
    }
    fn read(&mut self, _: &str, _: Role) -> Result<Vec<u8>, String> {
        Err(NEEDS_IO.to_owned())
    }

    fn decode(&mut self, _: &[u8]) -> Result<Image, String> {
        Err(NEEDS_IO.to_owned())
    }
}

impl Attachments for NoCompanions {
    fn attach(&mut self, _: &str, _: &[&[u8]]) -> io::Result<String> {
        Err(io::Error::other(NEEDS_IO))
    }

    fn encode(&mut self, _: &Image) -> io::Result<Vec<u8>> {
        Err(io::Error::other(NEEDS_IO))
    }
}

/// The extension and media type of a picture, by its first bytes.
pub(super) fn picture_kind(bytes: &[u8]) -> Option<(&'static str, &'static str)> {
    let kinds: [(usize, &[u8], _); 6] = [
        (0, b"\x89PNG", ("png", "image/png")),
        (0, b"\xFF\xD8\xFF", ("jpg", "image/jpeg")),
        (8, b"WEBP", ("webp", "image/webp")),
        (0, b"\xABKTX 20", ("ktx2", "image/ktx2")),
        (4, b"ftypavif", ("avif", "image/avif")),
        (0, b"DDS ", ("dds", "image/vnd-ms.dds")),
    ];
    kinds
        .into_iter()
        .find(|(at, mark, _)| bytes.get(*at..).is_some_and(|rest| rest.starts_with(mark)))
        .map(|kind| kind.2)
}

/// The extension for a picture that an MTL names. Those may be of kinds that we cannot decode.
pub(super) fn map_extension(path: &str, bytes: &[u8]) -> Option<&'static str> {
    let kinds: [(&[u8], _); 10] = [
        (b"BM", "bmp"),
        (b"GIF8", "gif"),
        (b"II*\0", "tif"),
        (b"MM\0*", "tif"),
        (b"v/1\x01", "exr"),
        (b"#?RADIANCE", "hdr"),
        (b"#?RGBE", "hdr"),
        (b"8BPS", "psd"),
        (b"P6", "ppm"),
        (b"P5", "pgm"),
    ];
    let marked = kinds.into_iter().find(|(mark, _)| bytes.starts_with(mark)).map(|kind| kind.1);
    // A TGA has no mark, only a colour map flag and an image type from a short list.
    let is_tga =
        path.to_lowercase().ends_with(".tga") && matches!(bytes, [_, 0 | 1, 1..=3 | 9..=11, ..]);
    picture_kind(bytes).map(|kind| kind.0).or(marked).or(is_tga.then_some("tga"))
}

/// A picture's own file if that is a PNG or JPEG, which every reader takes, or else a fresh PNG.
pub(super) fn encoded<'a>(
    image: &'a Image,
    attachments: &mut dyn Attachments,
) -> io::Result<Cow<'a, [u8]>> {
    match image.file().filter(|file| matches!(picture_kind(file), Some(("png" | "jpg", _)))) {
        Some(file) => Ok(file.into()),
        None => attachments.encode(image).map(Cow::Owned),
    }
}

pub(super) fn attach_picture(file: &[u8], attachments: &mut dyn Attachments) -> io::Result<String> {
    attachments.attach(picture_kind(file).map_or("bin", |kind| kind.0), &[file])
}

/// Decodes each of a model's pictures once. One that fails costs a notice.
#[derive(Default)]
pub(super) struct Pictures(HashMap<String, Option<Arc<Image>>>);

impl Pictures {
    pub fn open(
        &mut self,
        path: &str,
        companions: &mut dyn Companions,
        notices: &mut Vec<String>,
    ) -> Option<Arc<Image>> {
        self.get(format!("left out the texture {}", quoted(path)), path, notices, || {
            let file = companions.read(path, Role::Picture)?;
            Ok(companions.decode(&file)?.with_file(file))
        })
    }

    /// `loss` starts the notice, if one is needed.
    pub fn get(
        &mut self,
        loss: String,
        key: &str,
        notices: &mut Vec<String>,
        load: impl FnOnce() -> Result<Image, String>,
    ) -> Option<Arc<Image>> {
        let load = || {
            load().inspect_err(|cause| notices.push(format!("{loss}: {cause}"))).ok().map(Arc::new)
        };
        self.0.entry(key.to_owned()).or_insert_with(load).clone()
    }
}

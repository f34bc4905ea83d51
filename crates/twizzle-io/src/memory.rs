//! Files with no disk under them, as a browser has.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

use twizzle::formats::{Attachments, Companions, Loaded, Role, condense_notices};
use twizzle::model::Flipbook;
use twizzle::{Image, Model};

use crate::error::{Error, Result, at};
use crate::model::{format_of, plain_stem};
use crate::picture::{self, Timing};

/// A folder in memory. A path finds a file by its last part alone, in either case.
///
/// Files of one name are kept apart by the upload that they came in, if their paths start with
/// `upload-NUMBER/`. Such a path, and a model that it opens, finds the file of its own upload, or else
/// the latest before that, or else the latest of all. So a new file never takes the place of one in use.
///
/// ```
/// let mut memory = twizzle_io::Memory::default();
/// memory.save(&twizzle_io::gallery::ball()?, "ball.obj")?;
/// let names = Vec::from_iter(memory.files().map(|(name, _)| name));
/// assert_eq!(names, ["ball.mtl", "ball.obj", "ball.png"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Memory(BTreeMap<(String, u32), File>);

/// Its name as it was given, and its contents.
type File = (String, Arc<Vec<u8>>);

impl Memory {
    /// Adds a file, in place of any with that name and upload.
    pub fn insert(&mut self, path: impl AsRef<Path>, bytes: Vec<u8>) {
        let name = Self::name_of(path.as_ref());
        self.0.insert((name.to_lowercase(), upload_of(path.as_ref())), (name, bytes.into()));
    }

    /// Each file's name and contents.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.values().map(|(name, bytes)| (name.as_str(), bytes.as_slice()))
    }

    /// The last part of a path from any system.
    pub fn name_of(path: &Path) -> String {
        path.to_string_lossy().rsplit(['/', '\\']).next().unwrap_or_default().to_owned()
    }

    pub(crate) fn get(&self, path: &Path) -> io::Result<&[u8]> {
        self.find(path, upload_of(path))
    }

    fn find(&self, path: &Path, upload: u32) -> io::Result<&[u8]> {
        let name = Self::name_of(path).to_lowercase();
        let latest = |up_to| self.0.range((name.clone(), 0)..=(name.clone(), up_to)).next_back();
        latest(upload)
            .or_else(|| latest(u32::MAX))
            .map(|(_, (_, bytes))| bytes.as_slice())
            .ok_or_else(|| io::Error::other("this file is missing; open or drop it too"))
    }

    pub(crate) fn open(&self, path: &Path) -> Result<(Model, Vec<String>)> {
        let format = format_of(path)?;
        let Loaded { model, notices } =
            at(path, || Ok(format.read(self.get(path)?, &mut Upload(self, upload_of(path)))?))?;
        Ok((model, condense_notices(notices)))
    }

    /// Like [`save`](crate::save). Returns the notices.
    pub fn save(&mut self, model: &Model, path: impl AsRef<Path>) -> Result<Vec<String>> {
        let format = format_of(&path)?;
        self.write(path.as_ref(), |out, beside| format.write(model, out, beside))
    }

    /// Like [`save_flipbook`](crate::save_flipbook).
    pub fn save_flipbook(
        &mut self,
        book: &Flipbook,
        path: impl AsRef<Path>,
    ) -> Result<Vec<String>> {
        let format = format_of(&path)?;
        self.write(path.as_ref(), |out, beside| format.write_flipbook(book, out, beside))
    }

    /// Like [`save_image`](crate::save_image).
    pub fn save_image(&mut self, image: &Image, path: impl AsRef<Path>) -> Result<()> {
        let bytes = at(path.as_ref(), || Ok(picture::png(image)?))?;
        self.insert(path, bytes);
        Ok(())
    }

    /// Like [`save_animation`](crate::save_animation), for a GIF or an animated PNG.
    pub fn save_animation<E: From<Error>>(
        &mut self,
        path: impl AsRef<Path>,
        timing: &Timing,
        draw: impl FnMut(u32) -> Result<Image, E>,
    ) -> Result<(), E> {
        let bytes = picture::encode_animation(path.as_ref(), timing, draw)?;
        self.insert(path, bytes);
        Ok(())
    }

    fn write(
        &mut self,
        path: &Path,
        write: impl FnOnce(&mut Vec<u8>, &mut Beside<'_>) -> io::Result<Vec<String>>,
    ) -> Result<Vec<String>> {
        let mut bytes = Vec::new();
        let notices = at(path, || {
            Ok(write(&mut bytes, &mut Beside { memory: self, stem: plain_stem(path) })?)
        })?;
        self.insert(path, bytes);
        Ok(notices)
    }
}

fn upload_of(path: &Path) -> u32 {
    let number = || path.to_str()?.strip_prefix("upload-")?.split_once('/')?.0.parse().ok();
    number().unwrap_or_default()
}

/// The files as a model of one upload finds them.
struct Upload<'a>(&'a Memory, u32);

impl Companions for Upload<'_> {
    fn read(&mut self, path: &str, _: Role) -> Result<Vec<u8>, String> {
        self.0.find(path.as_ref(), self.1).map(<[u8]>::to_vec).map_err(|error| error.to_string())
    }

    fn decode(&mut self, bytes: &[u8]) -> Result<Image, String> {
        picture::decode(bytes)
    }
}

struct Beside<'a> {
    memory: &'a mut Memory,
    stem: String,
}

impl Attachments for Beside<'_> {
    fn attach(&mut self, extension: &str, pieces: &[&[u8]]) -> io::Result<String> {
        let mut name = format!("{}.{extension}", self.stem);
        for number in 2.. {
            if self.memory.get(name.as_ref()).is_err() {
                break;
            }
            name = format!("{}-{number}.{extension}", self.stem);
        }
        self.memory.insert(&name, pieces.concat());
        Ok(name)
    }

    fn encode(&mut self, image: &Image) -> io::Result<Vec<u8>> {
        picture::png(image)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_upload_does_not_replace_a_file_in_use() {
        let mut memory = Memory::default();
        memory.insert("upload-2/a.stl", vec![2]);
        memory.insert("upload-6/A.STL", vec![6]);
        for (upload, expected) in [(1, 6), (2, 2), (5, 2), (6, 6), (7, 6)] {
            let path = format!("upload-{upload}/models/a.stl");
            assert_eq!(memory.get(path.as_ref()).unwrap(), [expected]);
        }
    }
}

//! Writes the files that go beside a model, without ever replacing one.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use twizzle::Image;
use twizzle::formats::Attachments;

use crate::file::Draft;

/// Removes the files that it made, unless [`keep`](Self::keep) is called.
pub(super) struct Beside<'a> {
    model: &'a Path,
    used: Vec<PathBuf>,
    made: Vec<PathBuf>,
}

impl<'a> Beside<'a> {
    pub fn new(model: &'a Path) -> Self {
        Self { model, used: Vec::new(), made: Vec::new() }
    }

    /// Returns every file that the model refers to.
    pub fn keep(mut self) -> Vec<PathBuf> {
        self.made.clear();
        std::mem::take(&mut self.used)
    }
}

impl Attachments for Beside<'_> {
    fn attach(&mut self, extension: &str, pieces: &[&[u8]]) -> io::Result<String> {
        // The name goes into formats that have no way to quote it.
        let stem = self.model.file_stem().unwrap_or_default().to_string_lossy();
        let stem = stem
            .trim_start_matches(['-', '.'])
            .replace(|c: char| !c.is_alphanumeric() && !"-.".contains(c), "_");
        let stem = if stem.is_empty() { "model" } else { &stem };
        let mut name = format!("{stem}.{extension}");
        for number in 2.. {
            // Another model may rely on a file that is there, so it is either shared or left alone.
            let path = self.model.with_file_name(&name);
            if path.symlink_metadata().is_err() {
                let mut draft = Draft::new(&path)?;
                pieces.iter().try_for_each(|piece| draft.write_all(piece))?;
                draft.commit()?;
                self.made.push(path.clone());
            } else if !holds(&path, pieces) {
                name = format!("{stem}-{number}.{extension}");
                continue;
            }
            if !self.used.contains(&path) {
                self.used.push(path);
            }
            break;
        }
        Ok(name)
    }

    fn encode(&mut self, image: &Image) -> io::Result<Vec<u8>> {
        crate::picture::png(image)
    }
}

fn holds(path: &Path, pieces: &[&[u8]]) -> bool {
    let length: u64 = pieces.iter().map(|piece| piece.len() as u64).sum();
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() == length)
        && fs::read(path).is_ok_and(|bytes| {
            pieces.iter().try_fold(&bytes[..], |rest, piece| rest.strip_prefix(*piece)).is_some()
        })
}

impl Drop for Beside<'_> {
    fn drop(&mut self) {
        self.made.iter().for_each(|path| _ = fs::remove_file(path));
    }
}

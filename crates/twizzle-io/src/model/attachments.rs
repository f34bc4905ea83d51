//! Writes the files that go beside a model, without ever replacing one.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use twizzle::Image;
use twizzle::formats::Attachments;

use crate::file::Draft;

/// Removes the files that it made, unless [`keep`](Self::keep) is called.
pub(super) struct Beside<'a> {
    model: &'a Path,
    /// The numbered files so far, by extension.
    series: HashMap<String, Series>,
    used: BTreeSet<PathBuf>,
    made: Vec<PathBuf>,
}

/// The files `model.png`, `model-2.png` and so on, as far as they have been looked at.
#[derive(Default)]
struct Series {
    count: usize,
    /// Files that have not been read, by their length.
    unread: HashMap<u64, Vec<PathBuf>>,
    /// Files that have been read, by their length and then their hash.
    read: HashMap<u64, HashMap<u64, PathBuf>>,
}

impl<'a> Beside<'a> {
    pub fn new(model: &'a Path) -> Self {
        Self { model, series: HashMap::new(), used: BTreeSet::new(), made: Vec::new() }
    }

    /// Returns every file that the model refers to.
    pub fn keep(mut self) -> Vec<PathBuf> {
        self.made.clear();
        std::mem::take(&mut self.used).into_iter().collect()
    }

    /// Another model may rely on a file that is there, so it is either shared or left alone.
    fn store(&mut self, extension: &str, pieces: &[&[u8]]) -> io::Result<PathBuf> {
        let stem = plain_stem(self.model);
        let series = self.series.entry(extension.to_owned()).or_default();
        let content = Content { pieces, hash: Default::default() };
        loop {
            if let Some(path) = series.find(&content) {
                return Ok(path);
            }
            series.count += 1;
            let number =
                if series.count == 1 { String::new() } else { format!("-{}", series.count) };
            let path = self.model.with_file_name(format!("{stem}{number}.{extension}"));
            let is_made =
                path.symlink_metadata().is_err() && create(&path, pieces, &mut self.made)?;
            if let Some(metadata) = path.symlink_metadata().ok().filter(fs::Metadata::is_file) {
                series.unread.entry(metadata.len()).or_default().push(path.clone());
            }
            if is_made {
                return Ok(path);
            }
        }
    }
}

impl Attachments for Beside<'_> {
    fn attach(&mut self, extension: &str, pieces: &[&[u8]]) -> io::Result<String> {
        let path = self.store(extension, pieces)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.used.insert(path);
        Ok(name)
    }

    fn encode(&mut self, image: &Image) -> io::Result<Vec<u8>> {
        crate::picture::png(image)
    }
}

impl Drop for Beside<'_> {
    fn drop(&mut self) {
        for path in &self.made {
            _ = fs::remove_file(path);
        }
    }
}

/// What is to be stored. Its hash is only worked out if some file is just as long.
struct Content<'a> {
    pieces: &'a [&'a [u8]],
    hash: std::cell::OnceCell<u64>,
}

impl Series {
    fn find(&mut self, content: &Content<'_>) -> Option<PathBuf> {
        let length = content.pieces.iter().map(|piece| piece.len() as u64).sum();
        for path in self.unread.remove(&length).unwrap_or_default() {
            if let Ok(bytes) = fs::read(&path) {
                self.read.entry(length).or_default().entry(hash(&[&bytes])).or_insert(path);
            }
        }
        let path =
            self.read.get(&length)?.get(content.hash.get_or_init(|| hash(content.pieces)))?;
        let bytes = fs::read(path).ok()?;
        content.pieces.iter().try_fold(&bytes[..], |rest, piece| rest.strip_prefix(*piece))?;
        Some(path.clone())
    }
}

fn hash(pieces: &[&[u8]]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for piece in pieces {
        hasher.write(piece);
    }
    hasher.finish()
}

/// Returns false if another program has taken the name in the meantime.
fn create(path: &Path, pieces: &[&[u8]], made: &mut Vec<PathBuf>) -> io::Result<bool> {
    let mut draft = Draft::new(path)?;
    pieces.iter().try_for_each(|piece| draft.write_all(piece))?;
    match fs::File::create_new(path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => return Ok(false),
        claim => _ = claim?,
    }
    made.push(path.to_owned());
    draft.commit().map(|()| true)
}

/// The model's name, made fit for formats that have no way to quote it.
pub(crate) fn plain_stem(model: &Path) -> String {
    let stem = model.file_stem().unwrap_or_default().to_string_lossy();
    let stem = stem
        .trim_start_matches(['-', '.'])
        .replace(|c: char| !c.is_alphanumeric() && !"-.".contains(c), "_");
    if stem.is_empty() { "model".to_owned() } else { stem }
}

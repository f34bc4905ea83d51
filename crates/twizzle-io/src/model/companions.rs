//! Finds the files that a model names, and refuses those that it has no business with.

use std::collections::HashSet;
use std::io;
use std::path::{Component, Path, PathBuf};

use twizzle::Image;
use twizzle::formats::{Companions, Role};

use crate::file::extension;

/// The most bytes of pictures for one model, as files and as pixels together.
const PICTURE_LIMIT: u64 = 8 << 30;

pub(super) struct Folder {
    /// The model's own folder, then any other that may be read.
    roots: Vec<PathBuf>,
    picture_bytes: u64,
    buffers: HashSet<PathBuf>,
    pub files: Vec<PathBuf>,
    pub notices: Vec<String>,
}

impl Folder {
    pub fn of(model: &Path, assets: Option<PathBuf>) -> io::Result<Self> {
        let own = std::path::absolute(model)?.parent().unwrap_or(model).canonicalize()?;
        Ok(Self {
            roots: [own].into_iter().chain(assets).collect(),
            picture_bytes: 0,
            buffers: HashSet::new(),
            files: vec![model.to_owned()],
            notices: Vec::new(),
        })
    }

    fn find(&mut self, path: &str) -> Result<PathBuf, String> {
        let path = path.replace('\\', "/");
        // An exporter's absolute path means nothing here, but the file often travels beside the model.
        let name = path.rsplit('/').next().unwrap_or_default();
        let is_remote = path.starts_with("//") || path.contains("://");
        let as_written = (!is_remote).then(|| resolve(&self.roots[0], &path)).flatten();
        let by_name = self.roots.iter().filter_map(|root| resolve(root, name));
        let found: Vec<PathBuf> =
            as_written.clone().into_iter().chain(by_name).filter(|file| file.is_file()).collect();
        match found.iter().find(|file| self.allows(file)) {
            Some(file) => {
                if name != path && as_written.as_ref() != Some(file) {
                    self.notices.push(format!("used {file:?} in place of {path:?}"));
                }
                Ok(file.clone())
            }
            None if is_remote => Err("nothing is fetched from a network".to_owned()),
            None if found.is_empty() => Err("there is no such file".to_owned()),
            None => Err("it is hidden or outside the model's folder; to allow it, name its folder as the assets folder".to_owned()),
        }
    }

    /// `file` has no links left in it.
    fn allows(&self, file: &Path) -> bool {
        let hidden = |part: Component<'_>| part.as_os_str().as_encoded_bytes().starts_with(b".");
        self.roots
            .iter()
            .any(|root| file.strip_prefix(root).is_ok_and(|below| !below.components().any(hidden)))
    }

    fn book_picture(&mut self, bytes: u64) -> Result<(), String> {
        self.picture_bytes += bytes;
        if self.picture_bytes > PICTURE_LIMIT {
            Err("the model's pictures are past the limit of 8 GiB".to_owned())
        } else {
            Ok(())
        }
    }
}

/// Follows `path` from `folder`. Files made on Windows often get a name's case wrong.
fn resolve(folder: &Path, path: &str) -> Option<PathBuf> {
    let mut place = folder.to_owned();
    for part in Path::new(path).components() {
        let exact = place.join(part);
        let mut entries =
            (!exact.exists()).then(|| place.read_dir()).into_iter().flatten().flatten().flatten();
        place = entries
            .find(|entry| entry.file_name().eq_ignore_ascii_case(part))
            .map_or(exact, |entry| entry.path());
    }
    place.canonicalize().ok()
}

impl Companions for Folder {
    fn read(&mut self, path: &str, role: Role) -> Result<Vec<u8>, String> {
        let file = self.find(path)?;
        match (role, extension(&file).as_str()) {
            // Otherwise a small file could have a large one loaded any number of times.
            (Role::Buffer, _) if !self.buffers.insert(file.clone()) => {
                return Err("another buffer has the same file".to_owned());
            }
            // A buffer's bytes are copied unseen, so only its name can tell that it is one.
            (Role::Buffer, "bin" | "glbin" | "glbuf") | (Role::Materials, _) => {}
            (Role::Buffer, _) => {
                return Err("a buffer's name must end in .bin, .glbin or .glbuf".to_owned());
            }
            (Role::Picture, _) => {
                self.book_picture(file.metadata().map_or(0, |metadata| metadata.len()))?
            }
        }
        let bytes = crate::file::read(&file).map_err(|error| error.to_string())?;
        self.files.push(file);
        Ok(bytes)
    }

    fn decode(&mut self, bytes: &[u8]) -> Result<Image, String> {
        self.book_picture(0)?;
        let image = crate::picture::decode(bytes)?;
        self.book_picture(size_of_val(image.pixels()) as u64).map(|()| image)
    }
}
